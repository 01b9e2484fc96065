/** An editor of JSON or YAML: the document, or the rule file. */

import { json } from "@codemirror/lang-json";
import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { Compartment, EditorState, type Extension, type Text } from "@codemirror/state";
import { EditorView, lineNumbers, placeholder } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { Mistake } from "../engine/answers";
import { basics, replaceText } from "./shared";

/** Colouring a longer one would slow typing down. */
const LONGEST_COLOURED = 500_000;

const COLOURS = HighlightStyle.define([
  { tag: tags.propertyName, class: "token-key" },
  { tag: tags.string, class: "token-text" },
  { tag: [tags.number, tags.bool, tags.null], class: "token-constant" },
  { tag: tags.comment, class: "token-comment" },
]);
const LANGUAGES = { json: json(), yaml: yaml(), none: [] };

/** Brings a line to the editor's top without moving the page, as CodeMirror would. */
const SCROLL_WITHIN = EditorView.scrollHandler.of((view, { head }, { y }) => {
  if (y === "start") view.scrollDOM.scrollTop = view.lineBlockAt(head).top;
  return y === "start";
});

export class FileEditor {
  private readonly view: EditorView;

  constructor(parent: HTMLElement, labels: { name: string; placeholder: string }, onChange: () => void) {
    const language = new Compartment();
    this.view = new EditorView({
      parent,
      extensions: [
        basics(labels.name, onChange),
        lineNumbers(),
        SCROLL_WITHIN,
        placeholder(labels.placeholder),
        syntaxHighlighting(COLOURS),
        language.of(LANGUAGES.none),
        EditorState.transactionExtender.of(({ newDoc, startState }) => {
          const wanted = languageOf(newDoc);
          return wanted === language.get(startState) ? null : { effects: language.reconfigure(wanted) };
        }),
      ],
    });
  }

  /** It is immutable, so holding it copies nothing. */
  get content(): Text {
    return this.view.state.doc;
  }

  replace(text: string): void {
    replaceText(this.view, text);
  }

  /** A sample's stages differ in their `status`, which comes last. */
  scrollToStatus(): void {
    const at = Math.max(0, this.content.toString().indexOf('\n  "status": {') + 1);
    this.view.dispatch({ effects: EditorView.scrollIntoView(at, { y: "start" }) });
  }

  /** `read` is the content that they were found in. */
  underline(mistakes: Mistake[], read: Text): void {
    if (read !== this.content) return;
    const diagnostics = mistakes.flatMap((mistake) => {
      const at = this.placeOf(mistake);
      return at === null ? [] : [{ from: at, to: at, severity: mistake.severity, message: mistake.message }];
    });
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  goTo(mistake: Mistake): void {
    this.view.dispatch({ selection: { anchor: this.placeOf(mistake) ?? 0 }, scrollIntoView: true });
    this.view.focus();
  }

  /** A mistake's column counts code points. */
  private placeOf({ line, column }: Mistake): number | null {
    if (line === null || column === null) return null;
    const { from, text } = this.content.line(Math.min(line, this.content.lines));
    let at = 0;
    for (let passed = 1; passed < column && at < text.length; passed++) {
      at += (text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1;
    }
    return from + at;
  }
}

/** It only picks the colours. What the text is, the engine decides. */
function languageOf(content: Text): Extension {
  if (content.length > LONGEST_COLOURED) return LANGUAGES.none;
  return /^\s*[{[]/.test(content.sliceString(0, 100)) ? LANGUAGES.json : LANGUAGES.yaml;
}
