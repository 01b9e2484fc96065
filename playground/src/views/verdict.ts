/** The verdict, or the reason that there is none. */

import { byId, element, fill, prose, type Child } from "../dom";
import {
  HALVES,
  type Conditions,
  type Judgement,
  type Outcome,
  type Reading,
  type Verdict,
} from "../engine/answers";
import { firstLoss } from "./explanation";
import { abridged, faultNote, hint, stateBadge } from "./pieces";

export function showVerdict(outcome: Outcome, reading: Reading, conditions: Conditions): void {
  const judgement = outcome.rule?.judgement;
  if (HALVES.every((half) => conditions[half].trim() === "")) {
    showNoVerdict(hint("Type a success or a failure condition."));
  } else if (outcome.error) {
    showNoVerdict(
      hint(`The ${outcome.error.part ?? ""} condition doesn't compile: ${outcome.error.message}`),
    );
  } else if (!judgement) {
    showNoVerdict(
      hint(`The document has no object to judge: ${reading.error?.message ?? "its List is empty"}`),
    );
  } else if (!judgement.verdict) {
    showNoVerdict(judgement.error && faultNote(judgement.error, judgement.error.part ?? "error", "error"));
  } else {
    show(
      judgement.verdict.state,
      stateBadge(judgement.verdict.state),
      facts(judgement.verdict, judgement),
      ...judgement.doubts.map((doubt) => faultNote(doubt, "in the document", "warning")),
      reading.error && hint("Only part of the document could be read, so this may be wrong."),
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

function facts({ state, reason, message }: Verdict, { explanations, builtinState }: Judgement): HTMLElement {
  const rows: [string, Child][] = [
    ["Reason", reason && abridged(reason)],
    ["Message", message && abridged(message)],
  ];
  if (state === "Running") {
    for (const { part, steps, conclusion } of explanations.toReversed()) {
      const why = firstLoss(steps)?.text ?? conclusion;
      rows.push([part === "success" ? "Not succeeded" : "Not failed", why && prose(abridged(why))]);
    }
  }
  if (builtinState && builtinState !== state) rows.push(["Built-in rule", `${builtinState}, unlike yours`]);
  const cells = rows.flatMap(([name, text]) =>
    text ? [element("dt", "", name), element("dd", "", text)] : [],
  );
  return element("dl", "", ...cells);
}
