// Enemies, reports, ranked goals, estimates and data, as the answer and the controls show them.

import { choose, commandLine, expect, headline, parameter, PENNIES, settled, test, write } from "./page";
import type { Page } from "@playwright/test";

const section = (page: Page, name: string) =>
  page.locator("#answer section").filter({ has: page.getByRole("heading", { name, exact: true }) });

test("the enemy is chosen, and kept in a link", async ({ page, browser }) => {
  const solved = (...flags: string[]) =>
    JSON.parse(commandLine("solve", "ambush", "ogre_health=20", "--json", ...flags));
  await expect(page.getByLabel("Enemy")).toBeHidden();
  await choose(page, "ambush", { ogre_health: "20" });
  const best = solved();
  await expect(headline(page)).toHaveAttribute("data-value", best.value);
  await expect(section(page, "The enemy's rules of thumb").locator("li")).toHaveText(best.enemy_rules_of_thumb.lines);
  await expect(page.getByLabel("Play by")).toBeHidden();
  for (const enemy of ["random", "front_first"]) {
    await page.getByLabel("Enemy").selectOption(enemy);
    await expect(headline(page)).toHaveAttribute("data-value", solved("--enemy", enemy).value);
  }
  await page.getByRole("button", { name: "Share" }).click();
  const other = await browser.newPage();
  await other.goto(await page.getByRole("textbox", { name: "Link" }).inputValue());
  await expect(other.getByLabel("Enemy")).toHaveValue("front_first");
  await other.close();
});

test("picks that are made at once have both mixes", async ({ page }) => {
  await write(page, PENNIES);
  await expect(section(page, "The first picks").getByRole("row")).toHaveText([
    "YouHow often",
    "low66.67%",
    "high33.33%",
    "The enemyHow often",
    "guard_high66.67%",
    "guard_low33.33%",
  ]);
});

test("reports have their means and histograms, with no goal too", async ({ page }) => {
  await write(
    page,
    "param n = 2\nparam sides = 6\nvar x = 0\nafter { x = dice(n, sides) }\ndraw x == 7\nwin x > 7\nlose x in 1..6\n" +
      "report total = x\nreport half = x / 2\nreport is_top = x == 12",
  );
  await expect(section(page, "Report: total")).toContainText("It is 7 on average, and 9.33333 in the wins.");
  await expect(section(page, "Report: is_top")).toContainText(
    "It holds 2.778% of the time, and in 6.667% of the wins.",
  );
  const bars = (name: string) =>
    section(page, `Report: ${name}`)
      .locator("rect")
      .evaluateAll((all) => all.map((it) => Number(it.getAttribute("height"))).filter((height) => height > 0.01));
  for (const name of ["total", "half"]) {
    await expect
      .poll(async () => (await bars(name)).map((height, _, all) => Math.round(height / all[0])))
      .toEqual([1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1]);
  }
  await expect(section(page, "How long it lasts").locator(".legend")).toContainText("drawn, 16.67%");
  await expect(page.locator(".estimate")).toHaveCount(0);
  await page.getByRole("tab", { name: "Heat map" }).click();
  await expect(page.getByRole("button", { name: "n = 3, sides = 4: total 7.5", exact: true })).toBeVisible();
});

test("ranked goals have each value, in the answer and on the moves", async ({ page }) => {
  await write(
    page,
    "var hp = 9\nvar foe = 4\naction rash { hp -= 3; foe -= 4 }\naction wary { hp -= 1; foe -= 4 }\nwin foe <= 0\nminimize turns",
  );
  await page.getByRole("textbox", { name: "Goal" }).fill("minimize turns then maximize hp");
  await expect(headline(page)).toContainText("the greatest hp is 8");
  await page.getByRole("tab", { name: "Play it" }).click();
  await expect(page.locator(".moves button")).toHaveText([
    "rash1 turn, then hp 6worse in a later goal",
    "wary1 turn, then hp 8best",
  ]);
});

test("what is not proved is an estimate, and says so", async ({ page }) => {
  await page.getByText("Limits").click();
  await page.getByLabel("Seconds").fill("10");
  await page.getByLabel("Memory, MiB").fill("16");
  await write(
    page,
    "param H = 5000\nparam K = 5000\nvar hp = H\nvar foe = K\nvar mate = K\naction swing { foe -= 1d999; mate -= 1d999 }\n" +
      "after { hp -= 1d999 }\nwin foe <= 0 and mate <= 0\nlose hp <= 0\nmaximize chance",
  );
  await expect(headline(page)).toContainText(
    /Stopped because .* about [\d.]+% of the time \(± [\d.]+%, estimated from/,
  );
  await expect(headline(page)).toHaveAttribute("data-status", "stopped");
  await expect(page.locator(".estimate").first()).toContainText("not proved");
  await expect(section(page, "How long it lasts").locator(".estimate")).toContainText("sampled fights");
  await expect(page.locator("#answer")).toContainText("Try a higher memory limit");
  await page.getByRole("tab", { name: "Play it" }).click();
  await expect(page.getByRole("button", { name: /^swing/ })).toContainText(/about [\d.]+ ± [\d.]+ \(estimate\)/);
  await page.getByRole("tab", { name: "Heat map" }).click();
  await page.getByLabel("Across range").fill("5000..5000");
  await page.getByLabel("Up range").fill("5000..5000");
  await page.getByRole("button", { name: "Draw" }).click();
  await expect(page.locator(".heat button")).toHaveText([/^≈/]);
  await expect(page.locator("#map .legend")).toContainText("an estimate, not proved");
});

test("enums, records and a bundled library have their controls and their names", async ({ page }) => {
  await write(
    page,
    'import "d20"\nenum Mood { calm, wary, wild }\nparam first = calm\nparam foes = [{hp: 14, pace: 0.5}, {hp: 2, pace: 1}]\n' +
      "var mood = first\nvar foe = {hp: foes[1].hp}\naction taunt when mood != wild { mood = [wary, wild, wild][mood] }\n" +
      "action hit when mood == wild { foe.hp -= modifier(lowest_critical) }\nwin foe.hp <= 0\nminimize turns",
  );
  await expect(headline(page)).toHaveAttribute("data-value", "5");
  await expect(page.locator("#answer figure")).toContainText(/calm.*wary.*wild.*foe\.hp/s);
  await page.getByRole("combobox", { name: "first" }).selectOption("wild");
  await expect(headline(page)).toHaveAttribute("data-value", "3");
  await expect(parameter(page, "foes")).toHaveValue("[{hp: 14, pace: 0.5},\n {hp: 2, pace: 1}]");
  await parameter(page, "foes").fill("[{hp: 20, pace: 0.5},\n {hp: 2, pace: 1}]");
  await expect(headline(page)).toHaveAttribute("data-value", "4");
  await parameter(page, "lowest_critical").fill("30");
  await expect(headline(page)).toHaveAttribute("data-value", "2");
  await page.getByRole("button", { name: "Reset first" }).click();
  await expect(page.getByRole("combobox", { name: "first" })).toHaveValue("calm");
  await write(page, 'import "d20"\nvar x = 1\naction go { x = modifier(true) }\nminimize x');
  await expect(page.locator("#answer .errors")).toContainText(/in line \d+ of d20: /);
  await write(page, 'import "mine.fight"\nminimize turns');
  await settled(page);
  await expect(page.locator(".cm-lintRange-error")).toHaveText('"mine.fight"');
});
