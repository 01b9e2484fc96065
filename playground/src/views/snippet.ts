/** Text to copy: a translation, the tree or the bytecode. */

import { button, copyText, element, type Child } from "../dom";
import type { Snippet } from "../engine/answers";
import { faultNote, hint } from "./pieces";

export function snippetView({ yaml, notes, refusals }: Snippet, destination: string): Child[] {
  return [
    ...refusals.map((refusal) => faultNote(refusal, `can't translate ${refusal.part ?? "it"}`, "warning")),
    yaml !== "" && codeView(yaml, destination),
    ...notes.map((note) => hint(`Note on ${note}`)),
  ];
}

export function codeView(text: string, caption: string): HTMLElement {
  const code = element("pre", "", text);
  const status = element("span", "hint");
  status.role = "status";
  const copy = async (): Promise<void> => {
    const isCopied = await copyText(text);
    if (!isCopied) getSelection()?.selectAllChildren(code);
    status.textContent = isCopied ? "Copied" : "Selected: copy it by hand";
  };
  return element(
    "div",
    "code",
    element(
      "div",
      "code-head",
      hint(caption),
      status,
      button("Copy", () => void copy()),
    ),
    code,
  );
}
