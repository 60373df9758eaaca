import { execFileSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const port = process.env.PORT ?? "4179";
const path = "/some/sub/path/";
const browsers = "command -v chromium || command -v chromium-browser || command -v google-chrome";

export default defineConfig({
  testDir: "tests",
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 60_000 },
  use: {
    baseURL: `http://127.0.0.1:${port}${path}`,
    viewport: { width: 1360, height: 900 },
    launchOptions: {
      executablePath: process.env.CHROMIUM ?? execFileSync("sh", ["-c", browsers], { encoding: "utf8" }).trim(),
    },
  },
  webServer: {
    command: `npx vite preview --host 127.0.0.1 --port ${port} --strictPort --base ${path}`,
    url: `http://127.0.0.1:${port}${path}`,
  },
});
