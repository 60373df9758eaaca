// The tab with the best play.

import { Activity, progressText, whyEnded } from "./activity";
import { byId, fill, make, note, withCode, type Child } from "./dom";
import { problemText } from "./editor";
import type { Call, Problem, Progress, Solution } from "./protocol";
import { sections } from "./sections";
import { Solver } from "./solver";
import type { View } from "./view";

/** A decimal that came this quickly is solved again as a fraction, which is shown if it is this short. */
const QUICK_SECONDS = 3;
const LONGEST_FRACTION = 24;

export class AnswerView implements View {
  private readonly solver = new Solver();
  private readonly activity = new Activity(
    () => this.solver.stop(),
    () => this.headline,
  );
  private readonly headline = make("p", { className: "headline", role: "status", tabIndex: -1 });
  private readonly body = make("div");
  /** Repeats the headline where the page is too narrow to show it beside the rules. */
  private readonly glance = byId("glance", HTMLButtonElement);

  constructor(
    private readonly element: HTMLElement,
    private readonly onProblems: (problems: Problem[], severity: "error" | "warning") => void,
  ) {
    fill(element, this.activity.element, this.headline, this.body);
    this.glance.onclick = (): void => element.parentElement?.scrollIntoView();
  }

  abandon(): void {
    this.solver.abandon();
    this.activity.end();
    this.element.ariaBusy = "true";
    fill(this.glance, "Solving…");
  }

  async show(call: Call): Promise<void> {
    this.abandon();
    this.activity.start();
    let progress: Progress | undefined;
    const start = performance.now();
    const outcome = await this.solver.ask("solve", call, (news) => {
      if ("states" in news) this.activity.tell(progressText((progress = news)));
    });
    if (outcome.kind === "replaced") return;
    this.activity.end();
    if (outcome.kind === "errors") return this.refuse(outcome.errors);
    this.onProblems(outcome.kind === "reply" ? outcome.reply.warnings : [], "warning");
    const solveAgain = (): void => {
      this.headline.focus();
      void this.show(call);
    };
    const again = make("button", { className: "again", onclick: solveAgain }, "Solve again");
    if (outcome.kind === "reply") {
      const [answer, seconds] = [outcome.reply, (performance.now() - start) / 1000];
      const timing = note(`The ${answer.engine} engine took ${seconds.toFixed(3)} s.`);
      const isStopped = answer.status === "stopped";
      this.write(answer, answer.sentence, isStopped && again, ...sections(answer), timing, !isStopped && again);
      if (answer.status === "solved" && answer.lower !== answer.upper && seconds < QUICK_SECONDS)
        await this.tryFraction(call);
      return;
    }
    const best = progress?.best ? ` The best value found was ${progress.best}.` : " No value was found yet.";
    const bound = progress?.bound ? ` Nothing does better than ${progress.bound}.` : "";
    this.write(
      { status: "stopped" },
      whyEnded(outcome.kind) + (outcome.kind === "unloaded" ? "" : best + bound),
      again,
    );
  }

  private async tryFraction(call: Call): Promise<void> {
    const request = { ...call.request, exact: true, brief: true, time_limit: QUICK_SECONDS };
    const outcome = await this.solver.ask("solve", { ...call, request });
    if (outcome.kind !== "reply" || outcome.reply.status !== "solved") return;
    if ((outcome.reply.value ?? "").length <= LONGEST_FRACTION) this.say(outcome.reply.sentence);
  }

  private say(sentence: string): void {
    [this.headline, this.glance].forEach((element) => fill(element, ...withCode(sentence)));
  }

  refuse(errors: Problem[]): void {
    this.onProblems(errors, "error");
    const item = (error: Problem): HTMLElement =>
      make("li", {}, error.place && `Line ${error.line}: `, ...withCode(problemText(error)));
    const sentence = `The fight has ${errors.length > 1 ? `${errors.length} errors` : "an error"}.`;
    this.write({ status: "error" }, sentence, make("ul", { className: "errors" }, ...errors.map(item)));
  }

  private write({ status, value }: Pick<Solution, "status" | "value">, sentence: string, ...body: Child[]): void {
    Object.assign(this.headline.dataset, { status, value: value ?? "" });
    this.say(sentence);
    this.element.ariaBusy = "false";
    fill(this.body, ...body);
  }
}
