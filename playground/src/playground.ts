/** Holds what is being tried, and brings the views up to date with it. */

import type { Text } from "@codemirror/state";
import { byId } from "./dom";
import type { Dialect, Kind, KindName, Reading, Stage } from "./engine/answers";
import type { Engine, Subject } from "./engine/engine";
import { tidy, type Example } from "./examples";
import type { LinkState } from "./link";
import { ConditionsCard } from "./views/conditions-card";
import { Details } from "./views/details";
import { DocumentCard } from "./views/document-card";
import { clearNotice } from "./views/notice";
import { hint } from "./views/pieces";
import { Strip } from "./views/strip";
import { showNoVerdict, showVerdict } from "./views/verdict";

/** docs/playground.md states this limit. */
const LONGEST_DOCUMENT = 32_000_000;

export class Playground {
  private readonly kinds: Kind[];
  private readonly subject: Subject = { dialect: "jobcond", kind: null, object: 0 };
  private readonly conditions: ConditionsCard;
  private readonly document: DocumentCard;
  private readonly strip: Strip;
  private readonly details = new Details();

  private read: { content: Text; reading: Reading } | null = null;
  /** The object that a link names, until its document has been read. */
  private linkedObject: number | null = null;
  private isStale = false;
  private isUpdating = false;

  constructor(private readonly engine: Engine) {
    this.kinds = engine.kinds();
    const onChange = this.refresh.bind(this);
    const pickStage = this.pickStage.bind(this);
    this.conditions = new ConditionsCard(
      {
        highlight: (text) => engine.highlight(text, this.subject.dialect),
        complete: (typed) => engine.complete(typed, this.subject),
        onChange,
      },
      this.pickDialect.bind(this),
    );
    this.document = new DocumentCard(this.kinds, {
      onChange,
      pickStage,
      pickKind: this.pickKind.bind(this),
      pickObject: this.pickObject.bind(this),
    });
    this.strip = new Strip(pickStage);
  }

  get state(): LinkState {
    return { ...this.subject, ...this.conditions.conditions, document: this.document.content.toString() };
  }

  openExample(example: Example): void {
    this.subject.dialect = example.dialect;
    this.conditions.showSample(example, example.dialect);
    const { document } = example;
    if (typeof document === "string") {
      this.document.showSample(document);
    } else {
      const kind = this.kinds.find((it) => it.title === document.kind);
      const stage = kind?.stages.find((it) => it.name === document.stage);
      if (!kind || !stage) throw new Error(`${document.kind} has no stage "${document.stage}"`);
      this.pickStage(kind, stage);
    }
    this.refresh();
  }

  open(state: LinkState): void {
    Object.assign(this.subject, { dialect: state.dialect, kind: state.kind });
    this.conditions.showOwn(state, state.dialect);
    const kind = this.recordOf(state.kind);
    if (state.document !== null) this.document.showOwn(state.document);
    else if (kind) this.showEnding(kind);
    else this.document.showSample("");
    this.linkedObject = state.object;
    this.refresh();
  }

  /** A way back to the present state, if there is any of the user's work in it. */
  wayBack(): (() => void) | undefined {
    if (!this.conditions.areOwn && !this.document.isOwn) return undefined;
    const state = this.state;
    return () => {
      this.open(state);
      clearNotice();
    };
  }

  private pickDialect(dialect: Dialect): void {
    const kind = this.recordOf(this.subject.kind);
    const builtin = kind?.conditions[this.subject.dialect];
    const { success, failure } = this.conditions.conditions;
    const isBuiltin = builtin?.success === success && builtin.failure === failure;
    const translated = isBuiltin ? kind?.conditions[dialect] : null;

    this.subject.dialect = dialect;
    if (translated) this.conditions.showSample(translated, dialect);
    else this.conditions.showOwn({ success, failure }, dialect);
    this.refresh();
  }

  private pickKind(kind: Kind): void {
    this.useBuiltinConditions(kind);
    this.showEnding(kind);
  }

