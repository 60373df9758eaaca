// What the page shows is current, whole and readable.

import {
  choose,
  commandLine,
  expect,
  headline,
  HUGE_WIZARD,
  parameter,
  rules,
  settled,
  test,
  TROLL,
  write,
} from "./page";
import type { Page } from "@playwright/test";

async function drawMap(page: Page, across: string, up: string) {
  await page.getByRole("tab", { name: "Heat map" }).click();
  await page.getByLabel("Across range").fill(across);
  await page.getByLabel("Up range").fill(up);
  await page.getByRole("button", { name: "Draw" }).click();
}

test("a mended error goes before the solve ends", async ({ page }) => {
  const text = commandLine("show", "potions").replace(/param (H|K) = \d+/g, "param $1 = 1e9");
  await write(page, `${text}action x { nothing = 1 }`);
  await expect(page.locator(".cm-lintRange-error")).toHaveText("nothing");
  await write(page, text);
  await expect(page.getByRole("button", { name: "Stop" })).toBeVisible();
  expect(await page.locator(".cm-lintRange-error").count()).toBe(0);
});

test("an edited `param` line outranks an old value, and a bad value hides no other", async ({ page }) => {
  const text = `param hard = false\nparam base = 1\nparam twice = 2 * base\n${TROLL}`;
  await write(page, text);
  await page.getByRole("checkbox").check();
  await parameter(page, "base").fill("5");
  await parameter(page, "hit").fill("lots");
  await expect(parameter(page, "hit")).toHaveAttribute("aria-invalid", "true");
  await expect(page.getByRole("checkbox")).toBeChecked();
  await expect(parameter(page, "twice")).toHaveValue("10");
  await write(page, text.replace("hit = 3", "hit = 10"));
  await expect(headline(page)).toHaveAttribute("data-value", "2");
  await expect(page.locator("#notice")).toContainText("hit = lots");
  await expect(parameter(page, "base")).toHaveValue("5");
  await page.getByRole("button", { name: "Reset base" }).click();
  await expect(parameter(page, "base")).toBeFocused();
  await expect(parameter(page, "base")).toHaveValue("1");
});

test("a heat map refuses what is no range, tells its ticks apart, and says that it stopped", async ({ page }) => {
  await choose(page, "dragon");
  await drawMap(page, "20-30", "1..2");
  await expect(page.locator("#map")).toContainText("Give Hd a range such as 20..30");
  await drawMap(page, "999999998..1e9", "1..2");
  await expect(page.locator(".heat .below")).toHaveText(["999,999,998", "999,999,999", "1,000,000,000"]);
  await write(
    page,
    "param a = 1\nparam b = 1\nvar x = 1\naction go { if chance(1 - a * b / 1e6) { x = 0 } }\nwin x == 0\nmaximize chance within 1 turns",
  );
  await expect(parameter(page, "b")).toBeVisible();
  await settled(page);
  await drawMap(page, "1..1", "1..1");
  await expect(page.locator(".heat button")).toHaveText("<1");
  await expect(page.locator("#map .legend")).toContainText("0.999999");
  await choose(page, "wizard", HUGE_WIZARD);
  await expect(page.locator("#answer")).toHaveAttribute("aria-busy", "true");
  await expect(page.locator("#map .activity")).toContainText("1 of");
  await page.locator("#map").getByRole("button", { name: "Stop" }).click();
  await expect(page.locator("#map")).toContainText(/Stopped after \d+ of \d+ fights/);
  await expect(page.getByRole("button", { name: "Draw" })).toBeFocused();
});

test("the page says that the solver is loading, and that it failed to", async ({ page }) => {
  const held = new Promise<() => Promise<void>>(
    (resolve) => void page.route("**/*.wasm", (route) => resolve(() => route.abort())),
  );
  await page.reload({ waitUntil: "commit" });
  await expect(page.locator("#notice")).toContainText("Loading the solver");
  await (
    await held
  )();
  await expect(page.locator("#notice")).toContainText("could not be loaded");
});

