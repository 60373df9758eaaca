// The variables over a fight, above a lane for each action.

import * as Plot from "@observablehq/plot";
import { note, type Child } from "../dom";
import { approximate } from "../numbers";
import type { Course } from "../protocol";
import { colour, marginFor, namedAxis, responsive, STYLE, wholeAxis } from "./frame";

const MOST_VARIABLES = 6;
/** A longer name stands above its lane, where there is room for all of it. */
const LONGEST_NAME = 12;

export function courseChart({ columns, rows, sampled }: Course): Child[] {
  if (rows.length < 2) return [];
  // The actions of one turn share its width, and the end stands after the last turn.
  const turns = rows.map((row, index) => {
    const together = rows.filter((other) => other.turn === row.turn && other.action);
    const share = row.action ? together.indexOf(row) / together.length : 1;
    return Number(row.turn) + (sampled && index < rows.length - 1 ? 0 : share);
  });
  const [first, last] = [Math.min(...turns), Math.max(...turns)];
  const actions = [...new Set(rows.flatMap((row) => row.action ?? []))];
  const hasLongName = actions.some((name) => name.length > LONGEST_NAME);
  const valuesOf = (column: number): string[] => rows.map((row) => String(row.values[column]));
  /** Of a condition or an enum. A number has none. */
  const namesOf = (column: number): string[] => {
    if (typeof rows[0]?.values[column] === "boolean") return ["false", "true"];
    return [...new Set(valuesOf(column))].filter((value) => !/^-?\d| /.test(value));
  };
  const marginLeft = Math.max(84, marginFor(columns.slice(0, MOST_VARIABLES).flatMap((_, column) => namesOf(column))));
  const draw = (width: number): Child[] => {
    const x = { domain: [first, last], inset: 10, ...wholeAxis(first, last, width / 80) };
    const shared = { width, marginLeft, marginRight: 16, style: STYLE };
    const variable = (name: string, column: number): Child => {
      const names = namesOf(column);
      const y = valuesOf(column).map((value) => (names.length ? names.indexOf(value) : approximate(value)));
      const [low, high] = [Math.min(0, ...y.filter(Number.isFinite)), Math.max(0, ...y.filter(Number.isFinite))];
      const axis = names.length ? namedAxis(names, 0, 1) : wholeAxis(low, high, 3);
      return Plot.plot({
        ...shared,
        height: names.length ? 30 + 16 * names.length : 100,
        marginTop: 24,
        marginBottom: 6,
        x: { ...x, axis: null },
        y: { domain: [low, high], ...axis, label: name, labelArrow: false, grid: true, tickSize: 0 },
        marks: [
          // A line between samples would show a course that the fight does not take.
          sampled
            ? null
            : Plot.line(rows, { x: turns, y, stroke: "var(--accent)", curve: names.length ? "step-after" : "linear" }),
          rows.length > 60 && !sampled
            ? null
            : Plot.dot(rows, { x: turns, y, r: sampled ? 1.3 : 2.5, fill: "var(--accent)" }),
        ],
      });
    };
    const played = rows.flatMap(({ action }, index) => (action ? [{ action, turn: turns[index] }] : []));
    const lanes = Plot.plot({
      ...shared,
      height: 54 + (hasLongName ? 38 : 22) * actions.length,
      marginTop: 14,
      marginBottom: 40,
      x: { ...x, label: "turn", labelAnchor: "center", labelArrow: false, grid: true },
      y: {
        domain: actions,
        label: null,
        tickSize: 0,
        axis: hasLongName ? null : "left",
      },
      color: { domain: actions, range: actions.map((_, index) => colour(index + 1)) },
      marks: [
        Plot.tickX(played, {
          x: "turn",
          y: "action",
          stroke: "action",
          insetTop: hasLongName ? 18 : 2,
          insetBottom: 2,
          strokeWidth: Math.max(1, Math.min(14, (0.5 * (width - 120)) / rows.length)),
        }),
        hasLongName ? Plot.text(actions, { y: (name) => name, frameAnchor: "left", dx: 8 - marginLeft, dy: -9 }) : null,
      ],
    });
    return [...columns.slice(0, MOST_VARIABLES).map(variable), lanes];
  };
  return [
    responsive("The variables and the action in each turn", draw),
    sampled &&
      note(`Sampled at ${rows.length - 1} actions, spread evenly. A rare action or a brief peak may not show.`),
    columns.length > MOST_VARIABLES &&
      note(`Only the first ${MOST_VARIABLES} of ${columns.length} variables are drawn.`),
  ];
}
