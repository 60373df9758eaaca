// For a fight with chance: the policy's maps, and the distribution of lengths.

import * as Plot from "@observablehq/plot";
import { make, note, type Child } from "../dom";
import { rounded } from "../numbers";
import type { Outlook, PolicyMap } from "../protocol";
import { colour, legend, responsive, STYLE, wholeAxis } from "./frame";

const MOST_BARS = 50;
/** Lengths at the ends with a smaller part of the likeliest one's chance are not drawn. */
const FAINT = 0.002;

type Axis = PolicyMap["axes"][number];

const NO_AXIS: Axis = { name: "", low: 0, step: 1, size: 1, count: 1 };

function edge({ low, step, size }: Axis, bin: number): number {
  return low + step * (bin * size - 0.5);
}

export function policyChart({ axes, actions, panels, notes }: PolicyMap): Child[] {
  const [across = NO_AXIS, up = NO_AXIS] = axes;
  const draw = (room: number): Child[] => {
    const width = Math.floor(room / Math.max(1, Math.min(panels.length, 3, Math.floor(room / 190))));
    const scale = (axis: Axis, ticks: number): Plot.ScaleOptions => {
      const domain = [edge(axis, 0), edge(axis, axis.count)] as const;
      const labels = {
        label: axis.name,
        labelOffset: axis === up ? 46 : 34,
        labelAnchor: "center",
        labelArrow: false,
      } as const;
      return axis === NO_AXIS ? { domain, axis: null } : { domain, ...wholeAxis(...domain, ticks), ...labels };
    };
    return panels.map(({ heading, cells }) => {
      // Equal neighbours are one shape, so that there are hundreds of shapes and not tens of thousands.
      const runs: { x1: number; x2: number; y1: number; y2: number; action: number }[] = [];
      cells.forEach((action, index) => {
        const [column, row, last] = [Math.floor(index / up.count), index % up.count, runs.at(-1)];
        if (action === null) return;
        if (last && row > 0 && cells[index - 1] === action) last.y2 = edge(up, row + 1);
        else
          runs.push({
            x1: edge(across, column),
            x2: edge(across, column + 1),
            y1: edge(up, row),
            y2: edge(up, row + 1),
            action,
          });
      });
      const fill = (run: { action: number }): string => colour(run.action);
      const map = Plot.plot({
        width,
        height: up === NO_AXIS ? 90 : Math.min(320, width),
        marginLeft: 52,
        marginRight: 14,
        marginTop: 8,
        marginBottom: 40,
        style: STYLE,
        x: scale(across, width / 60),
        y: scale(up, 5),
        marks: [
          Plot.rect(runs, { x1: "x1", x2: "x2", y1: "y1", y2: "y2", fill, shapeRendering: "crispEdges" }),
          Plot.frame({ strokeOpacity: 0.3 }),
        ],
      });
      return make("div", { className: "panel" }, heading && make("div", {}, heading), map);
    });
  };
  const key = legend(actions.map((action, index) => [action, colour(index)]));
  const blank = panels.some(({ cells }) => cells.includes(null)) ? " Play never reaches the blank ones." : "";
  return [key, responsive("The best action in each state", draw), note(notes.join(" ") + blank)];
}

export function lengthChart({ lengths, win, loss, mean_turns, samples }: Outlook): Child[] {
  const all = lengths.map((it) => ({ turns: Number(it.turns), win: Number(it.win), loss: Number(it.loss) }));
  const likeliest = all.reduce((most, it) => Math.max(most, it.win + it.loss), 0);
  const seen = all.filter((it) => it.win + it.loss >= FAINT * likeliest);
  const [first = 0, last = 0] = [seen[0]?.turns, seen.at(-1)?.turns];
  const size = Math.ceil((last - first + 1) / MOST_BARS);
  const bars = Array.from({ length: Math.ceil((last - first + 1) / size) }, (_, index) => ({
    from: first + index * size - 0.5,
    win: 0,
    loss: 0,
  }));
  for (const length of all) {
    const bar = bars[Math.floor((length.turns - first) / size)];
    if (bar) [bar.win, bar.loss] = [bar.win + length.win, bar.loss + length.loss];
  }
  const [won, lost] = [colour(0), colour(5)];
  const percent = (chance: number | string): string =>
    `${Number(chance) > 0.9999 ? rounded(100 * Number(chance), 4) : Number((100 * Number(chance)).toPrecision(4))}%`;
  const place = { x1: "from", x2: (bar: { from: number }) => bar.from + size, insetLeft: 0.5, insetRight: 0.5 };
  const draw = (width: number): Child[] => [
    Plot.plot({
      width,
      height: 190,
      marginLeft: 52,
      marginTop: 26,
      marginBottom: 40,
      style: STYLE,
      x: {
        label: "turns",
        labelAnchor: "center",
        labelArrow: false,
        ...wholeAxis(first, last, width / 50),
      },
      y: { label: "chance", labelArrow: false, grid: true, ticks: 4, tickFormat: percent },
      marks: [
        Plot.rect(bars, { ...place, y1: 0, y2: "win", fill: won }),
        Plot.rect(bars, {
          ...place,
          y1: "win",
          y2: (bar: { win: number; loss: number }) => bar.win + bar.loss,
          fill: lost,
        }),
      ],
    }),
  ];
  const mean = mean_turns ? `It lasts ${Number(mean_turns).toFixed(2)} turns on average.` : "It may go on for ever.";
  return [
    legend([
      [`won, ${percent(win)}`, won],
      [`lost, ${percent(loss)}`, lost],
    ]),
    responsive("The chance of each length", draw),
    note(samples ? `${mean} Estimated from ${samples} fights.` : mean),
  ];
}
