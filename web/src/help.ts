// Completion and hover help in the editor. The solver's front end says what a word can be.

import { acceptCompletion, autocompletion, type CompletionSource } from "@codemirror/autocomplete";
import type { EditorState } from "@codemirror/state";
import { hoverTooltip, keymap } from "@codemirror/view";
import init, { words } from "../wasm/duelist_wasm";
import { make, note } from "./dom";
import type { Word } from "./protocol";
import { compile } from "./solver";

const NAME = /^[\p{ID_Start}_]\p{ID_Continue}*$/u;

/** Reading the rules is quick, so it needs no worker. */
async function wordsAt(state: EditorState, offset: number): Promise<Word[]> {
  await init({ module_or_path: compile() });
  return JSON.parse(words(state.doc.toString(), offset)) as Word[];
}

/** It is empty between two signs. */
function wordAround(state: EditorState, offset: number): { from: number; to: number } {
  return state.wordAt(offset) ?? { from: offset, to: offset };
}

function card({ kind, form, help }: Word): HTMLElement {
  const isPart = kind === "field" || kind === "value";
  const head = isPart ? note(`A ${kind} of \`${form}\``) : make("pre", {}, form);
  return make("div", { className: "help" }, head, help && note(help));
}

const complete: CompletionSource = async ({ state, pos, explicit }) => {
  const { from } = wordAround(state, pos);
  const followsDot = /[^\d.]\.$/.test(state.sliceDoc(Math.max(0, from - 2), from));
  if (from === pos ? !explicit && !followsDot : !NAME.test(state.sliceDoc(from, pos))) return null;
  const options = (await wordsAt(state, from)).map((word) => ({
    label: word.name,
    detail: word.kind,
    info: () => card(word),
    boost: word.kind === "keyword" || word.kind === "function" ? 0 : 1,
  }));
  // A word that is already whole must leave Enter to end its line.
  const isWhole = !explicit && options.some(({ label }) => label === state.sliceDoc(from, pos));
  return isWhole ? null : { from, options };
};

const hover = hoverTooltip(async ({ state }, offset) => {
  const { from, to } = wordAround(state, offset);
  const word = from < to && (await wordsAt(state, from)).find(({ name }) => name === state.sliceDoc(from, to));
  return word ? { pos: from, end: to, above: true, create: () => ({ dom: card(word) }) } : null;
});

export const help = [
  autocompletion({ override: [complete], icons: false }),
  keymap.of([{ key: "Tab", run: acceptCompletion }]),
  hover,
];
