// The tab with a heat map over two parameters.

import { Activity, whyEnded } from "./activity";
import { HeatGrid } from "./charts/heat";
import { fill, make, note, withCode } from "./dom";
import { problemText } from "./editor";
import { approximate, whole } from "./numbers";
import type { Call, Pairs, Parameter } from "./protocol";
import { Solver } from "./solver";
import type { View } from "./view";

const CELL_SECONDS = 2;
const STEPS = 12n;

interface Picker {
  name: HTMLSelectElement;
  range: HTMLInputElement;
}

export class MapView implements View {
  private readonly solver = new Solver();
  private readonly activity = new Activity(
    () => this.solver.stop(),
    () => this.form.querySelector("button"),
  );
  private readonly body = make("div");
  private readonly pickers = [this.picker("Across"), this.picker("Up")] as const;
  private readonly form: HTMLFormElement;
  private call?: Call;
  private numbers: Parameter[] = [];
  /** The call of the map that is shown or being drawn. */
  private drawn = "";

  constructor(
    private readonly element: HTMLElement,
    private readonly onPick: (values: Pairs) => void,
  ) {
    const field = ({ name, range }: Picker): HTMLElement =>
      make("div", {}, make("label", {}, make("span", {}, name.ariaLabel), name), range);
    this.form = make("form", {}, ...this.pickers.map(field), make("button", {}, "Draw"));
    this.form.onsubmit = (event): void => {
      event.preventDefault();
      this.drawn = "";
      void this.draw();
    };
    fill(element, this.form, this.activity.element, this.body);
  }

  abandon(): void {
    if (this.element.ariaBusy === "true") this.drawn = "";
    this.solver.abandon();
    this.activity.end();
  }

  show(call: Call, parameters: Parameter[]): void {
    const numbers = parameters.filter(({ value }) => !Number.isNaN(approximate(value)));
    const isSameFight = call.name === this.call?.name;
    [this.call, this.numbers, this.form.hidden] = [call, numbers, numbers.length < 2];
    this.pickers.forEach((picker, index) => {
      const chosen = isSameFight ? numbers.findIndex(({ name }) => name === picker.name.value) : -1;
      fill(picker.name, ...numbers.map(({ name }) => make("option", {}, name)));
      picker.name.selectedIndex = chosen < 0 ? index : chosen;
      if (chosen < 0) this.suggest(picker);
    });
    void this.draw();
  }

  private picker(label: string): Picker {
    const picker = {
      name: make("select", { ariaLabel: label }),
      range: make("input", { ariaLabel: `${label} range`, placeholder: "A..B:STEP", spellcheck: false }),
    };
    picker.name.onchange = (): void => {
      this.suggest(picker);
      void this.draw();
    };
    return picker;
  }

  private suggest({ name, range }: Picker): void {
    range.value = around(this.numbers[name.selectedIndex]?.value ?? "0");
  }

  private refuse(reason: string): void {
    this.abandon();
    [this.drawn, this.element.ariaBusy] = ["", "false"];
    fill(this.body, note(reason));
  }

  private async draw(): Promise<void> {
    const [across = "", up = ""] = this.pickers.map(({ name }) => name.value);
    if (!this.call || this.numbers.length < 2 || across === up) {
      return this.refuse("A heat map needs two different parameters that are numbers.");
    }
    const single = this.pickers.find(({ range }) => !/\.\.|,/.test(range.value));
    if (single)
      return this.refuse(`Give \`${single.name.value}\` a range such as \`20..30\`, \`0..1:0.1\` or \`1,5,9\`.`);
    const varied: Pairs = this.pickers.map(({ name, range }) => [name.value, range.value]);
    const parameters = this.call.request.parameters?.filter(([name]) => name !== across && name !== up);
    const request = { ...this.call.request, parameters, varied, estimate: true, time_limit: CELL_SECONDS };
    const call = { ...this.call, request };
    if (this.drawn === JSON.stringify(call)) return;
    this.abandon();
    [this.drawn, this.element.ariaBusy] = [JSON.stringify(call), "true"];
    this.activity.start();
    fill(this.body);
    let [grid, total, done] = [undefined as HeatGrid | undefined, 0, 0];
    const outcome = await this.solver.ask("sweep", call, (news) => {
      if ("axes" in news) {
        const [xs = [], ys = []] = news.axes;
        const pick = (x: string, y: string): void =>
          this.onPick([
            [across, x],
            [up, y],
          ]);
        [grid, total] = [
          new HeatGrid({ name: across, values: xs }, { name: up, values: ys }, news.measure, pick),
          xs.length * ys.length,
        ];
        fill(this.body, grid.element);
      } else if ("cell" in news) {
        grid?.set(news.index, news.cell, news.sampled);
        this.activity.tell(`${(done = news.index + 1)} of ${total} fights`);
      }
    });
    if (outcome.kind === "replaced") return;
    this.activity.end();
    this.element.ariaBusy = "false";
    if (outcome.kind === "errors")
      fill(
        this.body,
        make(
          "ul",
          { className: "errors" },
          ...outcome.errors.map((error) => make("li", {}, ...withCode(problemText(error)))),
        ),
      );
    else if (outcome.kind === "crashed" || outcome.kind === "unloaded") this.body.prepend(note(whyEnded(outcome.kind)));
    else if (done < total || !grid)
      this.body.prepend(
        note(`Stopped after ${done} of ${total} fights. The blank cells are not solved; Draw starts over.`),
      );
  }
}

/** About a dozen values, with this one among them if it is whole. */
function around(value: string): string {
  const number = whole(value);
  if (number === undefined) {
    const step = 10 ** Math.ceil(Math.log10(Math.abs(approximate(value)))) / 10;
    return `0..${(10 * step).toPrecision(1)}:${step.toPrecision(1)}`.replaceAll("e+", "e");
  }
  const size = number < 0n ? -number : number;
  const step = size < 15n ? 1n : (size + 5n) / 10n;
  const room = number < 0n ? STEPS : number === 0n ? 0n : (number - 1n) / step;
  const first = number - step * (room < STEPS / 2n ? room : STEPS / 2n);
  const last = first + STEPS * step;
  return `${first}..${last > 10n ** 18n ? 10n ** 18n : last}${step > 1n ? `:${step}` : ""}`;
}
