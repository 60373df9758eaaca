// The rules' editor, with errors and warnings in place and in a list beneath.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics, type Diagnostic } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { fill, make, withCode } from "./dom";
import { help } from "./help";
import { fightLanguage } from "./language";
import type { Problem } from "./protocol";

export class Editor {
  private readonly view: EditorView;

  constructor(
    parent: HTMLElement,
    private readonly list: HTMLElement,
    private readonly onEdit: (rules: string) => void,
  ) {
    this.view = new EditorView({ parent });
  }

  /** Other text begins a new history. Returns the text with its line ends as the editor counts them. */
  load(rules: string): string {
    if (rules && rules === this.view.state.doc.toString()) return rules;
    const extensions = [
      lineNumbers(),
      lintGutter(),
      history(),
      bracketMatching(),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      fightLanguage,
      help,
      syntaxHighlighting(classHighlighter),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Rules" }),
      EditorView.updateListener.of((update) => update.docChanged && this.onEdit(update.state.doc.toString())),
    ];
    this.view.setState(EditorState.create({ doc: rules, extensions }));
    fill(this.list);
    return this.view.state.doc.toString();
  }

  /** Warnings stay until the solve brings new ones. */
  clearErrors(): void {
    if (this.list.querySelector(".error")) this.show([], "error");
  }

  show(problems: Problem[], severity: "error" | "warning"): void {
    const inside = (offset: number): number => Math.min(offset, this.view.state.doc.length);
    const marks = problems.flatMap((problem): Diagnostic[] =>
      problem.place
        ? [
            {
              from: inside(problem.place[0]),
              to: inside(problem.place[1]),
              severity,
              message: problemText(problem),
              renderMessage: () => make("span", {}, ...withCode(problemText(problem))),
            },
          ]
        : [],
    );
    this.view.dispatch(setDiagnostics(this.view.state, marks));
    const item = (problem: Problem): HTMLElement => {
      const go = (): void => {
        this.view.dispatch({ selection: { anchor: inside(problem.place?.[0] ?? 0) }, scrollIntoView: true });
        this.view.focus();
      };
      const link = problem.place && make("button", { className: "link", onclick: go }, `Line ${problem.line}`);
      return make("li", { className: severity }, link, ` ${severity}: `, ...withCode(problemText(problem)));
    };
    fill(this.list, ...problems.map(item));
  }
}

export function problemText(problem: Problem): string {
  // Advice about a flag is for the command line.
  const advice = problem.help && !problem.help.includes("`--") ? `\n${problem.help}` : "";
  return `${whereabouts(problem)}${problem.message}${advice}`;
}

/** For a problem that is not in the editor's text. */
function whereabouts({ file, line, place }: Problem): string {
  const parameter = /^<parameter (.*)>$/.exec(file ?? "")?.[1];
  if (parameter) return `in the value of ${parameter}: `;
  if (file === "<goal>") return "in the goal: ";
  return file && line && !place ? `in line ${line} of \`${file}\`: ` : "";
}
