// What the page and its worker say to each other. The shapes that the solver reads and writes are generated.

import type { Advice, Call, Example, News, Outline, Solution } from "./generated";

export type * from "./generated";

export type Pairs = [name: string, value: string][];

export interface Replies {
  gallery: Example[];
  outline: Outline;
  solve: Solution;
  advise: Advice;
  sweep: object;
}

export interface ToWorker {
  module: WebAssembly.Module;
  question: keyof Replies;
  call?: Call;
  /** The page revokes this address to ask for a stop. */
  lifeline: string;
}

export type FromWorker = { news: News } | { reply: object } | { crash: string };