  /** Conditions that the user wrote stay, to be tried on the other kind. */
  private useBuiltinConditions(kind: Kind): void {
    if (this.conditions.areOwn) return;
    if (!kind.conditions[this.subject.dialect]) this.subject.dialect = "jobcond";
    const builtin = kind.conditions[this.subject.dialect];
    if (builtin) this.conditions.showSample(builtin, this.subject.dialect);
    clearNotice();
  }

  private showEnding(kind: Kind): void {
    const stage = kind.stages.find((it) => it.state === "Failed") ?? kind.stages.at(-1);
    if (stage) this.pickStage(kind, stage);
  }

  private pickStage(kind: Kind, stage: Stage): void {
    this.subject.kind = { group: kind.group, name: kind.name };
    this.document.showSample(tidy(stage.json));
    this.refresh();
  }

  private pickObject(index: number): void {
    this.subject.object = index;
    this.refresh();
  }

  private recordOf(name: KindName | null): Kind | undefined {
    return this.kinds.find((kind) => kind.group === name?.group && kind.name === name.name);
  }

  /** Changes that come during an update are all taken in by the next. */
  private refresh(): void {
    this.isStale = true;
    if (!this.isUpdating) void this.updateUntilFresh();
  }

  private async updateUntilFresh(): Promise<void> {
    const page = byId("page", HTMLElement);
    this.isUpdating = true;
    page.ariaBusy = "true";
    // One action may change several things, and an editor can't be changed from its own listener.
    await Promise.resolve();
    while (this.isStale) {
      this.isStale = false;
      await this.update().catch(this.showFailure.bind(this));
    }
    page.ariaBusy = "false";
    this.isUpdating = false;
  }

  private async update(): Promise<void> {
    const content = this.document.content;
    const reading = await this.readingOf(content);
    if (content !== this.document.content) return;
    this.chooseObject(reading);

    const conditions = this.conditions.conditions;
    const subject = { ...this.subject };
    const outcome = await this.engine.try(conditions, subject);

    const kind = this.recordOf(subject.kind);
    const stage = kind && stageWith(content, kind);
    this.conditions.showFindings(outcome.findings, conditions);
    showVerdict(outcome, reading, conditions);
    this.document.showChoices(subject.kind, kind, stage);
    this.document.showReading(reading, subject.object, content);
    this.strip.show(kind, stage, outcome.rule?.stages);
    this.details.show(outcome.rule, reading);
  }

  private async readingOf(content: Text): Promise<Reading> {
    if (this.read?.content === content && this.engine.hasDocument) return this.read.reading;
    const isTooLong = content.length > LONGEST_DOCUMENT;
    const reading = await this.engine.read(isTooLong ? "" : content.toString());
    if (isTooLong) {
      const message = `it has more than ${LONGEST_DOCUMENT.toLocaleString("en")} characters`;
      reading.error = {
        message,
        help: "the command `jobcond` reads larger ones",
        line: null,
        column: null,
        part: null,
      };
    }
    // While a List is being edited, the choice in it stays.
    const titleIn = (it?: Reading): string | undefined => it?.objects[this.subject.object]?.title;
    if (titleIn(reading) !== titleIn(this.read?.reading)) this.subject.object = reading.first;
    this.read = { content, reading };
    return reading;
  }

  /** While the document has no object, as in the middle of an edit, the kind stays. */
  private chooseObject({ objects, first }: Reading): void {
    const wanted = this.linkedObject ?? this.subject.object;
    this.linkedObject = null;
    this.subject.object = objects[wanted] ? wanted : first;

    const object = objects[this.subject.object];
    if (!object) return;
    const [before, after] = [this.recordOf(this.subject.kind), this.recordOf(object.kind)];
    this.subject.kind = object.kind;
    if (after && after !== before && this.document.isOwn) this.useBuiltinConditions(after);
  }

  private showFailure(error: unknown): void {
    const reason = error instanceof Error ? error.message : String(error);
    showNoVerdict(hint(`The engine stopped: ${reason}. Your text is kept, and the next change tries again.`));
    this.strip.show(this.recordOf(this.subject.kind), undefined);
    this.details.clear();
  }
}

function stageWith(content: Text, kind: Kind): Stage | undefined {
  return kind.stages.find((stage) => {
    const sample = tidy(stage.json);
    return sample.length === content.length && sample === content.toString();
  });
}
