// The page as the tests drive it.

import { execFileSync } from "node:child_process";
import { test as base, expect, type Page } from "@playwright/test";

export { expect };

/** A plan is soon found for it, and the proof takes long. */
export const HUGE_WIZARD = { boss_health: "5000", health: "5000", start_mana: "50000" };

export const TROLL =
  "param hit = 3 # 피해\nvar troll = 20\naction jab { troll -= hit }\nwin troll <= 0\nminimize turns\n";

/** A high blow that gets past the guard wins, and a low one wins half the time. */
export const PENNIES = `simultaneous
var is_hit = false
action high { is_hit = not chose(guard_high) }
action low { is_hit = not chose(guard_low) and chance(0.5) }
enemy action guard_high { }
enemy action guard_low { }
win is_hit
maximize chance within 1 turn
`;

/** A link of version 1. It must open for ever, so it never changes. */
export const LINK_1 =
  "#fight=eJwtjMEKwjAQBX9leecIVfESzJc0PUQJdCXZymZbwdJ_F2qvM8OsWLI2ngT-7CCpZniYTqXAQeeSGzzeSVOlkY0CXaMsSWlPKNCli5KexpPQKz1oPcQp7PkW5cNysHugLkpl4crfTDartChw_322rA2-7zGyweGGYdh-Ze41DQ";

/** Every test also fails on an uncaught error, or on a request outside the site's own folder. */
export const test = base.extend({
  page: async ({ page, baseURL }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(String(error)));
    page.context().on("request", (request) => {
      const address = request.url();
      if (!address.startsWith(String(baseURL)) && !/^(blob|data):/.test(address)) faults.push(address);
    });
    await page.goto("./");
    await expect(parameter(page, "attack")).toBeVisible();
    await use(page);
    expect(faults).toEqual([]);
  },
});

export const headline = (page: Page) => page.locator("#answer .headline");
export const rules = (page: Page) => page.getByRole("textbox", { name: "Rules" });
export const parameter = (page: Page, name: string) => page.getByRole("textbox", { name: new RegExp(`^${name}( |$)`) });

export async function settled(page: Page, panel = "answer") {
  await expect(page.locator(`#${panel}`)).toHaveAttribute("aria-busy", "false");
}

export async function choose(page: Page, name: string, values: Record<string, string> = {}) {
  await page.getByRole("combobox", { name: "Fight", exact: true }).selectOption(name);
  for (const [it, value] of Object.entries(values)) await parameter(page, it).fill(value);
}

export async function write(page: Page, text: string) {
  await rules(page).focus();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

export function commandLine(...words: string[]) {
  const program = process.env.DUELIST ?? "../target/debug/duelist";
  return execFileSync(program, words, { encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 26 });
}