test("in Play it nothing moves, and each move tells what happened", async ({ page }) => {
  await choose(page, "rotation");
  await page.getByRole("tab", { name: "Play it" }).click();
  const [cards, undo] = [page.locator(".moves strong"), page.getByRole("button", { name: "Undo" })];
  await expect(cards).toContainText(["smash"]);
  const [names, place] = [await cards.allTextContents(), await undo.boundingBox()];
  await page.getByRole("button", { name: /^smash/ }).click();
  await expect(page.locator(".happened .change").first()).toHaveText(
    "boss_hp: 2,000 → 1,905 boss_hp -= floor(95 * bonus)",
  );
  expect([await cards.allTextContents(), await undo.boundingBox()]).toEqual([names, place]);
});

test("the plan's chart has every action, by its whole name", async ({ page }) => {
  await write(
    page,
    "var x = 0\naction a_very_long_name[i in 1..25] when x == i - 1 { x += 1 }\nwin x == 25\nminimize turns",
  );
  await expect(page.locator("#answer figure")).toContainText("a_very_long_name[25]");
});

test("a simple chance is a fraction, and a goal or a strategy is chosen", async ({ page }) => {
  await choose(page, "vampires");
  await expect(headline(page)).toContainText("(8/13)");
  await choose(page, "potions", { H: "20", K: "30" });
  await page.getByLabel("Play by").selectOption("masher");
  const { value } = JSON.parse(commandLine("solve", "potions", "H=20", "K=30", "--strategy", "masher", "--json"));
  await expect(headline(page)).toHaveAttribute("data-value", value);
  await page.getByRole("textbox", { name: "Goal" }).fill("maximize luck");
  await expect(page.locator("#answer .errors")).toContainText("in the goal: there is nothing called luck");
  await write(page, `${TROLL}maximize turns`);
  await expect(page.locator("#answer .errors")).toContainText("Line 6");
  await expect(page.locator("#results")).not.toContainText(/`|--goal/);
});

test("Stop keeps the plan and the focus, and the fight can be solved again", async ({ page }) => {
  await choose(page, "wizard", HUGE_WIZARD);
  await expect(page.locator("#answer .activity")).toContainText(/states, best [\d,]+/);
  await page.getByRole("button", { name: "Stop" }).click();
  await expect(headline(page)).toContainText(/Wins in .* it was interrupted/);
  await expect(page.locator(".plan")).toContainText("poison");
  await expect(headline(page)).toBeFocused();
  await page.getByRole("button", { name: "Solve again" }).click();
  await expect(page.getByRole("button", { name: "Stop" })).toBeVisible();
});

test("the solver itself hears Stop in a huge fight, and gives its bound", async ({ page }) => {
  await choose(page, "knight", { boss_health: "1e9", boss_attack: "5" });
  await expect(page.locator("#answer .activity")).toContainText("Solving, 8 s");
  await page.getByRole("button", { name: "Stop" }).click();
  await expect(headline(page)).toContainText(/\d{2},\d{3},\d{3}.* it was interrupted/);
});

test("the tutorial and the reference are in the page", async ({ page }) => {
  await page.getByRole("button", { name: "Reference" }).click();
  await expect(page.getByRole("dialog").getByRole("table").first()).toContainText("A constant that can be set");
  await page.getByRole("dialog").getByRole("button", { name: "cookbook" }).click();
  await expect(page.getByRole("dialog").getByRole("heading", { level: 1 })).toContainText(/cookbook/i);
  await page.getByRole("button", { name: "Close" }).click();
  await page.getByRole("button", { name: "Tutorial" }).click();
  await page.getByRole("button", { name: "Open in the editor" }).first().click();
  await expect(headline(page)).toHaveText("Wins in 4 turns.");
});

test("on a phone the editor stays put, and the map's values can be read", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 740 });
  const top = () => rules(page).evaluate((it) => (it.closest("#editor")?.getBoundingClientRect().top ?? NaN) + scrollY);
  await write(page, TROLL);
  await expect(page.locator("#glance")).toContainText("Wins in 7 turns");
  const before = await top();
  await write(page, "var");
  await expect(page.locator("#glance")).toContainText("error");
  expect(await top()).toBe(before);
  await choose(page, "dragon");
  await drawMap(page, "50..62", "4..5");
  await expect(page.locator(".heat button").first()).toHaveText("4");
  await expect(page.locator(".heat button").first()).toHaveCSS("font-size", "12px");
});
