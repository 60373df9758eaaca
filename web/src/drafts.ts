// Keeps fights in the browser. Each draft has a key of its own, so opening another fight or a link never replaces one.

import { restored, stored, type Fight } from "./fight";

const DRAFT = "duelist.draft.";
/** The key of the fight that was last open. */
const LAST = "duelist.last";
/** The key for a bundled fight whose rules are not edited. */
export const EXAMPLE = "duelist.example";

export interface Draft {
  key: string;
  fight: Fight;
}

export function newKey(): string {
  return `${DRAFT}${Date.now()}.${Math.random().toString(36).slice(2, 8)}`;
}

export function createdAt(key: string): Date {
  return new Date(parseInt(key.slice(DRAFT.length)));
}

/** Whether it is kept. The browser may refuse, for want of room or of leave. */
export function keep({ key, fight }: Draft): boolean {
  try {
    localStorage.setItem(key, stored(fight));
    localStorage.setItem(LAST, key);
    return true;
  } catch {
    return false;
  }
}

export function discard(key: string): void {
  attempt(() => localStorage.removeItem(key));
}

export function last(): Draft | undefined {
  return attempt(() => read(localStorage.getItem(LAST) ?? ""));
}

/** The newest first. One that cannot be read is passed over, and left as it is. */
export function all(): Draft[] {
  const keys = attempt(() => Object.keys(localStorage))?.filter((key) => key.startsWith(DRAFT)) ?? [];
  return keys
    .sort()
    .reverse()
    .flatMap((key) => attempt(() => read(key)) ?? []);
}

function read(key: string): Draft {
  return { key, fight: restored(localStorage.getItem(key) ?? "") };
}

function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
