// A grid of answers, each a button. The arrow keys move among them.

import * as Plot from "@observablehq/plot";
import { fill, make } from "../dom";
import { approximate, describe, distinct, readable, rounded } from "../numbers";
import type { Worth } from "../protocol";
import { legend } from "./frame";

const MOST_LABELS = 7;
const LETTERS_ACROSS = 45;
const MOST_WRITTEN = 15;
const GAPS = {
  unwinnable: "repeating-linear-gradient(135deg, var(--card) 0 4px, var(--hatch) 4px 6px)",
  unbounded: "repeating-linear-gradient(90deg, #cc79a7 0 4px, #fff 4px 6px)",
  stopped: "repeating-linear-gradient(45deg, #e69f00 0 4px, #fff 4px 6px)",
  error: "repeating-linear-gradient(0deg, #d55e00 0 4px, #fff 4px 6px)",
};
const DOTS = "radial-gradient(#fff9 1px, transparent 1.5px) 0 0 / 5px 5px";
const viridis = Plot.scale({ color: { type: "linear", scheme: "viridis", domain: [0, 1] } });

export interface HeatAxis {
  name: string;
  values: string[];
}

export class HeatGrid {
  readonly element: HTMLElement;
  private readonly cells: HTMLButtonElement[] = [];
  private readonly worths: (Worth & { sampled: boolean })[] = [];
  private readonly key = make("div");
  private readonly readout = make("p", { className: "note" }, "Pick a cell to open that fight.");
  private isDue = false;

  /** Cells are counted with `up` varying fastest. */
  constructor(
    private readonly across: HeatAxis,
    private readonly up: HeatAxis,
    private readonly measure: string,
    onPick: (across: string, up: string) => void,
  ) {
    const [columns, rows] = [across.values.length, up.values.length];
    const grid = make("div", {
      className: "heat",
      role: "group",
      ariaLabel: `${measure} by ${across.name} and ${up.name}`,
    });
    grid.style.gridTemplate = `repeat(${rows}, ${Math.max(8, Math.min(32, 440 / rows))}px) auto / auto repeat(${columns}, minmax(${this.isWritten ? "min-content" : 0}, 1fr))`;
    grid.style.gap = Math.max(columns, rows) > 30 ? "0" : "1px";
    const put = (child: HTMLElement, row: number, column: number): void => {
      child.style.gridArea = `${rows - row} / ${column + 2}`;
      grid.append(child);
    };
    across.values.forEach((x, column) => {
      up.values.forEach((y, row) => {
        const cell = make("button", {
          tabIndex: this.cells.length ? -1 : 0,
          ariaLabel: this.place(this.cells.length),
          onclick: () => onPick(x, y),
        });
        cell.onfocus = cell.onpointerenter = (): void => fill(this.readout, cell.ariaLabel);
        this.cells.push(cell);
        put(cell, row, column);
      });
    });
    const labels = (texts: string[], most: number, className: string): [HTMLElement, number][] =>
      texts.flatMap((text, index) =>
        index % Math.ceil(texts.length / most) ? [] : [[make("span", { className }, text), index]],
      );
    const below = distinct(across.values);
    const fitting = Math.ceil(LETTERS_ACROSS / Math.max(...below.map((text) => text.length + 2)));
    labels(below, Math.min(MOST_LABELS, fitting), "below").forEach(([label, column]) => put(label, -1, column));
    labels(distinct(up.values), 2 * MOST_LABELS, "beside").forEach(([label, row]) => put(label, row, -1));
    grid.onkeydown = (event): void => this.move(event);
    const names = [make("div", { className: "axis" }, up.name), make("div", { className: "axis across" }, across.name)];
    this.element = make("div", {}, this.key, names[0], grid, names[1], this.readout);
  }

  set(index: number, worth: Worth, sampled: boolean): void {
    this.worths[index] = { ...worth, sampled };
    const cell = this.cells[index];
    if (cell) cell.ariaLabel = `${this.place(index)}: ${describe(worth, this.measure)}${sampled ? " (estimate)" : ""}`;
    if (!this.isDue) requestAnimationFrame(() => this.paint());
    this.isDue = true;
  }

  private get isWritten(): boolean {
    return Math.max(this.across.values.length, this.up.values.length) <= MOST_WRITTEN;
  }

  private place(index: number): string {
    const { across, up } = this;
    const [x = "", y = ""] = [across.values[Math.floor(index / up.values.length)], up.values[index % up.values.length]];
    return `${across.name} = ${readable(x)}, ${up.name} = ${readable(y)}`;
  }

  private move(event: KeyboardEvent): void {
    const [rows, from] = [this.up.values.length, this.cells.findIndex((cell) => cell === event.target)];
    const steps: Record<string, number> = {
      ArrowUp: (from + 1) % rows && 1,
      ArrowDown: from % rows && -1,
      ArrowRight: rows,
      ArrowLeft: -rows,
    };
    const step = steps[event.key];
    if (step === undefined) return;
    event.preventDefault();
    const [here, next] = [this.cells[from], this.cells[from + step]];
    if (!here || !next) return;
    [here.tabIndex, next.tabIndex] = [-1, 0];
    next.focus();
  }

  /** The scale follows the values so far, so every cell is painted anew. */
  private paint(): void {
    this.isDue = false;
    const numbers = this.worths.map((it) =>
      approximate((it.status === "solved" ? it.value : it.estimate?.value) ?? "none"),
    );
    const values = numbers.filter(Number.isFinite);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    this.worths.forEach(({ status, estimate, sampled }, index) => {
      const [cell, number] = [this.cells[index], numbers[index] ?? NaN];
      if (!cell) return;
      const share = high > low ? (number - low) / (high - low) : 0.5;
      const [text, isKnown, isEstimate] = [cellText(number), Number.isFinite(number), Boolean(estimate) || sampled];
      const gap = status === "solved" ? "" : GAPS[status];
      cell.style.background = isKnown ? `${isEstimate ? `${DOTS}, ` : ""}${viridis.apply(share)}` : gap;
      cell.style.color = share > 0.5 ? "#000" : "#fff";
      cell.textContent = isKnown && this.isWritten && text.length <= 5 ? `${isEstimate ? "≈" : ""}${text}` : "";
    });
    const ramp = make("span", { className: "ramp" });
    ramp.style.background = `linear-gradient(90deg, ${[0, 0.25, 0.5, 0.75, 1].map((share) => viridis.apply(share)).join(", ")})`;
    const gaps = (Object.keys(GAPS) as (keyof typeof GAPS)[]).filter((status) =>
      this.worths.some((worth) => worth.status === status && !worth.estimate),
    );
    const entries = gaps.map((status): [string, string] => [describe({ status }), GAPS[status]]);
    if (this.worths.some((it) => it.estimate || it.sampled))
      entries.push(["an estimate, not proved", `${DOTS}, ${viridis.apply(0.5)}`]);
    const key = legend(entries);
    const [least, most] = distinct([low, high].map((end) => String(rounded(end, 3))));
    if (values.length) key.prepend(make("span", {}, `${this.measure}: ${least}`, ramp, most));
    fill(this.key, key);
  }
}

/** What is not whole never reads as if it were. */
function cellText(number: number): string {
  const [text, nearest] = [number.toFixed(2), Math.round(number)];
  if (number === nearest) return String(number);
  return text.endsWith(".00") ? `${number < nearest ? "<" : ">"}${nearest}` : text;
}
