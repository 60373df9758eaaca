// What has happened since the player's last choice.

import { make, section, type Child } from "../dom";
import { readable } from "../numbers";
import type { Advice, Counter, Event } from "../protocol";
import type { Played, Position } from "./game";
import { counterText } from "./moves";

export function happened({ advice, latest }: Position, before?: Advice): Child {
  const actions = latest.values();
  const item = (event: Event, index: number): Child => {
    if (event.kind !== "action") return make("li", { className: event.kind }, ...effect(event));
    // Two picks that were made at once share a line, since the effects of both follow.
    if (before?.payoffs && index === 1) return null;
    const other = (): Child[] => (before?.payoffs && index === 0 ? action(actions.next().value, ", and the") : []);
    return make("li", { className: "action" }, ...action(actions.next().value, "The"), ...other());
  };
  const isSpent = ({ kind, value }: Counter, index: number): boolean => {
    const [now, then] = [BigInt(value), BigInt(before?.counters[index]?.value ?? value)];
    return kind === "charges" ? now < then : now > then;
  };
  const spent = (it: Counter): HTMLElement => make("li", { className: "spent" }, `${it.action}: ${counterText(it)}`);
  const hasNews = advice.happened.some(({ kind }) => kind !== "turn");
  const items = [...advice.happened.map(item), ...advice.counters.filter(isSpent).map(spent)];
  return hasNews && section("What happened", make("ul", { className: "happened" }, ...items));
}

function action(played: Played | undefined, lead: string): Child[] {
  const doubt = played?.enemy === "unproved" && make("span", { className: "note" }, " (not proved to be its best)");
  return [played?.enemy ? `${lead} enemy plays ` : "You play ", make("code", {}, played?.name), doubt];
}

function effect(event: Exclude<Event, { kind: "action" }>): Child[] {
  switch (event.kind) {
    case "turn":
      return [`Turn ${readable(event.number)} begins`];
    case "draw":
      return [make("code", {}, event.text), ` gives ${readable(event.result)}`];
    case "change":
      return [
        `${event.variable}: ${readable(event.from)} → ${readable(event.to)} `,
        make("code", { className: "note" }, event.text),
      ];
    case "more":
      return ["The rest is left out."];
  }
}
