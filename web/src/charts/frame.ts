// What the charts share.

import { fill, make, type Child } from "../dom";
import { distinct } from "../numbers";

/** Okabe and Ito's colours, which colour-blind readers can tell apart. */
const COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#999999"];

export const STYLE = { fontSize: "12px", fontFamily: "inherit", background: "none" };

export function colour(index: number): string {
  return COLOURS[index % COLOURS.length] ?? "currentColor";
}

/** Draws again whenever its width changes. */
export function responsive(label: string, draw: (width: number) => Child[]): HTMLElement {
  const element = make("figure", { role: "img", ariaLabel: label });
  let drawn = 0;
  const observer = new ResizeObserver(() => {
    if (!element.isConnected) return observer.disconnect();
    if (element.clientWidth > 0 && element.clientWidth !== drawn) {
      drawn = element.clientWidth;
      requestAnimationFrame(() => fill(element, ...draw(drawn)));
    }
  });
  observer.observe(element);
  return element;
}

export function legend(entries: [name: string, background: string][]): HTMLElement {
  const entry = ([name, background]: [string, string]): HTMLElement => {
    const swatch = make("span", { className: "swatch" });
    swatch.style.background = background;
    return make("span", {}, swatch, name);
  };
  return make("div", { className: "legend" }, ...entries.map(entry));
}

/** Whole ticks only, for what is counted. */
export function wholeAxis(
  low: number,
  high: number,
  most: number,
): { ticks: number[]; tickFormat: (tick: number) => string } {
  const rough = Math.max(1, (high - low) / Math.max(1, most));
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => power * factor >= rough) ?? 10);
  const first = Math.ceil(low / step);
  const ticks = Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step);
  const labels = distinct(ticks.map(String));
  return { ticks, tickFormat: (tick) => labels[ticks.indexOf(tick)] ?? "" };
}

/** For the values of an enum, which stand at `first` and each `step` after it. */
export function namedAxis(names: string[], first: number, step: number): ReturnType<typeof wholeAxis> {
  const ticks = names.map((_, index) => first + index * step);
  return { ticks, tickFormat: (tick) => names[ticks.indexOf(tick)] ?? "" };
}

/** The room that these need beside an axis, in pixels. */
export function marginFor(labels: string[]): number {
  return Math.min(160, 8 + 7 * Math.max(0, ...labels.map((label) => label.length)));
}
