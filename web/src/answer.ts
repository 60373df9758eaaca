// The tab with the best play.

import { Activity, progressText, whyEnded } from "./activity";
import { lengthChart, policyChart } from "./charts/chance";
import { courseChart } from "./charts/course";
import { fill, make, note, withCode, type Child } from "./dom";
import { problemText } from "./editor";
import type { Call, Problem, Progress, Solution } from "./protocol";
import { Solver } from "./solver";
import type { View } from "./view";

export class AnswerView implements View {
  private readonly solver = new Solver();
  private readonly activity = new Activity(() => this.solver.stop());
  private readonly headline = make("p", { className: "headline", role: "status" });
  private readonly body = make("div");

  constructor(
    private readonly element: HTMLElement,
    private readonly onProblems: (problems: Problem[], severity: "error" | "warning") => void,
  ) {
    fill(element, this.activity.element, this.headline, this.body);
  }

  abandon(): void {
    this.solver.abandon();
    this.activity.end();
    this.element.ariaBusy = "true";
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
    if (outcome.kind === "reply") {
      const answer = outcome.reply;
      const seconds = ((performance.now() - start) / 1000).toFixed(3);
      return this.write(
        answer,
        answer.sentence,
        ...sections(answer),
        note(`The ${answer.engine} engine took ${seconds} s.`),
      );
    }
    const best = progress?.best ? ` The best value found was ${progress.best}.` : " No value was found yet.";
    const bound = progress?.bound ? ` Nothing does better than ${progress.bound}.` : "";
    this.write({ status: "stopped" }, whyEnded(outcome.kind) + best + bound);
  }

  private refuse(errors: Problem[]): void {
    this.onProblems(errors, "error");
    const item = (error: Problem): HTMLElement =>
      make("li", {}, error.place && `Line ${error.line}: `, ...withCode(problemText(error)));
    const sentence = `The fight has ${errors.length > 1 ? `${errors.length} errors` : "an error"}.`;
    this.write({ status: "error" }, sentence, make("ul", { className: "errors" }, ...errors.map(item)));
  }

  private write({ status, value }: Pick<Solution, "status" | "value">, sentence: string, ...body: Child[]): void {
    Object.assign(this.headline.dataset, { status, value: value ?? "" });
    this.headline.textContent = sentence;
    this.element.ariaBusy = "false";
    fill(this.body, ...body);
  }
}

function sections(answer: Solution): Child[] {
  const section = (title: string, ...children: Child[]): Child =>
    children.some(Boolean) && make("section", {}, make("h3", {}, title), ...children);
  const { plan, shortPlan, rules_of_thumb: thumb, course, policy, outlook, explanation } = answer;
  const text = make("pre", { className: "plan", tabIndex: 0 }, shortPlan ?? plan);
  const expand = make("button", { className: "link" }, "Show the whole plan");
  expand.onclick = (): void => {
    fill(text, plan);
    expand.remove();
  };
  return [
    plan && section("Plan", text, shortPlan && expand),
    thumb &&
      section(
        "Rules of thumb",
        make("ol", { className: "thumb" }, ...thumb.lines.map((line) => make("li", {}, line))),
        note(`Play the first that applies (${answer.thumbCost}).`),
      ),
    course && section("The fight, turn by turn", ...courseChart(course)),
    policy && section("The best action in each state", ...policyChart(policy)),
    outlook && section("How long it lasts", ...lengthChart(outlook)),
    explanation.length > 0 &&
      section(
        "Why",
        make("ul", { className: "why" }, ...explanation.map((sentence) => make("li", {}, ...withCode(sentence)))),
      ),
  ];
}
