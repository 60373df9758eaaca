// The tutorial and the language reference, from the pages under docs/.

import { byId, fill, make } from "./dom";

const PAGES = {
  tutorial: () => import("../../docs/tutorial.md"),
  language: () => import("../../docs/language.md"),
};

const dialog = byId("guide", HTMLDialogElement);
const article = byId("guide-text", HTMLElement);

/** `onTry` gets the rules of an example that the reader wants in the editor. */
export async function showGuide(page: keyof typeof PAGES, onTry: (rules: string) => void): Promise<void> {
  const html = await PAGES[page]().then(
    (module) => module.default,
    () => "This page could not be loaded. Try a reload.",
  );
  fill(article, ...new DOMParser().parseFromString(html, "text/html").body.childNodes);
  for (const code of article.querySelectorAll("code.language-fight")) {
    const open = (): void => {
      dialog.close();
      onTry(code.textContent);
    };
    code.parentElement?.after(make("button", { onclick: open }, "Open in the editor"));
  }
  // The other pages are not part of the site.
  for (const link of article.querySelectorAll("a")) {
    const target = link.getAttribute("href")?.split(".md")[0];
    const follow = target === "tutorial" || target === "language" ? () => showGuide(target, onTry) : undefined;
    link.replaceWith(
      make(follow ? "button" : "span", { className: follow ? "link" : "", onclick: follow }, ...link.childNodes),
    );
  }
  if (!dialog.open) dialog.showModal();
  article.scrollTop = 0;
}
