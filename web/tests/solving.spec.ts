import { choose, commandLine, expect, headline, HUGE_WIZARD, parameter, rules, settled, test, write } from "./page";

const ENDLESS = { H: "1e9", K: "1e9" };

test("it opens on a solved example, with a plan, a chart and the argument", async ({ page }) => {
  await expect(headline(page)).toHaveText("Wins in 16 turns. No plan is faster.");
  await expect(page.locator(".plan")).toContainText("flare");
  await expect(page.locator("#answer figure")).toContainText("boss_hp");
  await expect(page.locator(".why")).toContainText("replayed");
  await expect(page.locator(".tok-keyword").first()).toHaveText("param");
  await expect(page.locator("#parameters")).toContainText("the knight's attack power");
});

test("every fight of the gallery has the command line's answer", async ({ page }) => {
  const names = await page
    .locator("#gallery option")
    .evaluateAll((options) => options.map((it) => it.getAttribute("value") ?? ""));
  expect(names.length).toBeGreaterThan(15);
  test.setTimeout(names.length * 30_000);
  // The games take many seconds at their full size.
  const smaller: Record<string, Record<string, string>> = { pig: { target: "25" }, versus: { boosts: "0" } };
  for (const name of names) {
    await choose(page, name, smaller[name]);
    await settled(page);
    const words = Object.entries(smaller[name] ?? {}).map((pair) => pair.join("="));
    const { status, value = "" } = JSON.parse(commandLine("solve", name, ...words, "--json"));
    expect([
      name,
      await headline(page).getAttribute("data-status"),
      await headline(page).getAttribute("data-value"),
    ]).toEqual([name, status, value]);
  }
});

test("the dragon at 10^9 is solved, and again from its edited rules", async ({ page }) => {
  const values = { Hd: "1e9", Ad: "1", Hk: "1e9", Ak: "4e8", B: "1", D: "1" };
  const words = Object.entries(values).map((pair) => pair.join("="));
  await choose(page, "dragon", values);
  await expect(headline(page)).toHaveText(commandLine("solve", "dragon", ...words).split("\n")[0]);
  await write(page, commandLine("show", "dragon").replace("power += B", "power += 2 * B"));
  const doubled = words.map((word) => (word === "B=1" ? "B=2" : word));
  await expect(headline(page)).toHaveText(commandLine("solve", "dragon", ...doubled).split("\n")[0]);
  await expect(page.locator("#answer")).toContainText("The leap engine");
});

test("a parameter is exact to 10^18", async ({ page }) => {
  await choose(page, "silksong", { H: "1e18", A: "1", S: "0" });
  await parameter(page, "H").press("ArrowDown");
  await expect(headline(page)).toHaveAttribute("data-value", "999999999999999999");
  await parameter(page, "H").fill("lots");
  await expect(parameter(page, "H")).toHaveAttribute("aria-invalid", "true");
  await page.getByRole("button", { name: "Reset H" }).click();
  await expect(headline(page)).toHaveAttribute("data-value", "10");
});

test("errors and warnings are shown in place", async ({ page }) => {
  const text = "# 용 😀\nvar 체력 = 9\naction hit { 체력 -= dammage }\nwin 체력 <= 0\nminimize turns";
  await write(page, text);
  await expect(page.locator(".cm-lintRange-error")).toHaveText("dammage");
  await page.getByRole("button", { name: "Line 3" }).click();
  await expect(rules(page)).toBeFocused();
  await write(page, `param spare = 1\n${text.replace("dammage", "4")}`);
  await expect(headline(page)).toHaveText("Wins in 3 turns.");
  await expect(page.locator(".cm-lintRange-warning")).toHaveText("spare");
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);
});

