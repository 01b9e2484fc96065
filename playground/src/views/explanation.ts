/** What each step of the conditions saw, and where a match was lost. */

import { element } from "../dom";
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

export function firstLoss(steps: TraceStep[]): TraceStep | undefined {
  for (const step of steps) {
    const loss = step.kind === "lost" ? step : firstLoss(step.steps);
    if (loss) return loss;
  }
  return undefined;
}

function markedExpression({ expression, steps, holds }: Explanation): HTMLElement {
  const loss = holds ? undefined : firstLoss(steps);
  if (!loss) return element("p", "expression", expression);
  const { from, to } = placesIn(expression)(loss.span);
  const lost = element("mark", "", expression.slice(from, to));
  return element("p", "expression", expression.slice(0, from), lost, expression.slice(to));
}

function stepList(steps: TraceStep[]): HTMLElement | null {
  const items = steps.map(({ kind, text, steps }) => {
    const line = element("p", kind, kind === "lost" && element("strong", "", "lost here: "), abridged(text));
    return element("li", "", line, stepList(steps));
  });
  return items.length > 0 ? element("ul", "", ...items) : null;
}
