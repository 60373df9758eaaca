import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses let the site stand at any path.
  base: "./",
  worker: { format: "es" },
  build: { target: "es2023", chunkSizeWarningLimit: 800, license: { fileName: "licenses.md" } },
});
