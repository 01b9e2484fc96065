/** The editor of a rule file, with its mistakes below. */

import type { Text } from "@codemirror/state";
import { byId, counted, element, fill, type Child } from "../dom";
import { FileEditor } from "../editors/file";
import type { RuleFileReading } from "../engine/answers";
import { placedNote, warning } from "./pieces";

export class RuleFileCard {
  private readonly card = byId("rule-file", HTMLDetailsElement);
  private readonly editor: FileEditor;
  /** The last text that the page itself has put in. */
  private given = "";

  constructor(onChange: () => void) {
    const labels = { name: "rule file", placeholder: "Paste the YAML that you give to --rules" };
    this.editor = new FileEditor(byId("rule-file-editor", HTMLElement), labels, onChange);
  }

  get content(): Text {
    return this.editor.content;
  }

  get isOwn(): boolean {
    const text = this.content.toString();
    return text.trim() !== "" && text !== this.given;
  }

  /** Puts in a text that can be had again. */
  showSample(text: string): void {
    this.showOwn(text);
    this.given = text;
  }

  showOwn(text: string): void {
    this.editor.replace(text);
    this.card.open = text !== "";
  }

  /** `content` is what was read. */
  showReading(reading: RuleFileReading, content: Text): void {
    const errors = reading.errors.map((error) => ({ ...error, severity: "error" as const }));
    const mistakes = [...errors, ...reading.findings];
    this.editor.underline(mistakes, content);
    const notes = mistakes.map((it) => element("li", "", placedNote(it, this.editor)));
    fill(byId("rule-file-mistakes", HTMLElement), ...notes);
    const isBlank = content.toString().trim() === "";
    byId("rule-file-status", HTMLElement).textContent = isBlank
      ? "Paste one, to add your own kinds, stages and causes"
      : statusOf(reading);
  }
}

/** For an answer that the file would have had a say in. */
export function cautionOnRuleFile({ errors }: RuleFileReading): Child {
  return errors.length > 0 && warning("rule file", "it has a mistake, so only the built-in rules are in use");
}

function statusOf({ yours, errors, findings }: RuleFileReading): string {
  if (errors.length > 0) return "Not in use, as it has a mistake";
  const counts = [
    yours.length > 0 && counted(yours.length, "kind"),
    findings.length > 0 && counted(findings.length, "finding"),
  ].filter(Boolean);
  return counts.length > 0 ? `In use, with ${counts.join(" and ")}` : "In use";
}
