/** The one line at the top that says what just happened. */

import { button, byId, element, fill, prose } from "../dom";

/** `goBack` brings back work of the user's that something took the place of. */
export function showNotice(text: string, goBack?: () => void, tone: "" | "error" = ""): void {
  const back = goBack && button("Back to what I had", goBack);
  const dismiss = button("Dismiss", clearNotice);
  fill(byId("notice", HTMLElement), element("div", `notice ${tone}`, prose(text), back, dismiss));
}

export function clearNotice(): void {
  fill(byId("notice", HTMLElement));
}
