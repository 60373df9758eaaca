// Exact numbers as people read them.

import type { Worth } from "./protocol";

/** The number, if the text is a whole one such as `12`, `1_000` or `1e9`. */
export function whole(text: string): bigint | undefined {
  const [, digits, exponent] = /^(-?\d+)(?:e(\d{1,2}))?$/i.exec(text.trim().replaceAll("_", "")) ?? [];
  return digits === undefined ? undefined : BigInt(digits) * 10n ** BigInt(exponent ?? 0);
}

/** The nearest floating-point number, or NaN for what is no number. */
export function approximate(value: string | boolean): number {
  const [above, below] = String(typeof value === "boolean" ? Number(value) : value).split("/");
  return Number(above) / Number(below ?? 1);
}

/** A whole number in full, and any other to six digits. */
export function readable(text: string): string {
  const number = approximate(text);
  if (Number.isNaN(number)) return text;
  // A chance just short of certain must not read as 1.
  const short = rounded(number, 6);
  return whole(text)?.toLocaleString("en-US") ?? (Number.isInteger(short) ? text : String(short));
}

/** For an axis, where room is short. */
function brief(number: number, digits: number): string {
  const isPlain = number === 0 || (Math.abs(number) < 1e7 && Math.abs(number) >= 1e-3);
  if (isPlain) return number.toLocaleString("en-US", { maximumSignificantDigits: Math.max(7, digits) });
  return Number(number.toPrecision(digits)).toExponential().replace("e+", "e");
}

/** Labels for numbers, as short as still tells them apart. */
export function distinct(texts: string[]): string[] {
  for (let digits = 4; digits < 8; digits++) {
    const labels = texts.map((text) => (Number.isNaN(approximate(text)) ? text : brief(approximate(text), digits)));
    const seemsWhole = labels.some((label, at) => !/[.e]/.test(label) && (texts[at] ?? "").includes("."));
    if (new Set(labels).size === new Set(texts).size && !seemsWhole) return labels;
  }
  return texts.map((text) => whole(text)?.toLocaleString("en-US") ?? text);
}

/** To so many digits, or as many more as keep it from reading as a whole number. */
export function rounded(number: number, digits: number): number {
  const result = Number(number.toPrecision(digits));
  return Number.isInteger(result) && result !== number && digits < 17 ? rounded(number, digits + 1) : result;
}

export function percent(chance: number | string): string {
  const hundredfold = 100 * Number(chance);
  return `${hundredfold > 99.99 ? rounded(hundredfold, 4) : Number(hundredfold.toPrecision(4))}%`;
}

export function counted(number: string, noun: string): string {
  return `${readable(number)} ${noun}${number === "1" ? "" : "s"}`;
}

/** The value, or else what is known of it. */
export function figureOf({ status, value, estimate }: Worth): string {
  if (status === "solved" && value !== undefined) return readable(value);
  if (estimate) {
    const error = Number(estimate.standard_error);
    const places = error > 0 ? Math.min(9, Math.max(0, 1 - Math.floor(Math.log10(error)))) : 2;
    return `about ${Number(estimate.value).toFixed(places)} ± ${error.toFixed(places)}`;
  }
  const words = { solved: "solved", unwinnable: "cannot win", unbounded: "no limit", stopped: "not proved in time" };
  return status === "error" ? "the rules go wrong" : words[status];
}

export function describe(worth: Worth, measure = ""): string {
  if (worth.estimate) return `${measure} ${figureOf(worth)} (estimate)`;
  if (worth.status !== "solved" || worth.value === undefined) return figureOf(worth);
  return measure === "turns" ? counted(worth.value, "turn") : `${measure} ${figureOf(worth)}`;
}
