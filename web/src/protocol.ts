// What the page and the solver say to each other. Exact numbers are strings, because they pass 2^53.

export type Pairs = [name: string, value: string][];

export interface Call {
  name: string;
  rules: string;
  /** For advice: the plan so far. */
  after?: string;
  request: { parameters: Pairs; time_limit: number; memory_limit: number; seed?: number; varied?: Pairs };
}

export interface Problem {
  message: string;
  help?: string;
  file?: string;
  line?: number;
  /** Where it is in the rules, if it is there. */
  place?: [from: number, to: number];
}

export interface Example {
  name: string;
  summary: string;
  rules: string;
}

export interface Parameter {
  name: string;
  description: string;
  value: string;
}

export interface Worth {
  status: "solved" | "unwinnable" | "unbounded" | "stopped" | "error";
  value?: string;
  lower?: string;
  upper?: string;
}

export interface Course {
  columns: string[];
  rows: { turn: string; values: (string | boolean)[]; action: string | null }[];
  sampled: boolean;
}

export interface PolicyMap {
  axes: { name: string; low: number; step: number; size: number; count: number }[];
  actions: string[];
  /** The last axis varies fastest. */
  panels: { heading: string; cells: (number | null)[] }[];
  notes: string[];
}

export interface Outlook {
  win: string;
  loss: string;
  mean_turns?: string;
  samples?: string;
  lengths: { turns: string; win: string; loss: string }[];
}

export interface Answer extends Worth {
  sentence: string;
  plan?: string;
  shortPlan?: string;
  engine: string;
  explanation: string[];
  rules_of_thumb?: { lines: string[] };
  thumbCost?: string;
  outlook?: Outlook;
  warnings: Problem[];
  course?: Course;
  policy?: PolicyMap;
}

export interface Move extends Worth {
  action: string;
  best: boolean;
  gives_up?: string;
}

export interface Advice {
  ending: "won" | "lost" | "unfinished" | "illegal" | "stopped";
  sentence: string;
  turns: string;
  state: Pairs;
  measure: string;
  moves: Move[];
}

export interface Replies {
  gallery: Example[];
  parameters: { parameters: Parameter[] };
  solve: Answer;
  advise: Advice;
  sweep: object;
}

export interface Progress {
  states: number;
  best: string | null;
  bound: string | null;
}

export type News = Progress | { axes: [string[], string[]]; measure: string } | { index: number; cell: Worth };

export interface ToWorker {
  module: WebAssembly.Module;
  question: keyof Replies;
  call?: Call;
  /** The page revokes this address to ask for a stop. */
  lifeline: string;
}

export type FromWorker = { news: News } | { reply: object } | { crash: string };
