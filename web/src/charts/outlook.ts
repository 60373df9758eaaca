// How a fight with chance ends: the distributions of its length and of its reports.

import * as Plot from "@observablehq/plot";
import { make, note, type Child } from "../dom";
import { approximate, percent, readable } from "../numbers";
import type { Outlook, Report } from "../protocol";
import { colour, legend, responsive, STYLE, wholeAxis } from "./frame";

const MOST_BARS = 50;
/** Values at the ends with a smaller part of the likeliest one's chance are not drawn. */
const FAINT = 0.002;
const [WON, DRAWN, LOST] = [colour(0), colour(7), colour(5)];

/** A value, with its chance for each colour. */
type Point = [value: number, ...chances: number[]];

export function lengthChart({ lengths, win, draw, loss, mean_turns }: Outlook, hasWinLine: boolean): Child[] {
  const points = lengths.map((it): Point => [Number(it.turns), Number(it.win), Number(it.draw), Number(it.loss)]);
  const key: [string, string][] = [[`${hasWinLine ? "won" : "ended"}, ${percent(win)}`, WON]];
  if (Number(draw) > 0) key.push([`drawn, ${percent(draw)}`, DRAWN]);
  if (hasWinLine) key.push([`lost, ${percent(loss)}`, LOST]);
  return [
    legend(key),
    histogram("The chance of each length", "turns", points, [WON, DRAWN, LOST]),
    note(mean_turns ? `It lasts ${Number(mean_turns).toFixed(2)} turns on average.` : "It may go on for ever."),
  ];
}

export function reportChart(name: string, report: Report, isCondition: boolean, hasWinLine: boolean): Child[] {
  const { mean, mean_if_won: ifWon, distribution } = report;
  if (mean === undefined) return [note("The fight never ends, so this is never read.")];
  const amongWins = hasWinLine && ifWon !== undefined && ifWon !== mean;
  const say = (text: string): HTMLElement => make("p", { className: "mean" }, text);
  if (isCondition)
    return [say(`It holds ${percent(mean)} of the time${amongWins ? `, and in ${percent(ifWon)} of the wins` : ""}.`)];
  if (distribution.length === 1) return [say(`It is ${readable(distribution[0]?.value ?? mean)}.`)];
  const points = distribution.map(({ value, chance, chance_and_won: won }): Point => [
    approximate(value),
    Number(won),
    Math.max(0, Number(chance) - Number(won)),
  ]);
  return [
    say(`It is ${readable(mean)} on average${amongWins ? `, and ${readable(ifWon)} in the wins` : ""}.`),
    hasWinLine &&
      legend([
        ["won", WON],
        ["not won", LOST],
      ]),
    histogram(`The chance of each value of ${name}`, name, points, [WON, hasWinLine ? LOST : WON]),
  ];
}

/** The points are in ascending order. */
function histogram(label: string, across: string, points: Point[], colours: string[]): HTMLElement {
  const total = ([, ...chances]: Point): number => chances.reduce((sum, chance) => sum + chance, 0);
  const likeliest = points.reduce((most, point) => Math.max(most, total(point)), 0);
  const seen = points.filter((point) => total(point) >= FAINT * likeliest);
  const [first = 0, last = 0] = [seen[0]?.[0], seen.at(-1)?.[0]];
  const isWhole = seen.every(([value]) => Number.isInteger(value));
  const size = isWhole ? Math.ceil((last - first + 1) / MOST_BARS) : (last - first) / (MOST_BARS - 1) || 1;
  const start = first - (isWhole ? 0.5 : size / 2);
  const bins = Array.from({ length: Math.floor((last - start) / size) + 1 }, () => colours.map(() => 0));
  for (const [value, ...chances] of points) {
    const bin = bins[Math.floor((value - start) / size)];
    bin?.forEach((sum, part) => (bin[part] = sum + (chances[part] ?? 0)));
  }
  const bars = bins.flatMap((bin, index) => {
    let top = 0;
    const [x1, x2] = [start + index * size, start + (index + 1) * size];
    return bin.map((chance, part) => ({ x1, x2, y1: top, y2: (top += chance), fill: colours[part] }));
  });
  const channels = { x1: "x1", x2: "x2", y1: "y1", y2: "y2", fill: "fill" };
  return responsive(label, (width) => [
    Plot.plot({
      width,
      height: 190,
      marginLeft: 52,
      marginTop: 26,
      marginBottom: 40,
      style: STYLE,
      x: {
        label: across,
        labelAnchor: "center",
        labelArrow: false,
        ...(isWhole ? wholeAxis(first, last, width / 50) : { ticks: width / 80 }),
      },
      y: { label: "chance", labelArrow: false, grid: true, ticks: 4, tickFormat: percent },
      marks: [Plot.rect(bars, { ...channels, insetLeft: 0.5, insetRight: 0.5 })],
    }),
  ]);
}
