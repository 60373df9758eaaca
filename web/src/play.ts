// The tab where the user picks the moves.

import { Activity, whyEnded } from "./activity";
import { fill, make, note, withCode, type Child } from "./dom";
import { problemText } from "./editor";
import { describe, readable } from "./numbers";
import { essence } from "./outline";
import type { Advice, Call, Change, Move } from "./protocol";
import { Solver } from "./solver";
import type { View } from "./view";

const MOVE_SECONDS = 10;

export class PlayView implements View {
  private readonly solver = new Solver();
  private readonly activity = new Activity(
    () => this.solver.stop(),
    () => this.headline,
  );
  private readonly headline = make("p", { className: "headline", role: "status", tabIndex: -1 });
  private readonly body = make("div");
  private readonly log = make("ol", { className: "log", ariaLabel: "Your moves" });
  private readonly undo = make("button", { onclick: () => this.goBack(this.played.length - 1) }, "Undo");
  private readonly restart = make("button", {}, "Start over");
  private call?: Call;
  private seed = newSeed();
  /** Each move, with the advice that it was picked from. */
  private played: { move: Move; advice: Advice }[] = [];
  private current?: Advice;

  constructor(private readonly element: HTMLElement) {
    this.restart.onclick = (): void => {
      [this.seed, this.played] = [newSeed(), []];
      void this.advise();
    };
    fill(
      element,
      // These come first, so that nothing moves them from under the pointer.
      make("div", { className: "buttons" }, this.undo, this.restart),
      this.headline,
      this.body,
      this.activity.element,
      make("section", { className: "history" }, make("h3", {}, "Your moves"), this.log),
    );
  }

  abandon(): void {
    this.solver.abandon();
    this.activity.end();
  }

  show(call: Call): void {
    const fight = (it?: Call): string =>
      JSON.stringify([essence(it?.rules ?? ""), it?.request.parameters, it?.request.goal, it?.request.strategy]);
    if (fight(call) !== fight(this.call)) [this.played, this.current] = [[], undefined];
    this.call = call;
    if (!this.current) void this.advise();
  }

  private goBack(count: number): void {
    const earlier = this.played[count];
    if (!earlier) return;
    this.abandon();
    this.played.length = count;
    this.present(earlier.advice);
  }

  private async advise(): Promise<void> {
    if (!this.call) return;
    [this.current, this.element.ariaBusy] = [undefined, "true"];
    this.activity.start();
    const request = {
      ...this.call.request,
      seed: this.seed,
      time_limit: Math.min(MOVE_SECONDS, this.call.request.time_limit ?? MOVE_SECONDS),
    };
    const after = this.played.map(({ move }) => move.action).join(" ");
    const outcome = await this.solver.ask("advise", { ...this.call, after, request });
    if (outcome.kind === "replaced") return;
    this.activity.end();
    if (outcome.kind === "reply") return this.present(outcome.reply);
    const again = make("button", { onclick: () => this.advise() }, "Try again");
    this.write(outcome.kind === "errors" ? outcome.errors.map(problemText).join("\n") : whyEnded(outcome.kind), again);
  }

  private present(advice: Advice): void {
    this.current = advice;
    const variable = ([name, value]: [string, string]): HTMLElement =>
      make("div", {}, make("dt", {}, name), make("dd", {}, readable(value)));
    const option = (move: Move): HTMLElement => {
      const pick = (): void => {
        if (this.current !== advice) return;
        this.played.push({ move, advice });
        void this.advise();
      };
      const parts = [
        make("strong", {}, move.action),
        make("span", {}, describe(move, advice.measure)),
        make("span", { className: "note" }, cost(move, advice)),
      ];
      return make("button", { className: move.best ? "best" : "", onclick: pick }, ...parts);
    };
    // An action keeps its place, whatever it is worth and whether or not it is usable.
    const seen = new Set(
      [...this.played.map((it) => it.advice), advice].flatMap(({ moves }) => moves.map((it) => it.action)),
    );
    const card = (action: string): HTMLElement => {
      const move = advice.moves.find((it) => it.action === action);
      return move
        ? option(move)
        : make("div", {}, make("strong", {}, action), make("span", { className: "note" }, "not usable now"));
    };
    const cards = [...seen].sort(new Intl.Collator("en", { numeric: true }).compare).map(card);
    this.write(
      advice.moves.length ? `Turn ${readable(advice.turns)}. Pick a move.` : advice.sentence,
      make("dl", { className: "state" }, ...advice.state.map(variable)),
      advice.moves.length > 0 && make("div", { className: "moves", role: "group", ariaLabel: "Moves" }, ...cards),
      advice.moves.length > 0 && note("Each move shows how the whole fight ends if you play best after it."),
      this.played.length > 0 && happened(advice),
    );
  }

  private write(sentence: string, ...body: Child[]): void {
    const hadFocus =
      this.body.contains(document.activeElement) || (document.activeElement === this.undo && !this.played.length);
    fill(this.headline, ...withCode(sentence));
    fill(this.body, ...body);
    const entry = ({ move, advice }: { move: Move; advice: Advice }): HTMLElement =>
      make("li", {}, make("code", {}, move.action), " ", make("span", { className: "note" }, cost(move, advice)));
    fill(this.log, ...this.played.map(entry));
    [this.undo.disabled, this.element.ariaBusy] = [!this.played.length, "false"];
    if (hadFocus)
      (this.body.querySelector<HTMLElement>(".best") ?? this.body.querySelector("button") ?? this.headline).focus();
  }
}

function happened({ happened }: Advice): HTMLElement {
  const item = ({ variable, from, to, cause }: Change): HTMLElement =>
    make("li", {}, `${variable}: ${readable(from)} → ${readable(to)} `, make("code", { className: "note" }, cause));
  const list = happened.length
    ? make("ul", { className: "happened" }, ...happened.map(item))
    : note("Nothing changed.");
  return make("section", {}, make("h3", {}, "What happened"), list);
}

function cost(move: Move, { moves, measure }: Advice): string {
  if (move.best) return "best";
  if (move.status === "unwinnable" && moves.some((other) => other.best)) return "gives up the win";
  if (move.gives_up === undefined || move.gives_up === "0") return "";
  return `gives up ${measure === "turns" ? describe({ status: "solved", value: move.gives_up }, measure) : readable(move.gives_up)}`;
}

function newSeed(): number {
  return Math.floor(Math.random() * 2 ** 32);
}
