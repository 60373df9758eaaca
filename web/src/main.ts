// Which fight is open: the gallery, drafts, files and links.

import { byId, fill, make, type Child } from "./dom";
import * as drafts from "./drafts";
import { stored, type Fight } from "./fight";
import { opened, save } from "./files";
import { linked, linkTo } from "./link";
import type { Example } from "./protocol";
import { Solver } from "./solver";
import { Workbench } from "./workbench";

const FIRST_EXAMPLE = "knight";

const gallery = byId("gallery", HTMLSelectElement);
const file = byId("file", HTMLInputElement);
const button = (id: string): HTMLButtonElement => byId(id, HTMLButtonElement);
const workbench = new Workbench(keep);
let examples: Example[] = [];
let key = drafts.EXAMPLE;

function announce(...message: Child[]): void {
  fill(byId("notice", HTMLElement), ...message);
}

function isExample({ name, rules }: Fight): boolean {
  return examples.some((example) => example.name === name && example.rules === rules);
}

function keep(fight: Fight): void {
  const isNew = key === drafts.EXAMPLE && !isExample(fight);
  if (isNew) key = drafts.newKey();
  if (!drafts.keep({ key, fight }))
    announce("This browser cannot keep your draft. Save it as a file, or share it as a link.");
  if (isNew) listFights();
}

function open(fight: Fight, knownKey?: string): void {
  key = knownKey ?? drafts.all().find((draft) => stored(draft.fight) === stored(fight))?.key ?? drafts.EXAMPLE;
  announce();
  workbench.open(fight);
  keep(workbench.fight);
  listFights();
}

function openExample(name: string): void {
  const example = examples.find((it) => it.name === name);
  if (example) open({ name, rules: example.rules, parameters: new Map() }, drafts.EXAMPLE);
}

function listFights(): void {
  const when = (it: string): string =>
    drafts.createdAt(it).toLocaleString([], { dateStyle: "short", timeStyle: "short" });
  const own = drafts
    .all()
    .map((it) => make("option", { value: it.key }, `${it.fight.name.slice(0, 40)}, ${when(it.key)}`));
  const bundled = examples.map(({ name, summary }) => make("option", { value: name }, `${name}: ${summary}`));
  fill(
    gallery,
    own.length > 0 && make("optgroup", { label: "Your drafts" }, ...own),
    make("optgroup", { label: "Gallery" }, ...bundled),
  );
  gallery.value = key === drafts.EXAMPLE ? workbench.fight.name : key;
  button("discard").hidden = key === drafts.EXAMPLE;
}

async function openLink(): Promise<void> {
  const hash = location.hash;
  // Otherwise a reload would bring back the link's fight in place of the draft.
  if (hash) history.replaceState(null, "", location.pathname + location.search);
  const fight = await linked(hash).catch((error: Error) => announce(`The link cannot be opened: ${error.message}.`));
  if (fight) open(fight);
}

async function share(): Promise<void> {
  const link = make("input", { readOnly: true, ariaLabel: "Link", value: await linkTo(workbench.fight) });
  const isCopied = await navigator.clipboard?.writeText(link.value).then(
    () => true,
    () => false,
  );
  announce(
    isCopied ? "Copied. The link holds the rules and the parameters." : "This link holds the rules and the parameters.",
    link,
  );
  link.select();
}

gallery.onchange = (): void => {
  const draft = drafts.all().find((it) => it.key === gallery.value);
  if (draft) open(draft.fight, draft.key);
  else openExample(gallery.value);
};
file.onchange = async (): Promise<void> => {
  const chosen = file.files?.[0];
  const fight =
    chosen &&
    (await opened(chosen).catch((error: Error) => announce(`${chosen.name} cannot be opened: ${error.message}.`)));
  file.value = "";
  if (fight) open(fight);
};
button("open").onclick = (): void => file.click();
button("save").onclick = (): void => {
  save(workbench.fight);
  announce(
    workbench.fight.parameters.size > 0 &&
      "The file has the rules with their defaults. A link holds your parameters too.",
  );
};
button("share").onclick = share;
button("discard").onclick = (): void => {
  if (!confirm("Delete this draft?")) return;
  drafts.discard(key);
  openExample(FIRST_EXAMPLE);
};

const outcome = await new Solver().ask("gallery");
if (outcome.kind === "reply") {
  examples = outcome.reply;
  const last = drafts.last();
  if (last) open(last.fight, last.key);
  else openExample(FIRST_EXAMPLE);
  addEventListener("hashchange", openLink);
  await openLink();
} else {
  announce("The solver could not be loaded. Try a reload; the browser needs WebAssembly.");
}
