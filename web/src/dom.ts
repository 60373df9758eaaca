// Builds elements. A string only ever becomes a text node.

export type Child = Node | string | false | null | undefined;

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...present(children));
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...present(children));
}

export function byId<Kind extends HTMLElement>(id: string, kind: new () => Kind): Kind {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no #${id}`);
  return element;
}

export function note(text: string): HTMLElement {
  return make("p", { className: "note" }, ...withCode(text));
}

/** Nothing if it would be empty. */
export function section(title: string, ...children: Child[]): Child {
  return children.some(Boolean) && make("section", {}, make("h3", {}, title), ...children);
}

/** Each row starts with its heading. A wide one scrolls. */
export function table(head: string[], rows: string[][]): HTMLElement {
  const line = ([first, ...rest]: string[]): HTMLElement =>
    make("tr", {}, make("th", { scope: "row" }, first), ...rest.map((text) => make("td", {}, text)));
  const top = make("tr", {}, ...head.map((text) => make("th", { scope: "col" }, text)));
  const body = make("tbody", {}, ...rows.map(line));
  return make("div", { className: "table" }, make("table", {}, make("thead", {}, top), body));
}

/** The solver's messages put code between backticks. */
export function withCode(text: string): Child[] {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? make("code", {}, part) : part));
}

function present(children: Child[]): (Node | string)[] {
  return children.filter((child): child is Node | string => Boolean(child));
}
