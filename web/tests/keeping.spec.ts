import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { choose, expect, headline, LINK_1, parameter, rules, settled, test, TROLL, write } from "./page";

// What version 1 stored. It must open for ever, so it never changes.
const DRAFT_1 = String.raw`{"version":1,"name":"troll","rules":"param hit = 3\nvar troll = 20\naction jab { troll -= hit }\nwin troll <= 0\nminimize turns\n","parameters":[["hit","5"]]}`;

const link = (text: string) => `./#fight=${deflateSync(text).toString("base64url")}`;

test("a shared link opens with its rules and parameters in another browser", async ({ page, browser }) => {
  await write(page, TROLL);
  await parameter(page, "hit").fill("1e1");
  await page.getByRole("button", { name: "Share" }).click();
  const other = await browser.newPage();
  await other.goto(await page.getByRole("textbox", { name: "Link" }).inputValue());
  await expect(headline(other)).toHaveText("Wins in 2 turns.");
  await expect(parameter(other, "hit")).toHaveValue("1e1");
  await expect(rules(other)).toContainText("피해");
  await other.close();
});

test("a draft survives a reload, the gallery and a link", async ({ page }) => {
  await write(page, TROLL);
  await parameter(page, "hit").fill("20");
  await page.reload();
  await expect(headline(page)).toHaveText("Wins in 1 turn.");
  const draft = await page.locator("#gallery").inputValue();
  await choose(page, "dragon", { Hd: "50" });
  await page.reload();
  await expect(parameter(page, "Hd")).toHaveValue("50");
  await page.goto(`./${LINK_1}`);
  await expect(page.locator("#name")).toHaveText("troll");
  await choose(page, draft);
  await expect(parameter(page, "hit")).toHaveValue("20");
  page.once("dialog", (dialog) => dialog.accept());
  await page.getByRole("button", { name: "Delete draft" }).click();
  await expect(page.locator("#gallery optgroup").first().locator("option")).toHaveCount(1);
});

test("what version 1 stored opens", async ({ page }) => {
  await page.goto(`./${LINK_1}`);
  await expect(headline(page)).toHaveText("Wins in 4 turns.");
  await page.evaluate((draft) => {
    localStorage.clear();
    history.replaceState(null, "");
    localStorage.setItem("duelist.draft.1798000000000.abc", draft);
    localStorage.setItem("duelist.last", "duelist.draft.1798000000000.abc");
  }, DRAFT_1);
  await page.reload();
  await expect(headline(page)).toHaveText("Wins in 4 turns.");
});

test("a bad link says why, and leaves the fight as it was", async ({ page }) => {
  for (const [address, words] of [
    [`./${LINK_1.slice(0, -9)}`, "cut short"],
    [link('{"version":2}'), "later version"],
    [link('{"version":1,"rules":7}'), "does not hold a fight"],
    [link(" ".repeat(9 << 20)), "too large"],
  ]) {
    await page.goto(address);
    await expect(page.locator("#notice")).toContainText(words);
    await expect(page.locator("#name")).toHaveText("knight");
  }
});

test("a file is opened in any of its forms, and saved", async ({ page }) => {
  const open = (name: string, buffer: Buffer) =>
    page.locator("#file").setInputFiles({ name, buffer, mimeType: "text/plain" });
  const windows = `\ufeff${TROLL.replaceAll("\n", "\r\n")}`;
  for (const [name, buffer] of Object.entries({
    a: Buffer.from(windows),
    b: Buffer.from(windows, "utf16le"),
    c: Buffer.from(windows, "utf16le").swap16(),
  })) {
    await open(`${name}.fight`, buffer);
    await expect(page.locator("#name")).toHaveText(`${name}.fight`);
    await settled(page);
    await expect(headline(page)).toHaveAttribute("data-value", "7");
  }
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Save" }).click(),
  ]);
  expect([download.suggestedFilename(), readFileSync(await download.path(), "utf8")]).toEqual(["c.fight", TROLL]);
  await open("old.fight", Buffer.from([0x23, 0xe9, 0x0a]));
  await expect(page.locator("#notice")).toContainText("old.fight cannot be opened: it is not text in UTF-8");
});

test("a hostile name stays text", async ({ page }) => {
  const hostile = '<img src=x onerror="document.title=1"><b id=hostile>';
  const text = `param other = 1\n${TROLL.replace("피해", hostile).replace("= 20", "= 20 + other")}`;
  const open = (hit: string) =>
    page.goto(
      link(
        JSON.stringify({
          version: 1,
          name: hostile,
          rules: text,
          parameters: [
            ["hit", hit],
            ["__proto__", hostile],
          ],
        }),
      ),
    );
  await open("3");
  await expect(page.locator("#name")).toHaveText(hostile);
  await expect(page.locator("#parameters")).toContainText(hostile);
  await expect(headline(page)).toHaveAttribute("data-value", "7");
  await open(hostile);
  await expect(page.locator("#answer .errors")).toContainText("in the value of hit");
  await expect(page.locator("img, #hostile")).toHaveCount(0);
  await expect(page).toHaveTitle("duelist");
});
