// The open fight: its editor, its controls, and the views that follow each change.

import { AnswerView } from "./answer";
import { byId } from "./dom";
import { Editor } from "./editor";
import type { Fight } from "./fight";
import { GoalPanel } from "./goal";
import { MapView } from "./map";
import { announce, withdrawLink } from "./notice";
import { writtenDefaults } from "./outline";
import { ParameterPanel } from "./parameters";
import { PlayView } from "./play/view";
import type { Call, Pairs, Parameter, Problem } from "./protocol";
import { Solver } from "./solver";
import { Tabs } from "./tabs";

/** How long typing must pause before the fight is solved. */
const PAUSE_MS = 250;

const element = (id: string): HTMLElement => byId(id, HTMLElement);

export class Workbench {
  fight: Fight = { name: "", rules: "", parameters: new Map() };
  private readonly reader = new Solver();
  private readonly editor = new Editor(element("editor"), element("problems"), (rules) => this.change({ rules }));
  private readonly panel = new ParameterPanel(element("parameters"), (name, value) => this.set([[name, value]]));
  private readonly goal = new GoalPanel((part) => this.change(part));
  private readonly views = {
    answer: new AnswerView(element("answer"), (problems, severity) => this.mark(problems, severity)),
    map: new MapView(element("map"), (values) => this.pick(values)),
    play: new PlayView(element("play")),
  };
  private readonly tabs = new Tabs(["answer", "map", "play"] as const, () => this.showTab());
  private readonly limits = ["seconds", "memory"].map((id) => byId(id, HTMLInputElement));
  private ready?: [Call, Parameter[]];
  /** Each `param` line as it last stood in rules that could be read. */
  private defaults = new Map<string, string>();
  private timer?: ReturnType<typeof setTimeout>;

  constructor(private readonly onChange: () => void) {
    this.limits.forEach((limit) => limit.addEventListener("change", () => this.schedule(0)));
    this.tabs.choose("answer");
  }

  open(fight: Fight): void {
    this.fight = { ...fight, rules: this.editor.load(fight.rules) };
    this.panel.show([], fight.parameters);
    this.goal.show(fight, { strategies: [] });
    this.defaults = writtenDefaults(fight.rules);
    this.schedule(0);
  }

  change(part: Partial<Fight>): void {
    this.fight = { ...this.fight, ...part };
    this.onChange();
    this.schedule(PAUSE_MS);
  }

  private pick(values: Pairs): void {
    this.set(values);
    this.tabs.choose("answer", true);
  }

  private set(values: [name: string, value?: string][]): void {
    const parameters = new Map(this.fight.parameters);
    for (const [name, value] of values) {
      if (value === undefined) parameters.delete(name);
      else parameters.set(name, value);
    }
    this.change({ parameters });
  }

  private schedule(delay: number): void {
    this.ready = undefined;
    element("name").textContent = this.fight.name;
    withdrawLink();
    [this.reader, ...Object.values(this.views)].forEach((busy) => busy.abandon());
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.solve(), delay);
  }

  private async solve(): Promise<void> {
    const given = this.fight.parameters;
    let outcome = await this.reader.ask("outline", this.call([...given]));
    if (outcome.kind === "reply" && this.yieldToRules()) return;
    const parameters = outcome.kind === "reply" ? outcome.reply.parameters : [];
    // A value is kept while its parameter is missing, as it may be for a moment during an edit.
    const known = [...given].filter(([name]) => parameters.some((it) => it.name === name));
    if (outcome.kind === "reply" && known.length < given.size)
      outcome = await this.reader.ask("outline", this.call(known));
    if (outcome.kind === "replaced") return;
    if (outcome.kind === "reply") {
      this.panel.show(outcome.reply.parameters, given);
      this.goal.show(this.fight, outcome.reply);
    }
    const errors = outcome.kind === "reply" ? outcome.reply.problems : outcome.kind === "errors" ? outcome.errors : [];
    element("results").classList.toggle("stale", errors.length > 0);
    for (const tab of ["map", "play"]) element(tab).inert = errors.length > 0;
    if (errors.length > 0) return this.views.answer.refuse(errors);
    this.editor.clearErrors();
    [this.panel, this.goal].forEach((controls) => controls.mark([]));
    this.ready = [this.call(known), parameters];
    // The editor's warnings come from this solve, so it runs behind the other tabs too.
    void this.views.answer.show(this.ready[0]);
    this.showTab();
  }

  private call(parameters: Pairs): Call {
    const { name, rules, goal, strategy, enemy } = this.fight;
    const [seconds = 0, mebibytes = 0] = this.limits.map(within);
    return {
      name,
      rules: rules.replace(/\p{Surrogate}/gu, "\ufffd"),
      request: { parameters, goal, strategy, enemy, time_limit: seconds, memory_limit: mebibytes * 2 ** 20 },
    };
  }

  /** Drops each value whose `param` line has just been written or edited, and says whether there was one. */
  private yieldToRules(): boolean {
    const edited = [...writtenDefaults(this.fight.rules)].filter(([name, text]) => this.defaults.get(name) !== text);
    edited.forEach(([name, text]) => this.defaults.set(name, text));
    const dropped = edited.map(([name]) => name).filter((name) => this.fight.parameters.has(name));
    if (dropped.length === 0) return false;
    const old = dropped.map((name) => `${name} = ${this.fight.parameters.get(name)}`).join(", ");
    this.set(dropped.map((name) => [name]));
    announce(`The edited rules replace what was set under Parameters: ${old}.`);
    return true;
  }

  private mark(problems: Problem[], severity: "error" | "warning"): void {
    this.editor.show(problems, severity);
    [this.panel, this.goal].forEach((controls) => controls.mark(problems));
  }

  private showTab(): void {
    const tab = this.tabs.current;
    if (this.ready && tab && tab !== "answer") this.views[tab].show(...this.ready);
  }
}

/** The field's whole number, brought within its ends. */
function within(input: HTMLInputElement): number {
  const number = Math.round(input.valueAsNumber) || Number(input.defaultValue);
  input.value = String(Math.min(Math.max(number, Number(input.min)), Number(input.max)));
  return input.valueAsNumber;
}
