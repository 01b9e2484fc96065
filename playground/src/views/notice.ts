/** The one line at the top that says what just happened. */

import { button, byId, element, fill, prose } from "../dom";

export function showNotice(text: string, options: { isError?: boolean; undo?: () => void } = {}): void {
  const { isError, undo } = options;
  fill(
    byId("notice", HTMLElement),
    element(
      "div",
      isError ? "notice error" : "notice",
      prose(text),
      undo && button("Back to what I had", undo),
      button("Dismiss", clearNotice),
    ),
  );
}

export function clearNotice(): void {
  fill(byId("notice", HTMLElement));
}
