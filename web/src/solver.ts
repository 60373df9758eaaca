// The page's side of a worker: asks, stops, and replaces a worker that is stuck or broken.

import address from "../wasm/duelist_wasm_bg.wasm?url";
import type { Call, FromWorker, News, Problem, Replies, ToWorker } from "./protocol";

/** How long a stopped solver has to hand in its best result. */
const GRACE_MS = 2000;
/** WebAssembly never gives memory back, so a worker that has worked this long is replaced. */
const HEAVY_MS = 1500;

/** Why a call gave no reply. */
export type Ending = "stopped" | "crashed" | "unloaded";

export type Outcome<Reply> =
  { kind: "reply"; reply: Reply } | { kind: "errors"; errors: Problem[] } | { kind: Ending } | { kind: "replaced" };

let compiled: Promise<WebAssembly.Module> | undefined;

export function compile(): Promise<WebAssembly.Module> {
  // Not streamed, since that needs a media type that some hosts do not send.
  compiled ??= fetch(address).then(async (response) => WebAssembly.compile(await response.arrayBuffer()));
  return compiled;
}

export class Solver {
  private worker?: Worker;
  private running?: { lifeline: string; end: (kind: Ending | "replaced") => void };

  /** Ends any earlier call of this solver. */
  ask<Question extends keyof Replies>(
    question: Question,
    call?: Call,
    onNews?: (news: News) => void,
  ): Promise<Outcome<Replies[Question]>> {
    this.abandon();
    const worker = (this.worker ??= new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }));
    const [lifeline, start] = [URL.createObjectURL(new Blob(["."])), performance.now()];
    return new Promise((resolve) => {
      const settle = (outcome: Outcome<Replies[Question]>, isSpent: boolean): void => {
        if (this.running?.lifeline !== lifeline) return;
        URL.revokeObjectURL(lifeline);
        this.running = undefined;
        if (isSpent) {
          worker.terminate();
          this.worker = undefined;
        }
        resolve(outcome);
      };
      const fail = (): void => settle({ kind: "unloaded" }, true);
      this.running = { lifeline, end: (kind) => settle({ kind }, true) };
      // The worker catches the solver's own faults, so this is its script failing to load.
      worker.onerror = fail;
      worker.onmessage = ({ data }: MessageEvent<FromWorker>): void => {
        if (this.running?.lifeline !== lifeline) return;
        if ("news" in data) return onNews?.(data.news);
        if ("crash" in data) return settle({ kind: "crashed" }, true);
        const keepsPolicy = "byPolicy" in data.reply && data.reply.byPolicy;
        const isHeavy = performance.now() - start > HEAVY_MS && !keepsPolicy;
        if ("errors" in data.reply) settle({ kind: "errors", errors: data.reply.errors as Problem[] }, isHeavy);
        else settle({ kind: "reply", reply: data.reply as Replies[Question] }, isHeavy);
      };
      compile().then((module) => worker.postMessage({ module, question, call, lifeline } satisfies ToWorker), fail);
    });
  }

  /** Asks for the best result so far. */
  stop(): void {
    const running = this.running;
    if (!running) return;
    URL.revokeObjectURL(running.lifeline);
    setTimeout(() => running.end("stopped"), GRACE_MS);
  }

  abandon(): void {
    this.running?.end("replaced");
  }

  /** Gives up what the worker has kept, too. */
  release(): void {
    this.abandon();
    this.worker?.terminate();
    this.worker = undefined;
  }
}
