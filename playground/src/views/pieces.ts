/** What several views show alike. */

import { button, element, prose } from "../dom";
import type { FileEditor } from "../editors/file";
import type { Fault, Mistake, State } from "../engine/answers";

const SYMBOLS: Record<State, string> = { Running: "…", Succeeded: "✓", Failed: "✕" };

export function stateBadge(state: State): HTMLElement {
  const symbol = element("span", "symbol", SYMBOLS[state]);
  symbol.ariaHidden = "true";
  return element("strong", `state ${state}`, symbol, element("span", "word", state));
}

export function faultNote(
  { message, help }: Pick<Fault, "message" | "help">,
  lead: string,
  severity: "error" | "warning",
): HTMLElement {
  return element(
    "div",
    `finding ${severity}`,
    element("p", "", element("strong", "", lead), " ", prose(message)),
    help && element("p", "help", prose(help)),
  );
}

/** With a button that goes to its place. */
export function placedNote(mistake: Mistake, editor: FileEditor): HTMLElement {
  const { severity, rule, line, column } = mistake;
  const note = faultNote(mistake, severity, severity);
  if (rule) note.firstElementChild?.append(" ", element("small", "", rule));
  if (line !== null) {
    note.append(
      button(`Line ${line}, column ${column ?? 1}`, () => {
        editor.goTo(mistake);
      }),
    );
  }
  return note;
}

export function warning(lead: string, message: string): HTMLElement {
  return faultNote({ message, help: null }, lead, "warning");
}

export function hint(text: string): HTMLElement {
  return element("p", "hint", prose(text));
}

/** A document may hold megabytes in one string. */
export function abridged(text: string): string {
  const longest = 2000;
  return text.length > longest ? `${text.slice(0, longest)}…` : text;
}
