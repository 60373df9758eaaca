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
  const rounded = String(Number(number.toPrecision(6)));
  // A chance just short of certain must not read as 1.
  return whole(text)?.toLocaleString("en-US") ?? (Number.isInteger(Number(rounded)) ? text : rounded);
}

/** For an axis, where room is short. */
export function brief(number: number): string {
  const isPlain = number === 0 || (Math.abs(number) < 1e7 && Math.abs(number) >= 1e-3);
  if (isPlain) return number.toLocaleString("en-US", { maximumSignificantDigits: 7 });
  return Number(number.toPrecision(4)).toExponential().replace("e+", "e");
}

export function describe(worth: Worth, measure: string): string {
  if (worth.status === "solved" && worth.value !== undefined) {
    const value = readable(worth.value);
    return measure === "turns" ? `${value} turn${value === "1" ? "" : "s"}` : `${measure} ${value}`;
  }
  const words = { solved: "solved", unwinnable: "cannot win", unbounded: "no limit", stopped: "not proved in time" };
  return worth.status === "error" ? "the rules go wrong" : words[worth.status];
}
