// A control for each parameter. Values stay text, so they are exact at any size.

import { fill, make, note } from "./dom";
import { whole } from "./numbers";
import type { Parameter, Problem } from "./protocol";

export class ParameterPanel {
  private shape = "";
  private controls = new Map<string, { input: HTMLInputElement; reset: HTMLButtonElement; isRestored: boolean }>();

  /** `onChange` gets no value when a parameter goes back to its default. */
  constructor(
    private readonly element: HTMLElement,
    private readonly onChange: (name: string, value?: string) => void,
  ) {}

  /** Keeps the controls, and so the focus, while the parameters are the same. */
  show(parameters: Parameter[], given: Map<string, string>): void {
    const shape = JSON.stringify(parameters.map((it) => [it.name, it.description, isTruth(it.value)]));
    if (shape !== this.shape) {
      [this.shape, this.controls] = [shape, new Map()];
      const rows = parameters.map((parameter, index) => this.row(parameter, `parameter-${index}`));
      fill(this.element, ...rows, !rows.length && note("A line such as `param attack = 5` adds a control here."));
    }
    for (const { name, value } of parameters) {
      const control = this.controls.get(name);
      if (!control) continue;
      control.input.placeholder = value;
      control.input.checked = (given.get(name) ?? value) === "true";
      if (control.input !== document.activeElement || control.isRestored)
        control.input.value = given.get(name) ?? value;
      control.isRestored = false;
      control.input.title = control.input.value;
      control.reset.disabled = !given.has(name);
    }
  }

  mark(errors: Problem[]): void {
    for (const [name, { input }] of this.controls) {
      input.ariaInvalid = String(errors.some((error) => error.file === `<parameter ${name}>`));
    }
  }

  private row({ name, description, value }: Parameter, id: string): HTMLElement {
    const input = make("input", {
      id,
      type: isTruth(value) ? "checkbox" : "text",
      spellcheck: false,
      autocomplete: "off",
    });
    const changed = (): void => {
      control.isRestored = false;
      this.onChange(name, isTruth(value) ? String(input.checked) : input.value.trim() || undefined);
    };
    const step = (by: bigint): void => {
      const number = whole(input.value || input.placeholder);
      if (number === undefined) return;
      input.value = String(number + by);
      changed();
    };
    input.oninput = changed;
    input.onkeydown = (event): void => {
      if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
      event.preventDefault();
      step((event.key === "ArrowUp" ? 1n : -1n) * (event.shiftKey ? 10n : 1n));
    };
    // The arrow keys do the same, so these two are left out of the tab order.
    const stepper = (sign: string, verb: string, by: bigint): HTMLElement | false =>
      whole(value) !== undefined &&
      make("button", { ariaLabel: `${verb} ${name}`, tabIndex: -1, onclick: () => step(by) }, sign);
    const restore = (): void => {
      input.value = "";
      // The button is about to go.
      input.focus();
      control.isRestored = true;
      this.onChange(name);
    };
    const reset = make(
      "button",
      { className: "reset", ariaLabel: `Reset ${name}`, title: "Back to the default", onclick: restore },
      "↺",
    );
    const control = { input, reset, isRestored: false };
    this.controls.set(name, control);
    const label = make(
      "label",
      { htmlFor: id },
      make("code", {}, name),
      " ",
      make("span", { className: "note" }, description),
    );
    return make(
      "div",
      { className: "parameter" },
      label,
      make("div", {}, stepper("−", "Lower", -1n), input, stepper("+", "Raise", 1n), reset),
    );
  }
}

function isTruth(value: string): boolean {
  return value === "true" || value === "false";
}
