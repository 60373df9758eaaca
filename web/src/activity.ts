// The line that shows a running job, with its stop button.

import { make } from "./dom";
import type { Progress } from "./protocol";
import type { Ending } from "./solver";

/** A job that is quicker than this shows nothing. */
const QUIET_MS = 250;

export class Activity {
  readonly element: HTMLElement;
  private readonly text = make("span");
  private readonly button = make("button", {}, "Stop");
  private detail = "";
  private timer?: ReturnType<typeof setInterval>;

  /** `heir` takes the focus when the button goes. */
  constructor(
    stop: () => void,
    private readonly heir: () => HTMLElement | null,
  ) {
    this.element = make(
      "div",
      { className: "activity", hidden: true },
      make("progress", { ariaLabel: "Solving" }),
      this.text,
      this.button,
    );
    this.button.onclick = (): void => {
      // A disabled button would drop the focus.
      this.button.ariaDisabled = "true";
      stop();
    };
  }

  start(): void {
    this.end();
    const start = performance.now();
    this.timer = setInterval(() => {
      this.text.textContent = `Solving, ${((performance.now() - start) / 1000).toFixed(0)} s${this.detail && ": "}${this.detail}`;
      this.element.hidden = false;
    }, QUIET_MS);
  }

  tell(detail: string): void {
    this.detail = detail;
  }

  end(): void {
    clearInterval(this.timer);
    if (document.activeElement === this.button) this.heir()?.focus();
    [this.element.hidden, this.button.ariaDisabled, this.detail] = [true, "false", ""];
  }
}

export function progressText({ states, best, bound }: Progress): string {
  return [`${states.toLocaleString("en-US")} states`, best && `best ${best}`, bound && `bound ${bound}`]
    .filter(Boolean)
    .join(", ");
}

export function whyEnded(kind: Ending): string {
  return {
    stopped: "Stopped before a proof.",
    crashed: "The solver broke off, most likely for want of memory. A lower memory limit lets it stop in time.",
    unloaded: "The solver could not be loaded. Check the connection and reload; the browser needs WebAssembly.",
  }[kind];
}
