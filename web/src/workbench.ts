// The open fight: its editor, its controls, and the views that follow each change.

import { AnswerView } from "./answer";
import { byId } from "./dom";
import { Editor } from "./editor";
import type { Fight } from "./fight";
import { MapView } from "./map";
import { ParameterPanel } from "./parameters";
import { PlayView } from "./play";
import type { Call, Pairs, Parameter } from "./protocol";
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
  private readonly views = {
    answer: new AnswerView(element("answer"), (problems, severity) => {
      this.editor.show(problems, severity);
      this.panel.mark(problems);
    }),
    map: new MapView(element("map"), (values) => this.pick(values)),
    play: new PlayView(element("play")),
  };
  private readonly tabs = new Tabs(["answer", "map", "play"] as const, () => this.showTab());
  private readonly limits = ["seconds", "memory"].map((id) => byId(id, HTMLInputElement));
  private ready?: [Call, Parameter[]];
  private timer?: ReturnType<typeof setTimeout>;

  constructor(private readonly onChange: (fight: Fight) => void) {
    this.limits.forEach((limit) => limit.addEventListener("change", () => this.schedule(0)));
    this.tabs.choose("answer");
  }

  open(fight: Fight): void {
    this.fight = { ...fight, rules: this.editor.load(fight.rules) };
    this.panel.show([], fight.parameters);
    element("name").textContent = fight.name;
    this.schedule(0);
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

  private change(part: Partial<Fight>): void {
    this.fight = { ...this.fight, ...part };
    this.onChange(this.fight);
    this.schedule(PAUSE_MS);
  }

  private schedule(delay: number): void {
    this.ready = undefined;
    [this.reader, ...Object.values(this.views)].forEach((busy) => busy.abandon());
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.solve(), delay);
  }

  private async solve(): Promise<void> {
    const { name, rules, parameters: given } = this.fight;
    const [seconds = 0, mebibytes = 0] = this.limits.map(within);
    const call = (parameters: Pairs): Call => ({
      name,
      rules: rules.replace(/\p{Surrogate}/gu, "\ufffd"),
      request: { parameters, time_limit: seconds, memory_limit: mebibytes * 2 ** 20 },
    });
    const outcome = await this.reader.ask("parameters", call([...given]));
    if (outcome.kind === "replaced") return;
    const parameters = outcome.kind === "reply" ? outcome.reply.parameters : [];
    if (outcome.kind === "reply") this.panel.show(parameters, given);
    // A value is kept while its parameter is missing, as it may be for a moment during an edit.
    this.ready = [call([...given].filter(([name]) => parameters.some((it) => it.name === name))), parameters];
    // The editor's errors and warnings come from this solve, so it runs behind the other tabs too.
    void this.views.answer.show(this.ready[0]);
    this.showTab();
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
