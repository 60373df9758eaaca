// Keeps fights in the browser. Each has a key of its own, so opening another fight or a link never replaces one.

import { restored, stored, type Fight } from "./fight";

const DRAFT = "duelist.draft.";
/** With a bundled fight's name after it, this is the key of its settings. Version 1 had this one key for them all. */
const EXAMPLE = "duelist.example";
/** The key of the fight that was last open. */
const LAST = "duelist.last";

export interface Draft {
  key: string;
  fight: Fight;
}

/** What the browser refused to keep, which then lasts as long as this tab. */
const unkept = new Map<string, string>();

export function newKey(): string {
  return `${DRAFT}${Date.now()}.${Math.random().toString(36).slice(2, 8)}`;
}

export function exampleKey(name: string): string {
  return `${EXAMPLE}.${name}`;
}

export function isDraft(key: string): boolean {
  return key.startsWith(DRAFT);
}

export function createdAt(key: string): Date {
  return new Date(parseInt(key.slice(DRAFT.length)));
}

/** Whether it is kept. The browser may refuse, for want of room or of leave. */
export function keep({ key, fight }: Draft): boolean {
  try {
    localStorage.setItem(key, stored(fight));
    unkept.delete(key);
    return true;
  } catch {
    unkept.set(key, stored(fight));
    return false;
  }
}

export function discard(key: string): void {
  unkept.delete(key);
  attempt(() => localStorage.removeItem(key));
}

/** Nothing if it is gone, or cannot be read. */
export function read(key: string): Fight | undefined {
  return attempt(() => restored(unkept.get(key) ?? localStorage.getItem(key) ?? ""));
}

export function lastKey(): string | undefined {
  return attempt(() => localStorage.getItem(LAST) ?? undefined);
}

export function markLast(key: string): void {
  attempt(() => localStorage.setItem(LAST, key));
}

/** The newest first. One that cannot be read is passed over, and left as it is. */
export function all(): Draft[] {
  const keys = new Set([...(attempt(() => Object.keys(localStorage)) ?? []), ...unkept.keys()].filter(isDraft));
  return [...keys]
    .sort()
    .reverse()
    .flatMap((key) => {
      const fight = read(key);
      return fight ? [{ key, fight }] : [];
    });
}

/** Asks the browser not to clear the drafts of its own accord. Gives whether it agrees. */
export async function persist(): Promise<boolean> {
  return (await navigator.storage?.persist?.().catch(() => false)) ?? false;
}

function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
