// The maps of a policy: the best action in each state.

import * as Plot from "@observablehq/plot";
import { make, note, type Child } from "../dom";
import type { Bins as Axis, PolicyMap } from "../protocol";
import { colour, legend, marginFor, namedAxis, responsive, STYLE, wholeAxis } from "./frame";

const NO_AXIS: Axis = { name: "", low: 0, step: 1, size: 1, count: 1, labels: [] };

function edge({ low, step, size }: Axis, bin: number): number {
  return low + step * (bin * size - 0.5);
}

export function policyChart({ axes, actions, panels, notes }: PolicyMap): Child[] {
  const [across = NO_AXIS, up = NO_AXIS] = axes;
  const marginLeft = Math.max(52, 20 + marginFor(up.labels));
  const draw = (room: number): Child[] => {
    // The room is rounded, perhaps up.
    const width = Math.floor((room - 1) / Math.max(1, Math.min(panels.length, 3, Math.floor(room / 190))));
    const scale = (axis: Axis, ticks: number): Plot.ScaleOptions => {
      const domain = [edge(axis, 0), edge(axis, axis.count)] as const;
      const labels = {
        label: axis.name,
        labelOffset: axis === up ? marginLeft - 6 : 34,
        labelAnchor: "center",
        labelArrow: false,
      } as const;
      const marks = axis.labels.length ? namedAxis(axis.labels, axis.low, axis.step) : wholeAxis(...domain, ticks);
      return axis === NO_AXIS ? { domain, axis: null } : { domain, ...marks, ...labels };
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
        marginLeft,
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
      const panel = make("div", { className: "panel" }, heading && make("div", {}, heading), map);
      panel.style.width = `${width}px`;
      return panel;
    });
  };
  const key = legend(actions.map((action, index) => [action, colour(index)]));
  const blank = panels.some(({ cells }) => cells.includes(null)) ? " Play never reaches the blank ones." : "";
  return [key, responsive("The best action in each state", draw), note(notes.join(" ") + blank)];
}
