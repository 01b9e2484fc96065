/** The dialog that makes a link, once it has said what that holds. */

import { byId, copyText } from "../dom";
import { LinkError, toFragment, type LinkState } from "../link";

/** Chat and mail programs often cut a longer one. */
const LONG_LINK = 8000;

export function setUpSharing(currentState: () => LinkState, onLinked: (state: LinkState) => void): void {
  const dialog = byId("share-dialog", HTMLDialogElement);
  const includesDocument = byId("share-document", HTMLInputElement);
  const link = byId("share-link", HTMLInputElement);
  const status = byId("share-status", HTMLElement);

  function reset(): void {
    link.hidden = true;
    link.value = status.textContent = "";
  }

  async function copyLink(): Promise<void> {
    reset();
    const state = currentState();
    const url = new URL(location.href);
    try {
      url.hash = await toFragment(includesDocument.checked ? state : { ...state, document: null, object: 0 });
    } catch (error) {
      if (!(error instanceof LinkError)) throw error;
      status.textContent = error.message;
      return;
    }
    onLinked(state);
    link.value = url.href;
    link.hidden = false;
    link.select();
    const length = url.href.length;
    const caution =
      length > LONG_LINK ? ` It has ${length.toLocaleString("en")} characters, and a chat may cut it.` : "";
    status.textContent = ((await copyText(url.href)) ? "Copied." : "Copy it from here.") + caution;
  }

  byId("share", HTMLElement).addEventListener("click", () => {
    reset();
    dialog.showModal();
  });
  includesDocument.addEventListener("change", reset);
  byId("share-copy", HTMLElement).addEventListener("click", () => void copyLink());
  byId("share-close", HTMLElement).addEventListener("click", () => {
    dialog.close();
  });
}
