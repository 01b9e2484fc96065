/** Has the engine read the rule file and the document, each only when it needs to. */

import type { Text } from "@codemirror/state";
import type { Fault, Reading, RuleFileReading } from "./answers";
import type { Engine } from "./engine";

/** In characters. docs/playground.md states these limits. */
const LONGEST_DOCUMENT = 32_000_000;
const LONGEST_RULE_FILE = 1_000_000;

export class Readings {
  private ruleFile: { content: Text; reading: RuleFileReading } | null = null;
  private document: { content: Text; reading: Reading } | null = null;

  constructor(private readonly engine: Engine) {}

  /** It gives the same reading for as long as that holds. */
  async ofRuleFile(content: Text): Promise<RuleFileReading> {
    if (this.ruleFile?.content === content && this.engine.hasRules) return this.ruleFile.reading;
    // Its diagnoses rest on the rules.
    this.document = null;
    const refusal = refusalOf(content, LONGEST_RULE_FILE);
    const reading = await this.engine.readRuleFile(refusal ? "" : content.toString());
    if (refusal) reading.errors = [refusal];
    this.ruleFile = { content, reading };
    return reading;
  }

  /** By the rule file that was read last. */
  async ofDocument(content: Text): Promise<Reading> {
    if (this.document?.content === content) return this.document.reading;
    const refusal = refusalOf(content, LONGEST_DOCUMENT);
    const reading = await this.engine.read(refusal ? "" : content.toString());
    if (refusal) reading.error = refusal;
    this.document = { content, reading };
    return reading;
  }
}

function refusalOf(content: Text, longest: number): Fault | null {
  if (content.length <= longest) return null;
  const message = `it has more than ${longest.toLocaleString("en")} characters`;
  return { message, help: "the command `jobcond` reads larger ones", line: null, column: null, part: null };
}
