// A fight as the user has it, and its stored form. Links and drafts hold that form, so every later release must read it.

import type { Pairs } from "./protocol";

export interface Fight {
  name: string;
  rules: string;
  /** The parameters that differ from their defaults, as they were typed. */
  parameters: Map<string, string>;
  /** In place of the goal in the rules. */
  goal?: string;
  strategy?: string;
  /** One of the enemy's strategies, or `random`. */
  enemy?: string;
}

export const LARGEST_FILE = 1 << 20;

const VERSION = 1;

export function stored({ name, rules, parameters, goal, strategy, enemy }: Fight): string {
  return JSON.stringify({ version: VERSION, name, rules, parameters: [...parameters], goal, strategy, enemy });
}

/** Throws an error whose message is a clause. */
export function restored(text: string): Fight {
  const { version, name, rules, parameters, goal, strategy, enemy } = (JSON.parse(text) ?? {}) as Record<
    string,
    unknown
  >;
  if (typeof version === "number" && version > VERSION) throw new Error("it is from a later version of the playground");
  const isPair = (pair: unknown): boolean =>
    Array.isArray(pair) && pair.length === 2 && pair.every((part) => typeof part === "string");
  const isSound = version === VERSION && Array.isArray(parameters) && parameters.every(isPair);
  if (!isSound || typeof name !== "string" || typeof rules !== "string") throw new Error("it does not hold a fight");
  const optional = (field: unknown): string | undefined => (typeof field === "string" ? field : undefined);
  return {
    name,
    rules,
    parameters: new Map(parameters as Pairs),
    goal: optional(goal),
    strategy: optional(strategy),
    enemy: optional(enemy),
  };
}
