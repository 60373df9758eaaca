// The line under the header, for news of the page itself.

import { byId, fill, type Child } from "./dom";

const element = byId("notice", HTMLElement);

export function announce(...message: Child[]): void {
  fill(element, ...message);
}

/** Takes away a shared link, which no longer holds the fight as it is. */
export function withdrawLink(): void {
  if (element.querySelector("input")) announce();
}
