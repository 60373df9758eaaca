// Completion and hover help.

import { expect, rules, test, write } from "./page";
import type { Page } from "@playwright/test";

const HEAD =
  '# 용 😀\nimport "d20"\nvar hero = {health: 9, armor: 2}   # the one you play\nrule hurt(amount) { hero.health -= amount }\n';

const offers = (page: Page) => page.locator(".cm-completionLabel");

async function hover(page: Page, word: string) {
  await page.mouse.move(0, 0);
  const { x, y } = await rules(page).evaluate((editor, word) => {
    const [walker, range] = [document.createTreeWalker(editor, NodeFilter.SHOW_TEXT), new Range()];
    while (walker.nextNode()) {
      const at = walker.currentNode.textContent?.lastIndexOf(word) ?? -1;
      if (at < 0) continue;
      range.setStart(walker.currentNode, at + 1);
      range.setEnd(walker.currentNode, at + 2);
    }
    return range.getBoundingClientRect().toJSON();
  }, word);
  await page.mouse.move(x + 2, y + 6);
}

test("completion offers what can stand there, in rules that are not finished", async ({ page }) => {
  await write(page, HEAD);
  await page.keyboard.type("acti");
  await expect(offers(page)).toHaveText(["action"]);
  // A list that has just opened takes no keys.
  await page.waitForTimeout(200);
  await page.keyboard.press("Tab");
  await page.keyboard.type(" go { do ");
  await page.keyboard.press("Control+Space");
  await expect(offers(page)).toHaveText(["hurt"]);
  await page.keyboard.type("hurt(hero.");
  await expect(offers(page)).toHaveText(["armor", "health"]);
  await page.keyboard.type("armor + profi");
  await expect(offers(page)).toHaveText(["proficiency"]);
  await page.waitForTimeout(200);
  await page.keyboard.press("ArrowDown");
  await expect(page.locator(".cm-completionInfo")).toContainText("def proficiency(level)");
  await page.keyboard.press("Enter");
  await expect(rules(page)).toContainText("action go { do hurt(hero.armor + proficiency");
});

test("Enter ends the line, whatever is offered", async ({ page }) => {
  await write(page, HEAD);
  await page.keyboard.type("def die = d20");
  await expect(offers(page)).toHaveText(["d20_with"]);
  await page.keyboard.press("Enter");
  await expect
    .poll(async () => (await page.locator(".cm-line").allTextContents()).slice(-2))
    .toEqual(["def die = d20", ""]);
});

test("hovering tells a name's declaration and a word's meaning", async ({ page }) => {
  await write(
    page,
    `${HEAD}action go cooldown 2 { do hurt(half_on_save(clamp(1d6, 2, 5), 1, 9)) }\nwin hero.health < 1\nmaximize chance`,
  );
  for (const [word, help] of [
    ["hero", "var hero = {health: 9, armor: 2}the one you play"],
    ["health", "A field of hero"],
    ["cooldown", "cannot be used for so many turns"],
    ["clamp", "clamp(x, low, high)"],
    ["half_on_save", "def half_on_save(amount, bonus, difficulty)"],
  ]) {
    // The editor drops a hover if it is updated meanwhile, as it is when an answer comes.
    await expect(async () => {
      await hover(page, word);
      await expect(page.locator(".cm-tooltip-hover .help")).toContainText(help, { timeout: 2000 });
    }).toPass();
  }
});
