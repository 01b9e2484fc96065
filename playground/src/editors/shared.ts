import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import type { Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap } from "@codemirror/view";

/** What both kinds of editor have. Tab doesn't indent, so that it can move the focus. */
export function basics(label: string, onChange: () => void): Extension {
  return [
    history(),
    highlightSpecialChars(),
    keymap.of([...defaultKeymap, ...historyKeymap]),
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
    EditorView.updateListener.of((update) => {
      if (update.docChanged) onChange();
    }),
  ];
}

/** As one step that can be undone. */
export function replaceText(view: EditorView, text: string): void {
  if (view.state.doc.eq(view.state.toText(text))) return;
  view.dispatch({
    changes: { from: 0, to: view.state.doc.length, insert: text },
    annotations: isolateHistory.of("full"),
  });
}
