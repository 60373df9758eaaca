// Made from crates/duelist-json by `UPDATE_TYPES=1 cargo test -p duelist-json`. Do not edit.

export type Advice = { ending: "won" | "lost" | "unfinished" | "illegal" | "stopped", sentence: string, turns: string, state: Array<[string, string]>, measure: string, moves: Array<Move>, 
/**
 * What has changed since the last move was picked.
 */
happened: Array<Change>, };

export type Answer = { plan?: string, engine: string, reason?: string, explanation?: Array<string>, best?: Answer, rules_of_thumb?: RulesOfThumb, enemy_rules_of_thumb?: RulesOfThumb, mixes?: Mixes, hint?: string, outlook?: Outlook, reports?: Record<string, Report>, status: "solved" | "unwinnable" | "unbounded" | "stopped" | "error", value?: string, lower?: string, upper?: string, values?: Array<string>, estimate?: Estimate, };

export type Bar = { value: string, chance: string, chance_and_won: string, };

export type Bins = { name: string, low: number, step: number, size: number, count: number, };

export type Call = { name: string, rules: string, 
/**
 * For advice: the plan so far.
 */
after?: string, request: Partial<Request>, };

export type Change = { 
/**
 * The assignment as the rules have it.
 */
cause: string, variable: string, from: string, to: string, };

export type Course = { columns: Array<string>, rows: Array<Row>, sampled: boolean, };

export type Estimate = { value: string, standard_error: string, fights: string, };

export type Example = { name: string, summary: string, rules: string, };

export type Length = { turns: string, win: string, draw: string, loss: string, };

export type Mixes = { player: Record<string, string>, enemy: Record<string, string>, };

export type Move = { action: string, best: boolean, gives_up?: string, plan?: string, status: "solved" | "unwinnable" | "unbounded" | "stopped" | "error", value?: string, lower?: string, upper?: string, values?: Array<string>, estimate?: Estimate, };

export type News = Progress | { axes: Array<Array<string>>, measure: string, } | { index: number, cell: Worth, };

export type Outline = { parameters: Array<Parameter>, 
/**
 * What keeps it from being solved.
 */
problems: Array<Problem>, };

export type Outlook = { win: string, draw: string, loss: string, endless: string, mean_turns?: string, samples?: string, lengths: Array<Length>, };

export type Panel = { heading: string, 
/**
 * The last axis varies fastest.
 */
cells: Array<number | null>, };

export type Parameter = { name: string, description: string, value: string, };

export type PolicyMap = { axes: Array<Bins>, actions: Array<string>, panels: Array<Panel>, notes: Array<string>, };

export type Problem = { 
/**
 * Where it is in the rules, in UTF-16 units, if it is there.
 */
place?: [number, number], message: string, file?: string, line?: number, column?: number, help?: string, };

export type Progress = { states: number, best?: string, bound?: string, };

export type Report = { mean?: string, mean_if_won?: string, distribution: Array<Bar>, };

export type Request = { 
/**
 * Names, with values as the language writes them.
 */
parameters: Array<[string, string]>, state: Array<[string, string]>, goal: string | null, strategy: string | null, enemy: string | null, reports: Array<[string, string]>, at_choice: boolean, estimate: boolean, fights: number | null, engine: string | null, luck: string | null, exact: boolean, precision: number | null, brief: boolean, seed: number | null, threads: number | null, 
/**
 * In seconds, and 0 for none.
 */
time_limit: number | null, memory_limit: number | null, varied: Array<[string, Values]>, cases: Array<Array<[string, string]>>, 
/**
 * The strategies of a sweep or a simulation.
 */
beside: Array<string>, };

export type Row = { turn: string, values: (string | boolean)[], action?: string, };

export type RulesOfThumb = { lines: Array<string>, exact: boolean, given_up: string, };

export type Solution = { sentence: string, shortPlan?: string, thumbCost?: string, warnings: Array<Problem>, course?: Course, policy?: PolicyMap, plan?: string, engine: string, reason?: string, explanation?: Array<string>, best?: Answer, rules_of_thumb?: RulesOfThumb, enemy_rules_of_thumb?: RulesOfThumb, mixes?: Mixes, hint?: string, outlook?: Outlook, reports?: Record<string, Report>, status: "solved" | "unwinnable" | "unbounded" | "stopped" | "error", value?: string, lower?: string, upper?: string, values?: Array<string>, estimate?: Estimate, };

export type Values = string | Array<string>;

export type Worth = { status: "solved" | "unwinnable" | "unbounded" | "stopped" | "error", value?: string, lower?: string, upper?: string, values?: Array<string>, estimate?: Estimate, };
