// Prints the site's download size, and its solving time beside the native build's. Run `web/test` first.

import { execFileSync } from "node:child_process";
import console from "node:console";
import { readdirSync, readFileSync } from "node:fs";
import { performance } from "node:perf_hooks";
import process from "node:process";
import { deflateSync, gzipSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { preview } from "vite";

const ROUNDS = 3;
const ROWS = [
  ["knight", {}],
  ["dragon", { Hd: "1e9", Ad: "1", Hk: "1e9", Ak: "4e8", B: "1", D: "1" }],
  ["wizard", { health: "400", boss_health: "464", bleed: "1" }],
  ["potions", { H: "200", K: "330", P: "3" }],
];

process.chdir(import.meta.dirname);
const files = ["index.html", ...readdirSync("dist/assets").map((name) => `assets/${name}`)];
const size = (pack) =>
  (files.reduce((sum, name) => sum + pack(readFileSync(`dist/${name}`)).length, 0) / 1e6).toFixed(2);
console.log(`Download: ${size((bytes) => bytes)} MB, or ${size(gzipSync)} MB with gzip\n`);

const server = await preview({ logLevel: "silent", preview: { host: "127.0.0.1" } });
const executablePath =
  process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
console.log("| Fight | Native, ms | Browser, ms | Ratio |\n| --- | --- | --- | --- |");
for (const [name, values] of ROWS) {
  const [path, parameters] = [`../crates/duelist/fights/${name}.fight`, Object.entries(values)];
  const words = parameters.map((pair) => pair.join("="));
  // Under its file's name, a contest fight goes to the general engines on both sides.
  const stored = JSON.stringify({ version: 1, name: `${name}.fight`, rules: readFileSync(path, "utf8"), parameters });
  const [native, inBrowser] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now();
    const { value } = JSON.parse(
      execFileSync("../target/release/duelist", ["solve", path, ...words, "--threads", "1", "--json"]),
    );
    native.push(performance.now() - start);
    const page = await browser.newPage();
    await page.goto(`${server.resolvedUrls.local[0]}#fight=${deflateSync(stored).toString("base64url")}`);
    await page.locator(`#answer .headline[data-value="${value}"]`).waitFor();
    inBrowser.push(1000 * parseFloat((await page.getByText("engine took").textContent()).split("took ")[1]));
    await page.close();
  }
  const [ours, theirs] = [Math.min(...native), Math.min(...inBrowser)];
  console.log(
    `| \`${[name, ...words].join(" ")}\` | ${ours.toFixed(0)} | ${theirs.toFixed(0)} | ${(theirs / ours).toFixed(1)} |`,
  );
}
await browser.close();
await server.close();
