// The tab where the user picks the moves.

import { Activity, whyEnded } from "../activity";
import { fill, make, withCode, type Child } from "../dom";
import { problemText } from "../editor";
import { readable } from "../numbers";
import { essence } from "../outline";
import type { Call, Move } from "../protocol";
import { Solver } from "../solver";
import type { View } from "../view";
import { Game, type Position } from "./game";
import { happened } from "./happened";
import { cost, moveCards, payoffTable } from "./moves";

/** An enemy may stall for ever. */
const MOST_REPLIES = 40;

export class PlayView implements View {
  private readonly solver = new Solver();
  private readonly activity = new Activity(
    () => this.solver.stop(),
    () => this.headline,
  );
  private readonly headline = make("p", { className: "headline", role: "status", tabIndex: -1 });
  private readonly body = make("div");
  private readonly log = make("ol", { className: "log", ariaLabel: "Your moves" });
  private readonly undo = make("button", { onclick: () => this.goBack() }, "Undo");
  private readonly restart = make("button", {}, "Start over");
  private call?: Call;
  private game = new Game();
  /** Not known until the first advice on a fight. */
  private byPolicy?: boolean;

  constructor(private readonly element: HTMLElement) {
    this.restart.onclick = (): void => {
      this.game = new Game();
      void this.advise();
    };
    fill(
      element,
      // These come first, so that nothing moves them from under the pointer.
      make("div", { className: "buttons" }, this.undo, this.restart, this.activity.element),
      this.headline,
      this.body,
      make("section", { className: "history" }, make("h3", {}, "Your moves"), this.log),
    );
  }

  abandon(): void {
    this.solver.abandon();
    this.activity.end();
  }

  show(call: Call): void {
    const fight = (it?: Call): string =>
      JSON.stringify([essence(it?.rules ?? ""), it?.request.parameters, it?.request.goal, it?.request.enemy]);
    if (fight(call) !== fight(this.call)) {
      this.solver.release();
      [this.game, this.byPolicy] = [new Game(), undefined];
    }
    this.call = call;
    if (!this.game.position) void this.advise();
  }

  private goBack(): void {
    const position = this.game.undo();
    if (!position) return;
    this.abandon();
    this.present(position);
  }

  /** Plays on to the player's next choice. */
  private async advise(replies = 0): Promise<void> {
    if (!this.call) return;
    this.element.ariaBusy = "true";
    this.activity.start();
    const request = {
      ...this.call.request,
      // Here the user plays in its place. An enemy who knew it would also know each hidden pick.
      strategy: undefined,
      seed: this.game.seed,
    };
    const call = { ...this.call, ...this.game.question, byPolicy: this.byPolicy, request };
    const outcome = await this.solver.ask("advise", call);
    if (outcome.kind === "replaced") return;
    this.activity.end();
    if (outcome.kind !== "reply") {
      const again = make("button", { className: "again", onclick: () => this.advise() }, "Try again");
      const problems = outcome.kind === "errors" ? outcome.errors.map(problemText).join("\n") : whyEnded(outcome.kind);
      return this.write(problems, again);
    }
    const advice = outcome.reply;
    this.byPolicy = advice.byPolicy;
    if (!advice.reply || replies === MOST_REPLIES) return this.present(this.game.arrive(advice));
    this.game.reply(advice.reply);
    await this.advise(replies + 1);
  }

  private present(position: Position): void {
    const { advice } = position;
    const earlier = this.game.history.map((it) => it.position.advice);
    const variable = ([name, value]: [string, string]): HTMLElement =>
      make(
        "div",
        { className: /^[[{]/.test(value) ? "data" : "" },
        make("dt", {}, name),
        make("dd", {}, readable(value)),
      );
    const step = (play: () => void): void => {
      if (this.game.position !== position) return;
      play();
      void this.advise();
    };
    const pick = (move: Move): void => step(() => this.game.play(move, position));
    const { reply, moves, payoffs } = advice;
    const request = reply
      ? "The enemy is still moving."
      : moves.length > 0 && `Pick a move${payoffs ? ": the enemy picks at the same time" : ""}.`;
    this.write(
      request ? `Turn ${readable(advice.turns)}. ${request}` : advice.sentence,
      make("dl", { className: "state" }, ...advice.state.map(variable)),
      reply && make("button", { onclick: () => step(() => this.game.reply(reply)) }, "Let it go on"),
      ...(moves.length ? moveCards(advice, earlier, pick) : []),
      happened(position, earlier.at(-1)),
      payoffs && payoffTable(payoffs, advice.goals),
    );
  }

  private write(sentence: string, ...body: Child[]): void {
    const { history } = this.game;
    const hadFocus =
      this.body.contains(document.activeElement) || (document.activeElement === this.undo && !history.length);
    fill(this.headline, ...withCode(sentence));
    fill(this.body, ...body);
    const entry = ({ move, position }: Game["history"][number]): HTMLElement =>
      make(
        "li",
        {},
        make("code", {}, move.action),
        " ",
        make("span", { className: "note" }, cost(move, position.advice)),
      );
    fill(this.log, ...history.map(entry));
    [this.undo.disabled, this.element.ariaBusy] = [!history.length, "false"];
    if (hadFocus)
      (this.body.querySelector<HTMLElement>(".best") ?? this.body.querySelector("button") ?? this.headline).focus();
  }
}
