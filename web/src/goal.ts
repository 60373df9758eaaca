// The controls that replace the fight's goal, and say how each side plays.

import { byId, fill, make } from "./dom";
import type { Fight } from "./fight";
import type { Outline, Problem } from "./protocol";

type Sides = Pick<Outline, "strategies" | "enemies">;

export class GoalPanel {
  private readonly goal = byId("goal", HTMLInputElement);
  private readonly strategy = byId("strategy", HTMLSelectElement);
  private readonly enemy = byId("enemy", HTMLSelectElement);

  constructor(onChange: (part: Partial<Fight>) => void) {
    this.goal.oninput = (): void => onChange({ goal: this.goal.value.trim() || undefined });
    this.strategy.onchange = (): void => onChange({ strategy: this.strategy.value || undefined });
    this.enemy.onchange = (): void => onChange({ enemy: this.enemy.value || undefined });
  }

  show({ goal = "", strategy = "", enemy = "" }: Fight, { strategies, enemies }: Sides): void {
    if (this.goal.value.trim() !== goal) this.goal.value = goal;
    list(this.strategy, strategies, strategy, "the best play");
    list(this.enemy, enemies ? [...enemies, "random"] : [], enemy, "its best play");
  }

  mark(errors: Problem[]): void {
    this.goal.ariaInvalid = String(errors.some((error) => error.file === "<goal>"));
  }
}

/** One that is chosen stays listed, so that its error can be put right. */
function list(select: HTMLSelectElement, names: string[], chosen: string, best: string): void {
  const values = new Set(["", ...names, chosen]);
  fill(select, ...[...values].map((value) => make("option", { value }, value || best)));
  select.value = chosen;
  select.closest("label")?.toggleAttribute("hidden", values.size < 2);
}
