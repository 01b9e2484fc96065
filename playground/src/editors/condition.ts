/** The editor of one condition, with its findings under it. */

import { setDiagnostics } from "@codemirror/lint";
import { StateEffect, StateField, type EditorState } from "@codemirror/state";
import { Decoration, EditorView, placeholder, type DecorationSet } from "@codemirror/view";
import { button, byId, element, fill, prose } from "../dom";
import type { Completions, Edit, Finding, Half, Token } from "../engine/answers";
import { placesIn } from "../engine/places";
import { completion } from "./completion";
import { basics, replaceText } from "./shared";

export interface ConditionHost {
  highlight: (text: string) => Token[];
  complete: (typed: string) => Promise<Completions>;
  onChange: () => void;
}

const recolour = StateEffect.define();

export class ConditionEditor {
  private readonly view: EditorView;
  private readonly findings = element("ul", "findings");

  constructor(half: Half, host: ConditionHost) {
    const parent = byId(half, HTMLElement);
    const colours = (state: EditorState): DecorationSet => coloured(state.doc.toString(), host);
    this.view = new EditorView({
      parent,
      extensions: [
        basics(`${half} condition`, host.onChange),
        completion(host.complete),
        placeholder("None"),
        EditorView.lineWrapping,
        StateField.define({
          create: colours,
          update: (old, { docChanged, effects, state }) =>
            docChanged || effects.some((it) => it.is(recolour)) ? colours(state) : old,
          provide: (field) => EditorView.decorations.from(field),
        }),
      ],
    });
    parent.append(this.findings);
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Also colours it anew, as the dialect may have changed. */
  set text(text: string) {
    replaceText(this.view, text);
    this.view.dispatch({ effects: recolour.of(null) });
  }

  /** `linted` is the text that they were found in. If more has been typed since, new ones are on their way. */
  show(findings: Finding[], linted: string): void {
    if (linted !== this.text) return;
    const place = placesIn(linted);
    const diagnostics = findings.map(({ span, severity, message }) => ({
      ...place(span),
      severity,
      message,
      renderMessage: () => prose(message),
    }));
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
    fill(this.findings, ...findings.map((finding) => this.item(finding, linted)));
  }

  private item({ rule, severity, message, help, fix, suggestion }: Finding, linted: string): HTMLElement {
    const offer = (label: string, edits: Edit[]): HTMLElement =>
      button(label, () => {
        if (linted !== this.text) return;
        const place = placesIn(linted);
        const changes = edits.map((edit) => ({ ...place(edit.span), insert: edit.replacement }));
        this.view.dispatch({ changes });
        this.view.focus();
      });
    const [guess] = suggestion;
    return element(
      "li",
      `finding ${severity}`,
      element("p", "", element("strong", "", severity), " ", prose(message), " ", element("small", "", rule)),
      element("p", "help", prose(help)),
      fix.length > 0 && offer("Fix", fix),
      guess !== undefined && offer(`Change to ${guess.replacement}`, suggestion),
    );
  }
}

function coloured(text: string, host: ConditionHost): DecorationSet {
  const place = placesIn(text);
  const marks = host.highlight(text).map((token) => {
    const { from, to } = place(token.span);
    return Decoration.mark({ class: `token-${token.class}` }).range(from, to);
  });
  return Decoration.set(marks, true);
}
