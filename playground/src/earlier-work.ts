/** Keeps the user's work that an example or a link takes the place of, and offers the way back. */

import type { LinkState } from "./link";
import { clearNotice, showNotice } from "./views/notice";

export interface Desk {
  /** `null` if all that is on the page can be had again. */
  ownWork: () => LinkState | null;
  restore: (state: LinkState) => void;
}

export class EarlierWork {
  /** The latest comes last. */
  private readonly states: LinkState[] = [];

  constructor(private readonly desk: Desk) {}

  /** What was kept, and what is on the page. */
  get withCurrent(): LinkState[] {
    const current = this.desk.ownWork();
    return current ? [...this.states, current] : this.states;
  }

  keep(): void {
    const state = this.desk.ownWork();
    if (state) this.states.push(state);
  }

  /** Replaces the notice. One stays for as long as there is a way back to offer. */
  tell(text?: string): void {
    if (this.states.length > 0) showNotice(text ?? "Your earlier work is kept.", this.goBack.bind(this));
    else if (text) showNotice(text);
    else clearNotice();
  }

  /** What was typed since goes to the end of the line, so that going back loses nothing either. */
  private goBack(): void {
    const [earlier, since] = [this.states.pop(), this.desk.ownWork()];
    if (since) this.states.unshift(since);
    if (earlier) this.desk.restore(earlier);
    this.tell();
  }
}
