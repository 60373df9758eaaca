// Play it: what happened, and an enemy who plays its best.

import { choose, expect, PENNIES, settled, test, write } from "./page";
import type { Page } from "@playwright/test";

const told = (page: Page) => page.locator(".happened li");
const move = (page: Page, name: string) => page.locator(".moves > *", { hasText: new RegExp(`^${name}`) });

async function begin(page: Page, text: string) {
  await write(page, text);
  await settled(page);
  await page.getByRole("tab", { name: "Play it" }).click();
  await settled(page, "play");
}

async function play(page: Page, name: string) {
  await move(page, name).click();
  await settled(page, "play");
}

test("a move tells its dice, its damage, and its charges and cooldown", async ({ page }) => {
  await begin(
    page,
    "var foe = 30\nstart { foe += 1d4 }\naction wait { foe -= 1 }\n" +
      "action smash charges 2 cooldown 2 { if chance(1) { foe -= 2d6 } }\nwin foe <= 0\nminimize turns",
  );
  await expect(told(page).first()).toHaveText(/^1d4 gives [1-4]$/);
  const before = Number(await page.locator(".state dd").textContent());
  await play(page, "smash");
  const dealt = before - Number(await page.locator(".state dd").textContent());
  const story = [
    "You play smash",
    "chance(1) gives true",
    `2d6 gives ${dealt}`,
    `foe: ${before} → ${before - dealt} foe -= 2d6`,
    "Turn 2 begins",
    "smash: 1 charge left",
    "smash: ready in 2 turns",
  ];
  await expect(told(page)).toHaveText(story);
  await expect(move(page, "smash")).toHaveText("smashnot usable now1 charge left, ready in 2 turns");
  await play(page, "wait");
  await expect(move(page, "smash")).toContainText("ready in 1 turn");
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(told(page)).toHaveText(story);
});

test("the enemy answers with its best, or as it is set to", async ({ page }) => {
  // Who takes the last stone wins.
  await begin(
    page,
    "var stones = 9\nvar is_mine = false\naction take[n in 1..3] when n <= stones { is_mine = true; stones -= n }\n" +
      "enemy action grab[n in 1..3] when n <= stones { is_mine = false; stones -= n }\nenemy strategy meek { grab[1] }\n" +
      "win stones == 0 and is_mine\nlose stones == 0 and not is_mine\nmaximize chance",
  );
  const actions = page.locator(".happened .action");
  await expect(page.locator(".moves .best strong")).toHaveText("take[1]");
  await play(page, "take\\[2");
  await expect(actions).toHaveText(["You play take[2]", "The enemy plays grab[3]"]);
  await play(page, "take\\[2");
  await expect(actions).toHaveText(["You play take[2]", "The enemy plays grab[2]"]);
  await expect(page.locator("#play .headline")).toContainText("Loses in turn 2");
  await page.getByRole("button", { name: "Undo" }).click();
  await play(page, "take\\[3");
  await expect(actions).toHaveText(["You play take[3]", "The enemy plays grab[1]"]);
  await page.getByLabel("Enemy").selectOption("meek");
  await expect(page.locator("#play .headline")).toContainText("Turn 1.");
  await play(page, "take\\[2");
  await expect(page.locator(".state")).toContainText("stones6");
});

test("a hidden pick is drawn from the enemy's best mix, before the player's", async ({ page }) => {
  await begin(page, PENNIES);
  await expect(page.locator("#play .headline")).toContainText("the enemy picks at the same time");
  await expect(move(page, "low")).toContainText("best 66.67% of the time");
  await expect(page.locator("#play td")).toHaveText(["0", "1", "0.5", "0"]);
  for (const [luck, pick] of [
    [0.65, "guard_high"],
    [0.68, "guard_low"],
  ] as const) {
    await page.evaluate((luck) => (Math.random = () => luck), luck);
    await page.getByRole("button", { name: "Start over" }).click();
    await settled(page, "play");
    await page.evaluate((luck) => (Math.random = () => 1.33 - luck), luck);
    for (const own of ["high", "low"]) {
      await play(page, own);
      await expect(page.locator(".happened .action")).toHaveText(`You play ${own}, and the enemy plays ${pick}`);
      await page.getByRole("button", { name: "Undo" }).click();
    }
  }
});

test("free actions of both sides come before picks that are made at once", async ({ page }) => {
  await begin(
    page,
    "simultaneous\nvar foe = 6\nvar power = 1\nfree action focus charges 1 { power += 1 }\naction hit { foe -= power }\n" +
      "enemy free action mend charges 1 { foe += 4 }\nenemy action idle { }\nenemy action stare { }\nwin foe <= 0\nminimize turns",
  );
  await play(page, "focus");
  while (await page.locator(".moves .best").count()) {
    await page.locator(".moves .best").first().click();
    await settled(page, "play");
  }
  await expect(page.locator("#play .headline")).toHaveText(/^Wins in [35] turns/);
});

test("an enemy who stalls for ever hands the page back", async ({ page }) => {
  await begin(
    page,
    "var foe = 2\naction hit { foe -= 1 }\nenemy free action dither { }\nenemy action rest { }\nwin foe <= 0\nmaximize chance",
  );
  await play(page, "hit");
  await expect(page.locator("#play .headline")).toContainText("The enemy is still moving");
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(move(page, "hit")).toBeVisible();
});

test("a large game is played by its policy", async ({ page }) => {
  await choose(page, "pig", { target: "40" });
  await settled(page);
  await page.getByRole("tab", { name: "Play it" }).click();
  await expect(page.locator(".moves .best strong")).toHaveText("throw");
  await play(page, "hold");
  await expect(page.locator(".happened .action").nth(1)).toHaveText("The enemy plays rival_throws");
  await expect(page.locator(".happened")).not.toContainText("not proved");
});
