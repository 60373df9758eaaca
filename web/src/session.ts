// Which fight is open, in step with the browser's storage, its history and the other tabs.

import * as drafts from "./drafts";
import { stored, type Fight } from "./fight";
import { announce } from "./notice";
import type { Example } from "./protocol";
import { Workbench } from "./workbench";

const FIRST_EXAMPLE = "knight";

/** What a change of fight does to the browser's history. */
type Step = "pushState" | "replaceState";

export class Session {
  key = "";
  private readonly workbench = new Workbench(() => this.keep());
  /** What this tab last saw stored under the key. */
  private seen?: string;
  private hasAskedToPersist = false;

  /** `onList` is called when the list of fights, or the choice among them, has changed. */
  constructor(
    private readonly examples: Example[],
    private readonly onList: () => void,
  ) {
    addEventListener("storage", () => this.follow());
    addEventListener("popstate", () => {
      const key = keyInHistory();
      if (key && key !== this.key) this.choose(key, "replaceState");
    });
  }

  get fight(): Fight {
    return this.workbench.fight;
  }

  /** Opens what this tab had before a reload, or else what any tab had last. */
  resume(): void {
    const key = [keyInHistory(), drafts.lastKey()].find((it) => it && this.find(it));
    this.choose(key ?? drafts.exampleKey(FIRST_EXAMPLE), "replaceState");
  }

  choose(key: string, step: Step = "pushState"): void {
    const fight = this.find(key);
    if (fight) return this.open(key, fight, step);
    announce("That draft has been deleted.");
    this.record("replaceState");
  }

  /** Opens a fight from a file or a link, as a new draft unless just the same is already here. */
  receive(fight: Fight, step: Step = "pushState"): void {
    const keys = [drafts.exampleKey(fight.name), ...drafts.all().map(({ key }) => key)];
    const isSame = (other?: Fight): boolean => other !== undefined && stored(other) === stored(fight);
    this.open(keys.find((key) => isSame(this.find(key))) ?? drafts.newKey(), fight, step);
  }

  create(fight: Fight): void {
    this.open(drafts.newKey(), fight, "pushState");
  }

  rename(name: string): void {
    this.workbench.change({ name });
    this.onList();
  }

  discard(): void {
    drafts.discard(this.key);
    this.choose(drafts.exampleKey(FIRST_EXAMPLE), "replaceState");
  }

  record(step: Step): void {
    history[step]({ key: this.key }, "", location.pathname + location.search);
    drafts.markLast(this.key);
    this.onList();
  }

  private open(key: string, fight: Fight, step: Step): void {
    announce();
    this.workbench.open(fight);
    // A bundled fight has one key, whichever it was stored under.
    this.key = drafts.isDraft(key) ? key : drafts.exampleKey(fight.name);
    this.write();
    this.record(step);
  }

  /** A bundled fight has today's rules, with the settings that it was given here. */
  private find(key: string): Fight | undefined {
    const kept = drafts.read(key);
    if (drafts.isDraft(key)) return kept;
    const example = this.examples.find(({ name }) => name === kept?.name || drafts.exampleKey(name) === key);
    return example && { parameters: new Map(), ...kept, name: example.name, rules: example.rules };
  }

  private keep(): void {
    const { name, rules } = this.fight;
    const isBundled = this.examples.some(
      (it) => drafts.exampleKey(it.name) === this.key && it.name === name && it.rules === rules,
    );
    const kept = drafts.read(this.key);
    const isOvertaken = drafts.isDraft(this.key) && kept !== undefined && stored(kept) !== this.seen;
    const isNew = isOvertaken || !(isBundled || drafts.isDraft(this.key));
    if (isNew) this.key = drafts.newKey();
    if (isOvertaken) announce("Another tab changed this fight too, so your version is now a draft of its own.");
    this.write();
    if (isNew || !kept) this.record("replaceState");
  }

  private write(): void {
    this.seen = stored(this.fight);
    if (!drafts.keep({ key: this.key, fight: this.fight })) {
      announce("This browser cannot keep your draft. Save it as a file, or share it as a link.");
    } else if (drafts.isDraft(this.key) && !this.hasAskedToPersist) {
      this.hasAskedToPersist = true;
      void drafts.persist().then((isGranted) => document.body.classList.toggle("fleeting", !isGranted));
    }
  }

  /** Takes over what another tab has done to this draft. A bundled fight is left, so that two tabs can compare it. */
  private follow(): void {
    const kept = drafts.isDraft(this.key) && drafts.read(this.key);
    if (kept && stored(kept) !== this.seen) {
      this.seen = stored(kept);
      this.workbench.open(kept);
    } else if (!kept && drafts.isDraft(this.key)) {
      announce("This draft was deleted in another tab. Change it to keep it.");
    }
    this.onList();
  }
}

function keyInHistory(): string | undefined {
  return (history.state as { key?: string } | null)?.key;
}
