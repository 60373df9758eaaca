// No work is lost among tabs, in the history or to a passing error.

import { choose, expect, headline, LINK_1, parameter, rules, settled, test, TROLL, write } from "./page";

const KICK = "action kick { troll -= 10 }\n";

test("two tabs on one draft keep both changes", async ({ page, context }) => {
  await write(page, TROLL);
  const other = await context.newPage();
  await other.goto("./");
  await expect(parameter(other, "hit")).toHaveValue("3");
  await write(page, TROLL + KICK);
  await expect(rules(other)).toContainText("kick");
  await other.getByRole("button", { name: "Raise hit" }).click();
  await expect(parameter(page, "hit")).toHaveValue("4");
  await page.reload();
  await expect(rules(page)).toContainText("kick");
  await expect(parameter(page, "hit")).toHaveValue("4");
});

test("a tab that missed a change keeps its own as another draft", async ({ page }) => {
  await write(page, TROLL);
  const key = await page.locator("#gallery").inputValue();
  // A tab hears nothing of its own writes.
  await page.evaluate(
    (key) => localStorage.setItem(key, String(localStorage.getItem(key)).replace("jab", "punch")),
    key,
  );
  await parameter(page, "hit").fill("5");
  await expect(page.locator("#notice")).toContainText("a draft of its own");
  await choose(page, key);
  await expect(rules(page)).toContainText("punch");
});

test("Back and Forward move among fights, which keep their parameters", async ({ page }) => {
  await choose(page, "dragon", { Hd: "50", Ad: "5" });
  await page.goto(`./${LINK_1}`);
  await expect(page.locator("#name")).toHaveText("troll");
  await page.goBack();
  await expect(parameter(page, "Hd")).toHaveValue("50");
  await page.goForward();
  await expect(parameter(page, "hit")).toHaveValue("5");
  await choose(page, "knight", { attack: "40" });
  await choose(page, "dragon");
  await expect(parameter(page, "Ad")).toHaveValue("5");
  await page.goBack();
  await expect(parameter(page, "attack")).toHaveValue("40");
});

test("the one bundled fight that version 1 kept opens with its parameters", async ({ page }) => {
  await page.evaluate(() => {
    localStorage.setItem("duelist.example", '{"version":1,"name":"dragon","rules":"","parameters":[["Hd","50"]]}');
    localStorage.setItem("duelist.last", "duelist.example");
    history.replaceState(null, "");
  });
  await page.reload();
  await expect(parameter(page, "Hd")).toHaveValue("50");
});

test("choosing a deleted draft deletes no other", async ({ page }) => {
  await write(page, TROLL);
  const gone = await page.locator("#gallery").inputValue();
  await page.getByRole("button", { name: "New" }).click();
  const kept = await page.locator("#gallery").inputValue();
  await page.evaluate((key) => localStorage.removeItem(key), gone);
  await choose(page, gone);
  await expect(page.locator("#notice")).toContainText("has been deleted");
  await expect(page.locator("#gallery")).toHaveValue(kept);
  await expect(page.locator(`option[value="${gone}"]`)).toHaveCount(0);
});

test("the browser is asked to keep drafts, and a refusal is told", async ({ page }) => {
  await expect(page.locator("#fleeting")).toBeHidden();
  await page.evaluate(() => (navigator.storage.persist = async () => false));
  await write(page, TROLL);
  await expect(page.locator("#fleeting")).toBeVisible();
});

test("a passing error keeps the map's axes and the game, and a comment changes neither", async ({ page }) => {
  const text = `param a = 1\nparam b = 1\n${TROLL.replace("= 20", "= 20 + a + b")}`;
  const breakAndMend = async () => {
    await write(page, `${text}action {`);
    await expect(page.locator("#stale")).toBeVisible();
    await write(page, `${text}\n# a thought ${Math.random()}\n`);
    await expect(page.locator("#stale")).toBeHidden();
    await settled(page);
  };
  await write(page, text);
  await expect(parameter(page, "b")).toBeVisible();
  await page.getByRole("tab", { name: "Heat map" }).click();
  await page.getByLabel("Up", { exact: true }).selectOption("hit");
  await page.getByLabel("Up range").fill("2..4");
  await breakAndMend();
  await expect(page.getByLabel("Up", { exact: true })).toHaveValue("hit");
  await expect(page.getByLabel("Up range")).toHaveValue("2..4");
  await page.getByRole("tab", { name: "Play it" }).click();
  await page.locator(".moves button").click();
  await expect(page.locator("#play")).toContainText("Turn 2.");
  await breakAndMend();
  await expect(page.locator("#play")).toContainText("Turn 2.");
});

test("a new fight is solved, renamed and shared with its goal", async ({ page }) => {
  await page.getByRole("button", { name: "New" }).click();
  await expect(page.locator(".plan")).toContainText("potion");
  page.once("dialog", (dialog) => dialog.accept("ogre"));
  await page.getByRole("button", { name: "Rename" }).click();
  await expect(page.locator("#gallery option:checked")).toContainText("ogre, ");
  await page.getByRole("textbox", { name: "Goal" }).fill("maximize sword");
  await page.getByRole("button", { name: "Share" }).click();
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
  await parameter(page, "sword").fill("9");
  await expect(page.getByRole("textbox", { name: "Link" })).toHaveCount(0);
  await page.goto(link);
  await expect(parameter(page, "sword")).toHaveValue("8");
  await expect(page.getByRole("textbox", { name: "Goal" })).toHaveValue("maximize sword");
  await expect(headline(page)).toContainText("sword");
});
