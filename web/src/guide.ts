// The tutorial, the language reference and the pages that it leans on, from the pages under docs/.

import { byId, fill, make } from "./dom";

const PAGES = {
  tutorial: () => import("../../docs/tutorial.md"),
  language: () => import("../../docs/language.md"),
  cookbook: () => import("../../docs/cookbook.md"),
  dice: () => import("../../docs/dice.md"),
  enemies: () => import("../../docs/enemies.md"),
};

const dialog = byId("guide", HTMLDialogElement);
const article = byId("guide-text", HTMLElement);

/** `onTry` gets the rules of an example that the reader wants in the editor. */
export async function showGuide(page: keyof typeof PAGES, onTry: (rules: string) => void): Promise<void> {
  const html = await PAGES[page]().then(
    (module) => module.default,
    () => "This page could not be loaded. Try a reload.",
  );
  const { body } = new DOMParser().parseFromString(html, "text/html");
  // The pictures are not part of the site.
  body.querySelectorAll("img").forEach((picture) => picture.remove());
  fill(article, ...body.childNodes);
  for (const code of article.querySelectorAll("code.language-fight")) {
    const open = (): void => {
      dialog.close();
      onTry(code.textContent);
    };
    code.parentElement?.after(make("button", { onclick: open }, "Open in the editor"));
  }
  // Nor are the other pages.
  for (const link of article.querySelectorAll("a")) {
    const name = link.getAttribute("href")?.split(".md")[0];
    const target = (Object.keys(PAGES) as (keyof typeof PAGES)[]).find((it) => it === name);
    const follow = target && (() => showGuide(target, onTry));
    link.replaceWith(
      make(follow ? "button" : "span", { className: follow ? "link" : "", onclick: follow }, ...link.childNodes),
    );
  }
  if (!dialog.open) dialog.showModal();
  article.scrollTop = 0;
}
