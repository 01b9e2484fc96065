/** The verdict, or the reason that there is none. */

import { byId, element, fill, prose, type Child } from "../dom";
import type { Diagnosis, Explanation, Outcome, Reading, Verdict } from "../engine/answers";
import { firstLoss } from "./explanation";
import { abridged, faultNote, hint, stateBadge, warning } from "./pieces";

/** `judged` is a place among the objects of `reading`, and `caution` is about that one. */
export function showVerdict(
  { rule, error }: Outcome,
  reading: Reading,
  judged: number,
  caution: string | null,
): void {
  const judgement = rule?.judgement;
  if (error) {
    showNoVerdict(
      hint(error.part ? `The ${error.part} condition doesn't compile: ${error.message}` : error.message),
    );
  } else if (!judgement) {
    showNoVerdict(
      hint(`The document has no object to judge: ${reading.error?.message ?? "its List is empty"}`),
    );
  } else if (!judgement.verdict) {
    showNoVerdict(judgement.error && faultNote(judgement.error, judgement.error.part ?? "error", "error"));
  } else {
    const { verdict, explanations, builtinState, doubts } = judgement;
    const diagnosis = reading.diagnoses.find((it) => it.title === reading.objects[judged]?.title);
    show(
      verdict.state,
      stateBadge(verdict.state),
      facts(verdict, explanations, diagnosis?.verdict.state === builtinState ? diagnosis : undefined),
      builtinState &&
        builtinState !== verdict.state &&
        warning("built-in rule", `${builtinState}, unlike yours`),
      ...doubts.map((doubt) => faultNote(doubt, "document", "warning")),
      caution && warning("document", caution),
      reading.error && warning("document", "only part of it could be read, so this may be wrong"),
    );
  }
}

export function showNoVerdict(reason: Child): void {
  show("", element("strong", "state", element("span", "word", "No verdict")), reason);
}

function show(state: string, ...children: Child[]): void {
  const card = byId("verdict", HTMLElement);
  const content = element("div", state, ...children);
  // A screen reader reads out each change.
  if (!content.isEqualNode(card.firstChild)) fill(card, content);
}

function facts(
  { state, reason, message }: Verdict,
  explanations: Explanation[],
  diagnosis?: Diagnosis,
): HTMLElement {
  const causes = new Set(diagnosis?.causes.map((it) => it.cause));
  const rows: [string, Child][] = [
    ["Reason", reason && abridged(reason)],
    ["Message", message && abridged(message)],
    ["Causes", [...causes].join(", ")],
  ];
  if (state === "Running") {
    for (const { part, steps, conclusion } of explanations.toReversed()) {
      const why = (firstLoss(steps) ?? steps.at(-1))?.text ?? conclusion;
      rows.push([part === "success" ? "Not succeeded" : "Not failed", why && prose(abridged(why))]);
    }
  }
  const cells = rows.flatMap(([name, text]) =>
    text ? [element("dt", "", name), element("dd", "", text)] : [],
  );
  return element("dl", "", ...cells);
}
