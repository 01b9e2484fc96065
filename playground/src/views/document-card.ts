/** The document's editor, with the menus above it and its status below. */

import type { Text } from "@codemirror/state";
import { button, byId, counted, element, fill } from "../dom";
import { FileEditor } from "../editors/file";
import type { Kind, KindName, ListedKind, Reading, RuleFileReading, Stage } from "../engine/answers";
import { hint, placedNote, warning } from "./pieces";

/** A longer menu would be slow to draw, and of no use. docs/playground.md states this limit. */
const MOST_OBJECTS_LISTED = 500;
const MOST_SET_ASIDE = 10;
/** Starts the values in the menu of stages that are no stage's name, which may well be a number. */
const NO_STAGE = "document:";

export interface DocumentHost {
  onChange: () => void;
  pickKind: (kind: KindName | null) => void;
  pickStage: (kind: Kind, stage: Stage) => void;
  pickObject: (index: number) => void;
  useAsRuleFile: () => void;
}

export class DocumentCard {
  private readonly editor: FileEditor;
  private readonly kindMenu = byId("kind", HTMLSelectElement);
  private readonly stageMenu = byId("stage", HTMLSelectElement);
  private readonly objectMenu = byId("object", HTMLSelectElement);
  private readonly otherKind = new Option("", "");
  private listed: ListedKind[] = [];
  private kind: Kind | undefined;
  /** All that the page itself has put in. Anything else is the user's. */
  private readonly given: Text[] = [];
  /** The user's documents that samples took the place of, the first first. */
  private readonly setAside: Text[] = [];

  constructor(private readonly host: DocumentHost) {
    const labels = { name: "document", placeholder: "Paste JSON or YAML" };
    this.editor = new FileEditor(byId("document-editor", HTMLElement), labels, host.onChange);
    this.given.push(this.content);
    this.kindMenu.addEventListener("change", () => {
      host.pickKind(this.listed.find((it) => it.title === this.kindMenu.value) ?? null);
    });
    this.stageMenu.addEventListener("change", () => {
      const stage = this.kind?.stages.find((it) => it.name === this.stageMenu.value);
      if (this.kind && stage) host.pickStage(this.kind, stage);
      else this.bringBack(Number(this.stageMenu.value.slice(NO_STAGE.length)));
    });
    this.objectMenu.addEventListener("change", () => {
      host.pickObject(Number(this.objectMenu.value));
    });
  }

  get content(): Text {
    return this.editor.content;
  }

  get isOwn(): boolean {
    return !this.given.some((it) => it.eq(this.content));
  }

  /** Puts in a text that can be had again, and sets the user's own aside. */
  showSample(text: string): void {
    this.setOwnAside();
    this.editor.replace(text);
    this.editor.scrollToStatus();
    if (this.isOwn) this.given.push(this.content);
  }

  showOwn(text: string): void {
    this.setOwnAside();
    this.editor.replace(text);
  }

  /** Leaves the editor empty, and sets nothing aside. */
  takeText(): string {
    const text = this.content.toString();
    this.editor.replace("");
    return text;
  }

  listKinds({ yours, builtin }: RuleFileReading): void {
    this.listed = [...yours, ...builtin];
    const ownOptions = yours.map((kind) => new Option(kind.title, kind.title));
    const ownGroup = yours.length > 0 && optionGroup("your rule file", ownOptions);
    fill(this.kindMenu, this.otherKind, ownGroup, ...kindOptions(builtin));
  }

  /** `kind` is the record of `name`, if it has one, and `loaded` the stage that the document is. */
  showChoices(
    name: KindName | null,
    kind: Kind | undefined,
    loaded: Stage | undefined,
    mayHaveNoKind: boolean,
  ): void {
    this.kind = kind;
    this.otherKind.text = name && !kind ? name.name.slice(0, 60) : "None";
    this.otherKind.hidden = kind !== undefined && !mayHaveNoKind;
    this.kindMenu.value = kind?.title ?? "";

    const own = this.ownDocuments();
    const place = own.findIndex((it) => it.eq(this.content));
    const options = [
      ...(loaded || place >= 0 ? [] : [new Option("None", `${NO_STAGE}-1`)]),
      ...own.map(
        (_, index) => new Option(`Your document${index > 0 ? ` ${index + 1}` : ""}`, `${NO_STAGE}${index}`),
      ),
      ...(kind?.stages.map((stage) => new Option(stage.name, stage.name)) ?? []),
    ];
    setOptions(this.stageMenu, options, loaded?.name ?? `${NO_STAGE}${place}`);
  }

  /** `content` is what was read, and `judged` a place among its objects. */
  showReading({ objects, error, isRuleFile }: Reading, judged: number, content: Text): void {
    const listed = [...objects.entries()].filter(
      ([index]) => index < MOST_OBJECTS_LISTED || index === judged,
    );
    const options = listed.map(([index, { title }]) => new Option(`${index + 1}. ${title}`, String(index)));
    setOptions(this.objectMenu, options, String(judged));
    byId("object-choice", HTMLElement).hidden = objects.length < 2;

    const mistake = error && { ...error, severity: "error" as const };
    this.editor.underline(mistake ? [mistake] : [], content);
    const listedPart = objects.length > listed.length ? `, of which the menu lists ${listed.length}` : "";
    const status =
      objects.length > 1
        ? counted(objects.length, "object") + listedPart
        : "Edit it, or paste your own JSON or YAML over it.";
    const note = mistake ? placedNote(mistake, this.editor) : hint(status);
    fill(byId("document-status", HTMLElement), isRuleFile ? this.offerToMove() : note);
  }

  private offerToMove(): HTMLElement {
    const note = warning("document", "this is a rule file");
    note.append(button("Use it as the rule file", this.host.useAsRuleFile, "primary"));
    return note;
  }

  /** Those that were set aside, and the one in the editor if it is another of the user's. */
  private ownDocuments(): Text[] {
    const isNew = this.isOwn && !this.setAside.some((it) => it.eq(this.content));
    return isNew ? [...this.setAside, this.content] : [...this.setAside];
  }

  private setOwnAside(): void {
    this.setAside.splice(0, Infinity, ...this.ownDocuments().slice(-MOST_SET_ASIDE));
  }

  private bringBack(place: number): void {
    const document = this.ownDocuments()[place];
    if (document) this.showOwn(document.toString());
  }
}

function kindOptions(kinds: ListedKind[]): HTMLElement[] {
  return [...Map.groupBy(kinds, (kind) => kind.group)].map(([group, members]) => {
    const options = members.map((kind) => new Option(kind.name, kind.title));
    return optionGroup(group || "core", options);
  });
}

function optionGroup(label: string, options: HTMLOptionElement[]): HTMLElement {
  const group = element("optgroup", "", ...options);
  group.label = label;
  return group;
}

/** A menu that is open stays so, unless its options change. */
function setOptions(menu: HTMLSelectElement, options: HTMLOptionElement[], value: string): void {
  const isSame =
    options.length === menu.length && options.every((it, index) => it.isEqualNode(menu.item(index)));
  if (!isSame) fill(menu, ...options);
  menu.value = value;
}
