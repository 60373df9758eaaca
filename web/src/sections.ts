// What an answer has under its headline.

import { courseChart } from "./charts/course";
import { lengthChart, reportChart } from "./charts/outlook";
import { policyChart } from "./charts/policy";
import { fill, make, note, section, table, withCode, type Child } from "./dom";
import { percent, readable } from "./numbers";
import type { Mixes, RulesOfThumb, Solution } from "./protocol";

export function sections(answer: Solution): Child[] {
  const { plan, shortPlan, course, policy, outlook, mixes, hasWinLine, reports = {}, explanation = [] } = answer;
  const text = make("pre", { className: "plan", tabIndex: 0 }, shortPlan ?? plan);
  const expand = make("button", { className: "link" }, "Show the whole plan");
  expand.onclick = (): void => {
    fill(text, plan);
    expand.remove();
  };
  const sampled = outlook?.samples && estimateMark(`from ${readable(outlook.samples)} sampled fights`);
  const report = ([name, it]: [string, (typeof reports)[string]]): Child =>
    section(`Report: ${name}`, sampled, ...reportChart(name, it, answer.conditions.includes(name), hasWinLine));
  const why = explanation.map((sentence) => make("li", {}, ...withCode(sentence)));
  return [
    answer.estimate && estimateMark("The figure with ± is sampled, not proved. That is one standard error."),
    answer.comparison && note(answer.comparison),
    answer.hint && note(answer.hint),
    plan && section("Plan", text, shortPlan && expand),
    mixes && section("The first picks", ...mixTables(mixes)),
    thumb("Rules of thumb", "Play", answer.rules_of_thumb, answer.thumbCost),
    thumb("The enemy's rules of thumb", "It plays", answer.enemy_rules_of_thumb, answer.enemyThumbCost),
    ...Object.entries(reports).map(report),
    course && section("The fight, turn by turn", ...courseChart(course)),
    policy && section("The best action in each state", ...policyChart(policy)),
    outlook && !plan && section("How long it lasts", sampled, ...lengthChart(outlook, hasWinLine)),
    why.length > 0 && section("Why", make("ul", { className: "why" }, ...why)),
  ];
}

function estimateMark(words: string): HTMLElement {
  return make("p", { className: "note estimate" }, make("strong", {}, "Estimate"), " ", words);
}

function thumb(title: string, verb: string, rules?: RulesOfThumb, cost?: string): Child {
  const lines = rules && make("ol", { className: "thumb" }, ...rules.lines.map((line) => make("li", {}, line)));
  return lines && section(title, lines, note(`${verb} the first that applies (${cost}).`));
}

function mixTables({ player, enemy }: Mixes): Child[] {
  const side = (who: string, mix: Record<string, string>): HTMLElement =>
    table(
      [who, "How often"],
      Object.entries(mix).map(([name, chance]) => [name, percent(chance)]),
    );
  return [
    make("div", { className: "mixes" }, side("You", player), side("The enemy", enemy)),
    note("Both sides pick at once. Each draws its pick with these chances, so that the other cannot foresee it."),
  ];
}
