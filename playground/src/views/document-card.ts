/** The document's editor, with the menus above it and its status below. */

import type { Text } from "@codemirror/state";
import { button, byId, counted, element, fill } from "../dom";
import { DocumentEditor } from "../editors/document";
import type { Fault, Kind, KindName, Reading, Stage } from "../engine/answers";
import { faultNote, hint } from "./pieces";

/** A longer menu would be slow to draw, and of no use. docs/playground.md states this limit. */
const MOST_OBJECTS_LISTED = 500;
const OWN = "own";

export interface DocumentHost {
  onChange: () => void;
  pickKind: (kind: Kind) => void;
  pickStage: (kind: Kind, stage: Stage) => void;
  pickObject: (index: number) => void;
}

export class DocumentCard {
  private readonly editor: DocumentEditor;
  private readonly kindMenu = byId("kind", HTMLSelectElement);
  private readonly stageMenu = byId("stage", HTMLSelectElement);
  private readonly objectMenu = byId("object", HTMLSelectElement);
  private readonly otherKind = new Option("", "");
  private kind: Kind | undefined;
  /** The content that the page itself put in last. Any other is the user's. */
  private given: Text;
  /** The user's document, while a sample is in its place. */
  private setAside: Text | null = null;

  constructor(kinds: Kind[], host: DocumentHost) {
    this.editor = new DocumentEditor(host.onChange);
    this.given = this.content;
    this.otherKind.disabled = true;
    this.kindMenu.append(this.otherKind, ...kindOptions(kinds));
    this.kindMenu.addEventListener("change", () => {
      const kind = kinds.find((it) => it.title === this.kindMenu.value);
      if (kind) host.pickKind(kind);
    });
    this.stageMenu.addEventListener("change", () => {
      const stage = this.kind?.stages.find((it) => it.name === this.stageMenu.value);
      if (this.kind && stage) host.pickStage(this.kind, stage);
      else this.bringBack();
    });
    this.objectMenu.addEventListener("change", () => {
      host.pickObject(Number(this.objectMenu.value));
    });
  }

  get content(): Text {
    return this.editor.content;
  }

  get isOwn(): boolean {
    return !this.content.eq(this.given);
  }

  /** Puts in a text that can be had again, and sets the user's own aside. */
  showSample(text: string): void {
    if (this.isOwn) this.setAside = this.content;
    this.editor.replace(text);
    this.editor.scrollToStatus();
    this.given = this.content;
  }

  showOwn(text: string): void {
    this.editor.replace(text);
  }

  /** `kind` is the record of `name`, if it has one, and `loaded` the stage that the document is. */
  showChoices(name: KindName | null, kind: Kind | undefined, loaded: Stage | undefined): void {
    this.kind = kind;
    this.otherKind.text = name ? name.name.slice(0, 60) : "None";
    this.otherKind.hidden = kind !== undefined;
    this.kindMenu.value = kind?.title ?? "";

    const options = kind?.stages.map((stage) => new Option(stage.name)) ?? [];
    if (this.isOwn || this.setAside) options.unshift(new Option("Your document", OWN));
    if (!loaded && !this.isOwn) options.unshift(new Option("An example", ""));
    setOptions(this.stageMenu, options, loaded?.name ?? (this.isOwn ? OWN : ""));
  }

  /** `content` is what was read, and `judged` a place among its objects. */
  showReading({ objects, error }: Reading, judged: number, content: Text): void {
    const listed = [...objects.entries()].filter(
      ([index]) => index < MOST_OBJECTS_LISTED || index === judged,
    );
    const options = listed.map(([index, { title }]) => new Option(title, String(index)));
    setOptions(this.objectMenu, options, String(judged));
    byId("object-choice", HTMLElement).hidden = objects.length < 2;

    this.editor.underline(error, content);
    const listedPart = objects.length > listed.length ? `, of which the menu lists ${listed.length}` : "";
    const status =
      objects.length > 1
        ? counted(objects.length, "object") + listedPart
        : "Edit it, or paste your own JSON or YAML over it.";
    fill(byId("document-status", HTMLElement), error ? this.faultView(error) : hint(status));
  }

  private faultView(fault: Fault): HTMLElement {
    const note = faultNote(fault, "error", "error");
    if (fault.line !== null) {
      note.append(
        button(`Line ${fault.line}, column ${fault.column ?? 1}`, () => {
          this.editor.goTo(fault);
        }),
      );
    }
    return note;
  }

  private bringBack(): void {
    if (this.setAside && this.stageMenu.value === OWN) this.showOwn(this.setAside.toString());
  }
}

function kindOptions(kinds: Kind[]): HTMLElement[] {
  return [...new Set(kinds.map((kind) => kind.group))].map((group) => {
    const options = kinds
      .filter((kind) => kind.group === group)
      .map((kind) => new Option(kind.name, kind.title));
    const optionGroup = element("optgroup", "", ...options);
    optionGroup.label = group || "core";
    return optionGroup;
  });
}

/** A menu that is open stays so, unless its options change. */
function setOptions(menu: HTMLSelectElement, options: HTMLOptionElement[], value: string): void {
  const isSame =
    options.length === menu.length && options.every((it, index) => it.isEqualNode(menu.item(index)));
  if (!isSame) fill(menu, ...options);
  menu.value = value;
}
