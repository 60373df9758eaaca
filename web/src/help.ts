// Completion and hover help in the editor. The solver's front end says what a word can be.

import {
  acceptCompletion,
  autocompletion,
  moveCompletionSelection,
  selectedCompletion,
  type CompletionSource,
} from "@codemirror/autocomplete";
import type { EditorState } from "@codemirror/state";
import { hoverTooltip, keymap, type Command } from "@codemirror/view";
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
  return { from, options };
};

const hover = hoverTooltip(async ({ state }, offset) => {
  const { from, to } = wordAround(state, offset);
  const word = from < to && (await wordsAt(state, from)).find(({ name }) => name === state.sliceDoc(from, to));
  return word ? { pos: from, end: to, above: true, create: () => ({ dom: card(word) }) } : null;
});

const takeFirst: Command = (view) =>
  (selectedCompletion(view.state) !== null || moveCompletionSelection(true)(view)) && acceptCompletion(view);

export const help = [
  // With nothing selected at first, Enter after `d20` ends the line and does not make it `d20_with`.
  autocompletion({ override: [complete], icons: false, selectOnOpen: false }),
  keymap.of([{ key: "Tab", run: takeFirst }]),
  hover,
];
