// Highlighting for the fight language. It only colours words: the solver is the judge of what they mean.

import { StreamLanguage } from "@codemirror/language";

const words = (text: string): Set<string> => new Set(text.split(" "));

const DECLARING = words("param var timer enum def rule action strategy let");
const KEYWORDS = words(
  "import start before after free when charges recharge cooldown priority simultaneous win lose minimize maximize within if then else for in break do together and or not",
);
const BUILT_IN = words(
  "turns true false min max sum len fill abs clamp floor ceil round chance roll pick dice weighted count any all sort isqrt highest lowest explode binomial chose",
);

export const fightLanguage = StreamLanguage.define<{ isDeclaring: boolean }>({
  languageData: { commentTokens: { line: "#" } },
  startState: () => ({ isDeclaring: false }),
  token(stream, state) {
    if (stream.eatSpace()) return null;
    const isDeclared = state.isDeclaring;
    state.isDeclaring = false;
    if (stream.match(/^#.*/)) return "comment";
    if (stream.match(/^"[^"]*"/)) return "string";
    if (stream.match(/^[\d_]*d\d+(r\d+|!(?!=))?(k[hl]\d+)?(?!\p{ID_Continue})/u)) return "number";
    if (stream.match(/^\d[\d_]*(\.\d[\d_]*)?(e[+-]?\d+)?/i)) return "number";
    // These words are names too, except at the start of a declaration.
    const startsLine = stream.pos === stream.indentation();
    if (startsLine && stream.match(/^(enemy|draw|report)(?=\s+[\p{ID_Continue}(])/u)) return "keyword";
    if (stream.match(/^at any ending(?!\p{ID_Continue})/u)) return "keyword";
    if (!stream.match(/^[\p{ID_Start}_]\p{ID_Continue}*/u)) {
      stream.next();
      return null;
    }
    const word = stream.current();
    if (isDeclared) return "variableName.definition";
    state.isDeclaring = DECLARING.has(word);
    if (state.isDeclaring || KEYWORDS.has(word)) return "keyword";
    return BUILT_IN.has(word) ? "atom" : null;
  },
});
