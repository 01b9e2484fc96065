/** The two conditions, and their dialect. */

import { byId } from "../dom";
import { ConditionEditor, type ConditionHost } from "../editors/condition";
import { DIALECTS, HALVES, type Conditions, type Dialect, type Finding, type Half } from "../engine/answers";

export class ConditionsCard {
  private readonly editors: Record<Half, ConditionEditor>;
  private readonly radios = [...byId("dialect", HTMLElement).querySelectorAll("input")];
  /** All that the page itself has put in. Anything else is the user's. */
  private readonly given = new Set([""]);

  constructor(host: ConditionHost, pickDialect: (dialect: Dialect) => void) {
    this.editors = {
      success: new ConditionEditor("success", host),
      failure: new ConditionEditor("failure", host),
    };
    for (const dialect of DIALECTS) {
      this.radios
        .find((radio) => radio.value === dialect)
        ?.addEventListener("change", () => {
          pickDialect(dialect);
        });
    }
  }

  get conditions(): Conditions {
    return { success: this.editors.success.text, failure: this.editors.failure.text };
  }

  get areOwn(): boolean {
    return HALVES.some((half) => !this.given.has(this.editors[half].text));
  }

  /** Puts in conditions that can be had again. */
  showSample(conditions: Conditions, dialect: Dialect): void {
    this.showOwn(conditions, dialect);
    for (const half of HALVES) this.given.add(conditions[half]);
  }

  showOwn(conditions: Conditions, dialect: Dialect): void {
    for (const radio of this.radios) radio.checked = radio.value === dialect;
    for (const half of HALVES) this.editors[half].text = conditions[half];
  }

  showFindings(findings: Finding[], linted: Conditions): void {
    for (const half of HALVES) {
      this.editors[half].show(
        findings.filter((finding) => finding.part === half),
        linted[half],
      );
    }
  }
}
