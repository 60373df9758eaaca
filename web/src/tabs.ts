// A row of tabs, as the keyboard expects it: one stop, and arrows within.

export class Tabs<Name extends string> {
  private chosen?: Name;

  /** For each name, the page has a panel with that id and a tab with `-tab` after it. */
  constructor(
    private readonly names: readonly Name[],
    private readonly onChoose: (name: Name) => void,
  ) {
    names.forEach((name, index) => {
      const tab = document.getElementById(`${name}-tab`);
      tab?.addEventListener("click", () => this.choose(name));
      tab?.addEventListener("keydown", ({ key }) => {
        const next = names.at((index + (key === "ArrowRight" ? 1 : -1)) % names.length);
        if (next && (key === "ArrowRight" || key === "ArrowLeft")) this.choose(next, true);
      });
    });
  }

  get current(): Name | undefined {
    return this.chosen;
  }

  choose(chosen: Name, focuses = false): void {
    this.chosen = chosen;
    for (const name of this.names) {
      const [tab, panel] = [`${name}-tab`, name].map((id) => document.getElementById(id));
      if (!tab || !panel) continue;
      [tab.ariaSelected, tab.tabIndex, panel.hidden] = [
        String(name === chosen),
        name === chosen ? 0 : -1,
        name !== chosen,
      ];
      if (focuses && name === chosen) tab.focus();
    }
    this.onChoose(chosen);
  }
}
