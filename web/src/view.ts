// What the tabs have in common.

import type { Call, Parameter } from "./protocol";

export interface View {
  /** Works on this fight, and drops any work on another. */
  show(call: Call, parameters: Parameter[]): void;
  /** Drops its work, because the fight has changed. */
  abandon(): void;
}
