import config from "../playwright.config";
import { choose, expect, headline, HUGE_WIZARD, test } from "./page";

// The browser allows 24 MiB, far less than the solver's own limit.
test.use({ launchOptions: { ...config.use?.launchOptions, args: ["--js-flags=--wasm-max-mem-pages=384"] } });

test("a solver that the browser denies memory gives the best so far, and works again", async ({ page }) => {
  await choose(page, "wizard", HUGE_WIZARD);
  await expect(headline(page)).toContainText(
    /Wins in .* going on would pass the memory limit|The best value found was \d/,
  );
  // This engine does not survive the refusal.
  await choose(page, "potions", { H: "1e9", K: "1e9" });
  await expect(headline(page)).toContainText("for want of memory");
  await choose(page, "dragon");
  await expect(headline(page)).toHaveAttribute("data-value", "5");
});
