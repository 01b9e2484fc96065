/** What each step of the conditions saw, and where a match was lost. */

import { element, type Child } from "../dom";
import type { Explanation, TraceStep } from "../engine/answers";
import { placesIn } from "../engine/places";
import { abridged, faultNote, hint } from "./pieces";

export function explanationView(explanation: Explanation): HTMLElement {
  const { part, steps, cutShort, conclusion, error } = explanation;
  return element(
    "section",
    "explanation",
    element("h3", "", part),
    markedExpression(explanation),
    stepList(steps),
    cutShort && hint("The rest is left out."),
    conclusion && element("p", "conclusion", conclusion),
    error && faultNote(error, "error", "error"),
  );
}

function losses(steps: TraceStep[]): TraceStep[] {
  return steps.flatMap((step) => (step.kind === "lost" ? [step] : losses(step.steps)));
}

/** Of losses inside one another, such as a query's and its test's, the innermost are marked. */
function markedExpression({ expression, steps }: Explanation): HTMLElement {
  const placeOf = placesIn(expression);
  const places = losses(steps).map(({ span }) => placeOf(span));
  const pieces: Child[] = [];
  let done = 0;
  for (const { from, to } of places.toSorted((a, b) => a.to - b.to || b.from - a.from)) {
    if (from < done || from === to) continue;
    pieces.push(expression.slice(done, from), element("mark", "", expression.slice(from, to)));
    done = to;
  }
  return element("p", "expression", ...pieces, expression.slice(done));
}

function stepList(steps: TraceStep[]): HTMLElement | null {
  const items = steps.map(({ kind, text, steps }) => {
    const line = element("p", kind, kind === "lost" && element("strong", "", "lost here: "), abridged(text));
    return element("li", "", line, stepList(steps));
  });
  return items.length > 0 ? element("ul", "", ...items) : null;
}
