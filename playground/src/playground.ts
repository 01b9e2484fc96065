/** Holds what is being tried, and brings the views up to date with it. */

import type { Text } from "@codemirror/state";
import { byId } from "./dom";
import { EarlierWork } from "./earlier-work";
import { DIALECTS, HALVES } from "./engine/answers";
import type { Dialect, Kind, KindName, Reading, Stage } from "./engine/answers";
import type { Engine, Subject } from "./engine/engine";
import { tidy, type Example } from "./examples";
import type { LinkState } from "./link";
import { ConditionsCard } from "./views/conditions-card";
import { Details } from "./views/details";
import { DocumentCard } from "./views/document-card";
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
  private readonly earlierWork = new EarlierWork({
    ownWork: () => (this.conditions.areOwn || this.document.isOwn ? this.state : null),
    restore: this.restore.bind(this),
  });

  private read: { content: Text; reading: Reading } | null = null;
  /** The object that the user or a link chose. Without one, the engine's choice holds. */
  private chosen: { index: number; title?: string } | null = null;
  /** The document that the notice's lesson speaks of. */
  private lessonIsAbout: Text | null = null;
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

  get allOwnWork(): LinkState[] {
    return this.earlierWork.withCurrent;
  }

  openExample(example: Example, lesson?: string): void {
    const { document } = example;
    const kind = this.kinds.find((it) => it.title === document.kind);
    const stage = "stage" in document ? kind?.stages.find((it) => it.name === document.stage) : undefined;
    const text = "text" in document ? document.text : stage && tidy(stage.json);
    if (!kind || !text) throw new Error(`the example "${example.title}" names no sample`);

    this.earlierWork.keep();
    this.subject.dialect = example.dialect;
    this.conditions.showSample(example, example.dialect);
    this.showSample(kind, text);
    this.tell(lesson, this.document.content);
  }

  openLink(state: LinkState): void {
    this.earlierWork.keep();
    this.restore(state);
    this.tell();
  }

  private tell(text?: string, about: Text | null = null): void {
    this.lessonIsAbout = about;
    this.earlierWork.tell(text);
  }

  private restore(state: LinkState): void {
    Object.assign(this.subject, { dialect: state.dialect, kind: state.kind });
    this.conditions.showOwn(state, state.dialect);
    const kind = this.recordOf(state.kind);
    if (state.document !== null) this.document.showOwn(state.document);
    else if (kind) this.showEnding(kind);
    else this.document.showSample("");
    this.pickObject(state.object);
  }

  private pickDialect(dialect: Dialect): void {
    const kind = this.recordOf(this.subject.kind);
    const conditions = this.conditions.conditions;
    const isBuiltin = DIALECTS.some((it) =>
      HALVES.every((half) => kind?.conditions[it]?.[half] === conditions[half]),
    );
    const translated = isBuiltin ? kind?.conditions[dialect] : null;

    this.subject.dialect = dialect;
    if (translated) this.conditions.showSample(translated, dialect);
    else this.conditions.showOwn(conditions, dialect);
    this.refresh();
  }

  /** A document that states no kind is given this one, and any other makes way for a sample. */
  private pickKind(kind: Kind | undefined): void {
    this.subject.kind = kind ? nameOf(kind) : null;
    if (kind) this.useBuiltinConditions(kind);
    if (kind && !this.lacksKind) this.showEnding(kind);
    this.refresh();
  }

  private get lacksKind(): boolean {
    return this.read?.reading.objects[this.subject.object]?.kind === null;
  }

  /** Conditions that the user wrote stay, to be tried on the other kind. */
  private useBuiltinConditions(kind: Kind): void {
    if (this.conditions.areOwn) return;
    if (!kind.conditions[this.subject.dialect]) {
      this.tell(
        `The built-in rule for ${kind.title} can't be said in that dialect, so it is shown in jobcond's.`,
      );
      this.subject.dialect = "jobcond";
    }
    const builtin = kind.conditions[this.subject.dialect];
    if (builtin) this.conditions.showSample(builtin, this.subject.dialect);
  }

  private showEnding(kind: Kind): void {
    const stage = kind.stages.find((it) => it.state === "Failed") ?? kind.stages.at(-1);
    if (stage) this.pickStage(kind, stage);
  }

  private pickStage(kind: Kind, stage: Stage): void {
    this.showSample(kind, tidy(stage.json));
  }

  private showSample(kind: Kind, text: string): void {
    this.subject.kind = nameOf(kind);
    this.chosen = null;
    this.document.showSample(text);
    this.refresh();
  }

  private pickObject(index: number): void {
    this.chosen = { index };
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
    if (this.lessonIsAbout && this.lessonIsAbout !== content) this.tell();
    this.chooseObject(reading);

    const conditions = this.conditions.conditions;
    const subject = { ...this.subject };
    const outcome = await this.engine.try(conditions, subject);

    const kind = this.recordOf(subject.kind);
    const stage = kind && stageWith(content, kind);
    this.conditions.showFindings(outcome.findings, conditions);
    showVerdict(outcome, reading, subject.object, this.cautionOnKind(kind));
    this.document.showChoices(subject.kind, kind, stage, this.lacksKind);
    this.document.showReading(reading, subject.object, content);
    this.strip.show(kind, stage, outcome.rule?.stages);
    this.details.show(outcome, reading);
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
    this.read = { content, reading };
    return reading;
  }

  /** While the document has no object, as in the middle of an edit, the choice and the kind stay. */
  private chooseObject({ objects, first }: Reading): void {
    if (objects.length === 0) return;
    if (this.chosen) {
      const title = objects[this.chosen.index]?.title;
      this.chosen.title ??= title;
      if (title === undefined || title !== this.chosen.title) this.chosen = null;
    }
    this.subject.object = this.chosen?.index ?? first;

    const stated = objects[this.subject.object]?.kind;
    if (!stated) return;
    const [before, after] = [this.recordOf(this.subject.kind), this.recordOf(stated)];
    this.subject.kind = stated;
    if (after && after !== before) this.useBuiltinConditions(after);
  }

  /** Says so if the conditions may be those of another kind than the document's. */
  private cautionOnKind(kind: Kind | undefined): string | null {
    if (kind && this.lacksKind) {
      return `it lacks \`apiVersion\` or \`kind\`, so it is taken for ${kind.title}. Pick another under Kind.`;
    }
    if (!kind && !this.conditions.areOwn) {
      return "its kind has no built-in rule, and these conditions were written for another.";
    }
    return null;
  }

  private showFailure(error: unknown): void {
    const reason = error instanceof Error ? error.message : String(error);
    showNoVerdict(hint(`The engine stopped: ${reason}. Your text is kept, and the next change tries again.`));
    this.strip.show(this.recordOf(this.subject.kind), undefined);
    this.details.clear();
  }
}

function nameOf({ group, name }: Kind): KindName {
  return { group, name };
}

function stageWith(content: Text, kind: Kind): Stage | undefined {
  return kind.stages.find((stage) => {
    const sample = tidy(stage.json);
    return sample.length === content.length && sample === content.toString();
  });
}
