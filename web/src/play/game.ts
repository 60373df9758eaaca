// A fight that is played by hand: its plan so far, with the enemy's replies.

import type { Advice, Move, Reply } from "../protocol";

export interface Played {
  name: string;
  /** For an action of the enemy's: whether it is proved to be its best, or is drawn from its best mix. */
  enemy?: "best" | "unproved";
}

/** Where the player chooses, or the fight is over. */
export interface Position {
  advice: Advice;
  /** The actions since the position before it. */
  latest: Played[];
  /** From 0 to 1. It settles the enemy's pick before the player's, so an undo cannot change that. */
  luck: number;
}

export class Game {
  readonly seed = Math.floor(Math.random() * 2 ** 32);
  /** Each move, with the position that it was picked in. */
  readonly history: { move: Move; position: Position }[] = [];
  /** None while the solver is at work. */
  position?: Position;
  private latest: Played[] = [];

  /** What to ask the solver for the next position. */
  get question(): { after: string; since?: number } {
    const earlier = this.history.flatMap(({ position }) => position.latest);
    const after = [...earlier, ...this.latest].map(({ name }) => name).join(" ");
    return { after, since: this.history.length ? earlier.length : undefined };
  }

  arrive(advice: Advice): Position {
    return (this.position = { advice, latest: [...this.latest], luck: Math.random() });
  }

  play(move: Move, position: Position): void {
    this.history.push({ move, position });
    [this.position, this.latest] = [undefined, [{ name: move.action }, ...hiddenPick(position)]];
  }

  reply({ action, best }: Reply): void {
    this.latest.push({ name: action, enemy: best ? "best" : "unproved" });
    this.position = undefined;
  }

  undo(): Position | undefined {
    const position = this.history.pop()?.position;
    if (position) [this.position, this.latest] = [position, [...position.latest]];
    return position;
  }
}

/** Where both sides pick at once. If its best mix is not known, the enemy picks evenly. */
function hiddenPick({ advice: { payoffs }, luck }: Position): Played[] {
  if (!payoffs) return [];
  const { columns, mixes } = payoffs;
  const mix = mixes ? Object.entries(mixes.enemy) : columns.map((name) => [name, 1 / columns.length] as const);
  let below = 0;
  const [name = ""] = mix.find(([, chance]) => (below += Number(chance)) > luck) ?? mix[0] ?? [];
  return [{ name, enemy: mixes || columns.length === 1 ? "best" : "unproved" }];
}
