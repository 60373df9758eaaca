// Loads the solver, and wires up the header: the gallery, files, links and the guide.

import { whyEnded } from "./activity";
import { byId, make } from "./dom";
import { isDraft } from "./drafts";
import { opened, save } from "./files";
import * as gallery from "./gallery";
import { showGuide } from "./guide";
import { linked, linkTo } from "./link";
import { announce } from "./notice";
import type { Example } from "./protocol";
import { Session } from "./session";
import { Solver } from "./solver";
import template from "./template.fight?raw";

const select = byId("gallery", HTMLSelectElement);
const file = byId("file", HTMLInputElement);
const button = (id: string): HTMLButtonElement => byId(id, HTMLButtonElement);

async function start(examples: Example[]): Promise<void> {
  const session: Session = new Session(examples, () => {
    gallery.list(select, examples, { key: session.key, fight: session.fight });
    button("discard").disabled = !isDraft(session.key);
  });
  const create = (name: string, rules: string): void => session.create({ name, rules, parameters: new Map() });
  select.onchange = (): void => session.choose(gallery.chosenKey(select));
  file.onchange = (): Promise<void> => openFile(session);
  button("new").onclick = (): void => create("my fight", template);
  button("open").onclick = (): void => file.click();
  button("save").onclick = (): void => {
    save(session.fight);
    const { parameters, goal, strategy, enemy } = session.fight;
    const hasSettings = Boolean(parameters.size || goal || strategy || enemy);
    announce(hasSettings && "The file has the rules with their defaults. A link holds your parameters too.");
  };
  button("share").onclick = (): Promise<void> => share(session);
  button("rename").onclick = (): void => {
    const name = prompt("Name of this fight", session.fight.name)?.trim();
    if (name) session.rename(name);
  };
  button("discard").onclick = (): void => {
    if (confirm(`Delete the draft "${session.fight.name}"?`)) session.discard();
  };
  for (const page of ["tutorial", "language"] as const) {
    button(page).onclick = (): Promise<void> => showGuide(page, (rules) => create("example", rules));
  }
  const hash = location.hash;
  document.body.classList.remove("loading");
  session.resume();
  addEventListener("hashchange", () => openLink(session, location.hash));
  await openLink(session, hash);
}

/** The link's entry in the history becomes its draft's, so that a reload does not undo later changes. */
async function openLink(session: Session, hash: string): Promise<void> {
  const fight = await linked(hash).catch((error: Error) => announce(`The link cannot be opened: ${error.message}.`));
  if (fight) session.receive(fight, "replaceState");
  else session.record("replaceState");
}

async function openFile(session: Session): Promise<void> {
  const chosen = file.files?.[0];
  const fight =
    chosen &&
    (await opened(chosen).catch((error: Error) => announce(`${chosen.name} cannot be opened: ${error.message}.`)));
  file.value = "";
  if (fight) session.receive(fight);
}

async function share(session: Session): Promise<void> {
  const link = make("input", { readOnly: true, ariaLabel: "Link", value: await linkTo(session.fight) });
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

announce(make("progress", { ariaLabel: "Loading" }), "Loading the solver…");
const outcome = await new Solver().ask("gallery");
if (outcome.kind === "reply") await start(outcome.reply);
else announce(whyEnded("unloaded"));
