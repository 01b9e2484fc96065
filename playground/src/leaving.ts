/** The page stores nothing, so it has the browser ask before it drops work that no link holds. */

import type { LinkState } from "./link";

export class LeavingGuard {
  private readonly linked: LinkState[] = [];

  constructor(allOwnWork: () => LinkState[]) {
    window.addEventListener("beforeunload", (event) => {
      const isLinked = (work: LinkState) => this.linked.some((link) => hasSameTexts(link, work));
      if (!allOwnWork().every(isLinked)) event.preventDefault();
    });
  }

  /** A link was made of this state, or gave it. */
  noteLink(state: LinkState): void {
    this.linked.push(state);
  }
}

function hasSameTexts(a: LinkState, b: LinkState): boolean {
  return (
    a.success === b.success && a.failure === b.failure && a.document === b.document && a.rules === b.rules
  );
}
