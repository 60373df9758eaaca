// The moves of one choice, and what each is worth.

import { make, note, section, table, type Child } from "../dom";
import { counted, describe, figureOf, percent, readable } from "../numbers";
import type { Advice, Counter, Move, Payoffs, Worth } from "../protocol";

/** An action keeps its place, whatever it is worth and whether or not it is usable. */
export function moveCards(advice: Advice, earlier: Advice[], onPick: (move: Move) => void): Child[] {
  const byName = new Intl.Collator("en", { numeric: true }).compare;
  const seen = new Set([...earlier, advice].flatMap(({ moves }) => moves.map((it) => it.action).sort(byName)));
  const limits = (action: string): string =>
    advice.counters.flatMap((it) => (it.action === action && counterText(it)) || []).join(", ");
  const small = (text: string, className = "note"): Child => text && make("span", { className }, text);
  const isLeftOut = (move: Move): boolean => advice.byPolicy && move.status === "stopped";
  const card = (action: string): HTMLElement => {
    const name = make("strong", {}, ...action.split(/(?=\[)/).flatMap((part) => [make("wbr"), part]));
    const move = advice.moves.find((it) => it.action === action);
    if (!move) return make("div", {}, name, small("not usable now"), small(limits(action)));
    const later = (move.values ?? []).map((value, rank) => describe({ status: "solved", value }, advice.goals[rank]));
    return make(
      "button",
      { className: move.best ? "best" : "", onclick: () => onPick(move) },
      name,
      !isLeftOut(move) && make("span", {}, [describe(move, advice.goals[0]), ...later.slice(1)].join(", then ")),
      small(cost(move, advice), "note cost"),
      small(limits(action)),
    );
  };
  const cards = [...seen].map(card);
  const others = advice.counters.filter((it) => !seen.has(it.action) && counterText(it));
  return [
    make("div", { className: "moves", role: "group", ariaLabel: "Moves" }, ...cards),
    note(
      advice.moves.some(isLeftOut)
        ? "The best play is proved. In a game this large, a move shows its own value only if that is quick to find."
        : advice.payoffs
          ? "Each move shows its worth against the enemy's best answer to it. The best play may mix several."
          : "Each move shows how the whole fight ends if you play best after it.",
    ),
    others.length > 0 &&
      note(`Other actions: ${others.map((it) => `\`${it.action}\` ${counterText(it)}`).join("; ")}.`),
  ];
}

/** Empty if there is nothing to wait for. */
export function counterText({ kind, value }: Counter): string {
  if (kind === "charges") return `${counted(value, "charge")} left`;
  if (value === "0") return "";
  return `${kind === "cooldown" ? "ready" : "all charges back"} in ${counted(value, "turn")}`;
}

export function cost(move: Move, { moves, goals, payoffs }: Advice): string {
  const share = move.best && payoffs?.mixes?.player[move.action];
  if (share && Number(share) < 1) return `best ${percent(share)} of the time`;
  if (move.best) return "best";
  if (!moves.some((other) => other.best)) return "";
  if (payoffs) return "not in the best mix";
  if (move.status === "unwinnable") return "gives up the win";
  if (move.gives_up === undefined) return "";
  if (move.gives_up === "0") return goals.length > 1 ? "worse in a later goal" : "";
  return `gives up ${goals[0] === "turns" ? counted(move.gives_up, "turn") : readable(move.gives_up)}`;
}

export function payoffTable({ rows, columns, worths, mixes }: Payoffs, [goal]: string[]): Child {
  const heading = (name: string, mix?: Record<string, string>): string =>
    mix ? `${name}\n${percent(Object.hasOwn(mix, name) ? (mix[name] ?? 0) : 0)}` : name;
  const cell = (worth: Worth): string => (worth.status === "stopped" ? "?" : figureOf(worth));
  const head = ["", ...columns.map((name) => heading(name, mixes?.enemy))];
  const body = rows.map((name, row) => [heading(name, mixes?.player), ...(worths[row] ?? []).map(cell)]);
  return section(
    "Each pair of picks",
    table(head, body),
    note(
      `Your picks are the rows. A cell has the \`${goal}\` with the best play after it, or ? if that was not found in time. ` +
        (mixes ? "Under each name is its share of the best mix." : "The best mixes were not found in time."),
    ),
  );
}
