// The list of fights: the user's drafts, and the bundled ones by what a visitor came for.

import { fill, make } from "./dom";
import * as drafts from "./drafts";
import type { Example } from "./protocol";

const GROUPS: Record<string, string[]> = {
  "From games": "party pokemon deck warrior dragonlord knockout smite cards risk rotation silksong".split(" "),
  "Against an enemy who chooses": ["ambush", "versus", "pig"],
  "To learn from": ["knight", "potions"],
};
const OTHERS = "Contest problems";

/** An option's value is a draft's key, or a bundled fight's name. */
export function list(select: HTMLSelectElement, examples: Example[], open: drafts.Draft): void {
  const kept = drafts.all();
  const isDeleted = drafts.isDraft(open.key) && !kept.some(({ key }) => key === open.key);
  const draft = ({ key, fight }: drafts.Draft): HTMLElement => {
    const when = drafts.createdAt(key).toLocaleString([], { dateStyle: "short", timeStyle: "short" });
    return make("option", { value: key }, `${fight.name.slice(0, 40)}, ${when}`);
  };
  const example = ({ name, summary }: Example): HTMLElement => make("option", { value: name }, `${name}: ${summary}`);
  const groupOf = ({ name }: Example): string => Object.keys(GROUPS).find((it) => GROUPS[it]?.includes(name)) ?? OTHERS;
  const group = (label: string, options: HTMLElement[]): HTMLElement | false =>
    options.length > 0 && make("optgroup", { label }, ...options);
  fill(
    select,
    group("Your drafts", (isDeleted ? [open, ...kept] : kept).map(draft)),
    ...[...Object.keys(GROUPS), OTHERS].map((it) =>
      group(it, examples.filter((one) => groupOf(one) === it).map(example)),
    ),
  );
  select.value = drafts.isDraft(open.key) ? open.key : open.fight.name;
}

export function chosenKey({ value }: HTMLSelectElement): string {
  return drafts.isDraft(value) ? value : drafts.exampleKey(value);
}