test("a change replaces a run that would never end", async ({ page }) => {
  await choose(page, "potions", ENDLESS);
  await expect(page.getByRole("button", { name: "Stop" })).toBeVisible();
  await parameter(page, "H").fill("100");
  await parameter(page, "K").fill("150");
  await expect(headline(page)).toContainText("96.3679%");
  await expect(page.getByRole("img", { name: "The best action in each state" }).locator("svg")).toHaveCount(3);
  await expect(page.getByRole("img", { name: "The chance of each length" })).toContainText("turns");
});

test("running out of memory gives a message and the best so far", async ({ page }) => {
  await page.getByText("Limits").click();
  await page.getByLabel("Memory, MiB").fill("32");
  await page.getByLabel("Seconds").fill("100");
  await choose(page, "wizard", HUGE_WIZARD);
  await expect(headline(page)).toContainText(/Wins in .* going on would pass the memory limit/, { timeout: 110_000 });
});

test("a heat map fills in with the sweep's answers, and a cell opens its fight", async ({ page }) => {
  await choose(page, "dragon");
  await page.getByRole("tab", { name: "Heat map" }).click();
  await page.getByLabel("Up", { exact: true }).selectOption("Ak");
  await page.getByLabel("Across range").fill("9..12");
  await page.getByLabel("Up range").fill("3..6");
  await page.getByRole("button", { name: "Draw" }).click();
  const rows = commandLine("sweep", "dragon", "Hd=9..12", "Ak=3..6", "--json")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const labels = rows.map(({ Hd, Ak, value }) => `Hd = ${Hd}, Ak = ${Ak}: ${value ? `${value} turns` : "cannot win"}`);
  await expect
    .poll(() => page.locator(".heat button").evaluateAll((cells) => cells.map((cell) => cell.ariaLabel)))
    .toEqual(labels);
  await page.locator(".heat button").first().focus();
  for (const key of ["ArrowRight", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await expect(parameter(page, "Hd")).toHaveValue("10");
  await expect(parameter(page, "Ak")).toHaveValue("4");
  await expect(headline(page)).toHaveText(commandLine("solve", "dragon", "Hd=10", "Ak=4").split("\n")[0]);
});

test("a fight is played from the keyboard, with costs and undo", async ({ page }) => {
  await choose(page, "dragon", { Hd: "50" });
  await settled(page);
  await page.getByRole("tab", { name: "Best play" }).press("ArrowLeft");
  const [play, moves] = [page.locator("#play"), page.getByRole("group", { name: "Moves" })];
  await moves.getByRole("button", { name: /^buff/ }).press("Enter");
  await expect(play.locator(".log")).toHaveText("buff gives up 1 turn");
  await page.getByRole("button", { name: "Undo" }).press("Enter");
  for (let turn = 1; turn <= 4; turn++) {
    await expect(play).toContainText(`Turn ${turn}.`);
    await expect(moves.getByRole("button", { name: /^attack.*best/ })).toBeFocused();
    await page.keyboard.press("Enter");
  }
  await expect(play.locator(".headline")).toHaveText("Wins in 4 turns.");
});

test("a fight with dice is played to its end", async ({ page }) => {
  await choose(page, "potions", { H: "20", K: "30" });
  await page.getByRole("tab", { name: "Play it" }).click();
  await expect(page.locator("#play .state")).toContainText("boss_hp30");
  const moves = page.locator(".moves button");
  for (let played = 1; await moves.count(); played++) {
    await moves.first().click();
    await expect(page.locator(".log li")).toHaveCount(played);
  }
  await expect(page.locator("#play .headline")).toHaveText(/^(Wins|Loses) in/);
});

test("nothing overflows at phone width, and the dark scheme is dark", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await page.emulateMedia({ colorScheme: "dark" });
  await choose(page, "potions", { H: "30", K: "40" });
  for (const [tab, panel] of [
    ["Best play", "answer"],
    ["Heat map", "map"],
    ["Play it", "play"],
  ]) {
    await page.getByRole("tab", { name: tab }).click();
    await settled(page, panel);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
  }
  await expect(page.locator("html")).toHaveCSS("background-color", "rgb(20, 23, 28)");
});
