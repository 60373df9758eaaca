// Made from crates/duelist-json by `UPDATE_TYPES=1 cargo test -p duelist-json`. Do not edit.

export type Advice = { ending: "won" | "lost" | "drawn" | "unfinished" | "illegal" | "stopped", sentence: string, turns: string, state: Array<[string, string]>, counters: Array<Counter>, 
/**
 * What each goal measures, by rank.
 */
goals: Array<string>, 
/**
 * Whether the game is so large that the worker keeps its policy.
 */
byPolicy: boolean, 
/**
 * If it is the enemy who chooses here. There are then no moves.
 */
reply?: Reply, moves: Array<Move>, 
/**
 * Where both sides pick at once.
 */
payoffs?: Payoffs, happened: Array<Event>, };

export type Answer = { plan?: string, engine: string, reason?: string, explanation?: Array<string>, best?: Answer, rules_of_thumb?: RulesOfThumb, enemy_rules_of_thumb?: RulesOfThumb, mixes?: Mixes, hint?: string, outlook?: Outlook, reports?: Record<string, Report>, status: "solved" | "unwinnable" | "unbounded" | "stopped" | "error", value?: string, lower?: string, upper?: string, values?: Array<string>, estimate?: Estimate, };

export type Bar = { value: string, chance: string, chance_and_won: string, };

export type Bins = { name: string, low: number, step: number, size: number, count: number, 
/**
 * For an enum, what each value is called.
 */
labels: Array<string>, };

export type Call = { name: string, rules: string, 
/**
 * For advice: the plan so far.
 */
after?: string, 
/**
 * For advice: what happened is told from this action of the plan on, counted from 0, or else from the start.
 */
since?: number, 
/**
 * For advice: what the last advice on this fight said, if there was any.
 */
byPolicy?: boolean, request: Partial<Request>, };

export type Counter = { kind: "charges" | "cooldown" | "recharge", action: string, value: string, };

export type Course = { columns: Array<string>, rows: Array<Row>, sampled: boolean, };

export type Estimate = { value: string, standard_error: string, fights: string, };

export type Event = { "kind": "turn", number: string, } | { "kind": "action", name: string, } | { "kind": "draw", text: string, result: string, } | { "kind": "change", text: string, variable: string, from: string, to: string, } | { "kind": "more" };

export type Example = { name: string, summary: string, rules: string, };

export type Length = { turns: string, win: string, draw: string, loss: string, };

export type Mixes = { player: Record<string, string>, enemy: Record<string, string>, };

export type Move = { action: string, best: boolean, gives_up?: string, plan?: string, status: "solved" | "unwinnable" | "unbounded" | "stopped" | "error", value?: string, lower?: string, upper?: string, values?: Array<string>, estimate?: Estimate, };

export type News = Progress | { axes: Array<Array<string>>, measure: string, } | { index: number, cell: Worth, sampled: boolean, };

export type Outline = { parameters: Array<Parameter>, strategies: Array<string>, 
/**
 * The enemy's strategies, if it has actions.
 */
enemies?: Array<string>, 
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

export type Parameter = { name: string, description: string, value: string, 
/**
 * For a value of an enum, all the values.
 */
choices?: Array<string>, };

export type Payoffs = { rows: Array<string>, columns: Array<string>, worths: Array<Array<Worth>>, mixes?: Mixes, };

export type PolicyMap = { axes: Array<Bins>, actions: Array<string>, panels: Array<Panel>, notes: Array<string>, };

export type Problem = { 
/**
 * Where it is in the rules, in UTF-16 units, if it is there.
 */
place?: [number, number], message: string, file?: string, line?: number, column?: number, help?: string, };

export type Progress = { states: number, best?: string, bound?: string, };

export type Reply = { action: string, 
/**
 * Whether it is proved to be its best.
 */
best: boolean, };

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

export type Solution = { sentence: string, shortPlan?: string, comparison?: string, thumbCost?: string, enemyThumbCost?: string, 
/**
 * Without one, an ending is no win or loss.
 */
hasWinLine: boolean, 
/**
 * The reports that are conditions.
 */
conditions: Array<string>, warnings: Array<Problem>, course?: Course, policy?: PolicyMap, plan?: string, engine: string, reason?: string, explanation?: Array<string>, best?: Answer, rules_of_thumb?: RulesOfThumb, enemy_rules_of_thumb?: RulesOfThumb, mixes?: Mixes, hint?: string, outlook?: Outlook, reports?: Record<string, Report>, status: "solved" | "unwinnable" | "unbounded" | "stopped" | "error", value?: string, lower?: string, upper?: string, values?: Array<string>, estimate?: Estimate, };

export type Values = string | Array<string>;

export type Word = { name: string, kind: string, form: string, help: string, };

export type Worth = { status: "solved" | "unwinnable" | "unbounded" | "stopped" | "error", value?: string, lower?: string, upper?: string, values?: Array<string>, estimate?: Estimate, };
