import { marked } from "marked";
import { defineConfig } from "vite";

const markdown = {
  name: "markdown",
  transform: (text, path) => (path.endsWith(".md") ? `export default ${JSON.stringify(marked.parse(text))};` : null),
};

export default defineConfig({
  // Relative addresses let the site stand at any path.
  base: "./",
  plugins: [markdown],
  worker: { format: "es" },
  build: { target: "es2023", chunkSizeWarningLimit: 800, license: { fileName: "licenses.md" } },
});
