import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["dist", "wasm", "test-results", "src/generated.ts"] },
  js.configs.recommended,
  typescript.configs.strict,
  {
    rules: {
      // Text from a fight or a link must never become markup.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
);
