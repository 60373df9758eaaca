// A control for each parameter. Values stay text, so they are exact at any size.

import { fill, make, note } from "./dom";
import { whole } from "./numbers";
import type { Parameter, Problem } from "./protocol";

type Field = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

export class ParameterPanel {
  private shape = "";
  private controls = new Map<string, { field: Field; reset: HTMLButtonElement; isRestored: boolean }>();

  /** `onChange` gets no value when a parameter goes back to its default. */
  constructor(
    private readonly element: HTMLElement,
    private readonly onChange: (name: string, value?: string) => void,
  ) {}

  /** Keeps the controls, and so the focus, while the parameters are the same. */
  show(parameters: Parameter[], given: Map<string, string>): void {
    const shape = JSON.stringify(parameters.map((it) => [it.name, it.description, it.choices, kindOf(it.value)]));
    if (shape !== this.shape) {
      [this.shape, this.controls] = [shape, new Map()];
      const rows = parameters.map((parameter, index) => this.row(parameter, `parameter-${index}`));
      fill(this.element, ...rows, !rows.length && note("A line such as `param attack = 5` adds a control here."));
    }
    for (const { name, value } of parameters) {
      const control = this.controls.get(name);
      if (!control) continue;
      const [field, shown] = [control.field, given.get(name) ?? value];
      field.setAttribute("placeholder", value);
      if (field instanceof HTMLInputElement) field.checked = shown === "true";
      if (field !== document.activeElement || control.isRestored) field.value = shown;
      // For a browser that does not fit it to its text.
      if (field instanceof HTMLTextAreaElement) field.rows = field.value.split("\n").length;
      [control.isRestored, field.title, control.reset.disabled] = [false, field.value, !given.has(name)];
    }
  }

  mark(errors: Problem[]): void {
    for (const [name, { field }] of this.controls) {
      field.ariaInvalid = String(errors.some((error) => error.file === `<parameter ${name}>`));
    }
  }

  private row(parameter: Parameter, id: string): HTMLElement {
    const { name, description, value } = parameter;
    const field = Object.assign(fieldFor(parameter), { id, spellcheck: false, autocomplete: "off" });
    const changed = (): void => {
      control.isRestored = false;
      const isBox = field instanceof HTMLInputElement && field.type === "checkbox";
      this.onChange(name, isBox ? String(field.checked) : field.value.trim() || undefined);
    };
    const step = (by: bigint): void => {
      const number = whole(field.value || (field.getAttribute("placeholder") ?? ""));
      if (number === undefined) return;
      field.value = String(number + by);
      changed();
    };
    field.oninput = changed;
    field.onkeydown = (event): void => {
      if (field.type !== "text" || (event.key !== "ArrowUp" && event.key !== "ArrowDown")) return;
      event.preventDefault();
      step((event.key === "ArrowUp" ? 1n : -1n) * (event.shiftKey ? 10n : 1n));
    };
    // The arrow keys do the same, so these two are left out of the tab order.
    const stepper = (sign: string, verb: string, by: bigint): HTMLElement | false =>
      whole(value) !== undefined &&
      make("button", { ariaLabel: `${verb} ${name}`, tabIndex: -1, onclick: () => step(by) }, sign);
    const restore = (): void => {
      field.value = "";
      // The button is about to go.
      field.focus();
      control.isRestored = true;
      this.onChange(name);
    };
    const reset = make(
      "button",
      { className: "reset", ariaLabel: `Reset ${name}`, title: "Back to the default", onclick: restore },
      "↺",
    );
    const control = { field, reset, isRestored: false };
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
      { className: `parameter ${kindOf(value)}` },
      label,
      make("div", {}, stepper("−", "Lower", -1n), field, stepper("+", "Raise", 1n), reset),
    );
  }
}

function fieldFor({ value, choices }: Parameter): Field {
  if (choices) return make("select", {}, ...choices.map((name) => make("option", {}, name)));
  const kind = kindOf(value);
  if (kind === "list" || kind === "records") return make("textarea");
  return make("input", { type: kind === "truth" ? "checkbox" : "text" });
}

function kindOf(value: string): "truth" | "records" | "list" | "single" {
  if (value === "true" || value === "false") return "truth";
  return value.includes("{") ? "records" : value.startsWith("[") ? "list" : "single";
}
