// The controls that replace the fight's goal, or play it by one of its strategies.

import { byId, fill, make } from "./dom";
import type { Fight } from "./fight";
import { strategies } from "./outline";
import type { Problem } from "./protocol";

export class GoalPanel {
  private readonly goal = byId("goal", HTMLInputElement);
  private readonly strategy = byId("strategy", HTMLSelectElement);

  constructor(onChange: (part: Partial<Fight>) => void) {
    this.goal.oninput = (): void => onChange({ goal: this.goal.value.trim() || undefined });
    this.strategy.onchange = (): void => onChange({ strategy: this.strategy.value || undefined });
  }

  show({ rules, goal = "", strategy = "" }: Fight): void {
    if (this.goal.value.trim() !== goal) this.goal.value = goal;
    // One that is chosen stays listed, so that its error can be put right.
    const names = new Set(["", ...strategies(rules), strategy]);
    fill(this.strategy, ...[...names].map((value) => make("option", { value }, value || "the best play")));
    this.strategy.value = strategy;
    byId("strategy-field", HTMLElement).hidden = names.size < 2;
  }

  mark(errors: Problem[]): void {
    this.goal.ariaInvalid = String(errors.some((error) => error.file === "<goal>"));
  }
}
