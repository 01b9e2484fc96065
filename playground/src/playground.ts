/** Holds what is being tried, and brings the views up to date with it. */

import type { Text } from "@codemirror/state";
import { byId, type Child } from "./dom";
import { EarlierWork } from "./earlier-work";
import { DIALECTS, HALVES } from "./engine/answers";
import type { Dialect, Kind, KindName, ListedKind, Reading, RuleFileReading, Stage } from "./engine/answers";
import type { Engine, Subject } from "./engine/engine";
import { Readings } from "./engine/readings";
import { tidy, type Example } from "./examples";
import type { LinkState } from "./link";
import { ConditionsCard } from "./views/conditions-card";
import { Details } from "./views/details";
import { DocumentCard } from "./views/document-card";
import { hint, warning } from "./views/pieces";
import { cautionOnRuleFile, RuleFileCard } from "./views/rule-file-card";
import { Strip } from "./views/strip";
import { showNoVerdict, showVerdict } from "./views/verdict";

/** A sample that waits for its kind to be fetched. */
interface WantedSample {
  kind: KindName;
  /** Without it, or if the kind has none of this name, an ending is shown. */
  stage?: string;
  /** The document that it is to replace. If the user changes that meanwhile, theirs stays. */
  over: Text;
}

export class Playground {
  private readonly subject: Subject = { dialect: "jobcond", kind: null, object: 0 };
  private readonly readings: Readings;
  private readonly conditions: ConditionsCard;
  private readonly document: DocumentCard;
  private readonly ruleFile: RuleFileCard;
  private readonly strip: Strip;
  private readonly details = new Details();
  private readonly earlierWork = new EarlierWork({
    ownWork: () => (this.conditions.areOwn || this.document.isOwn || this.ruleFile.isOwn ? this.state : null),
    restore: this.restore.bind(this),
  });

  /** What the views last showed. */
  private shown: { rules?: RuleFileReading; reading?: Reading; kind?: Kind } = {};
  /** Those of the rule file, when it last had no error. */
  private ownKinds: ListedKind[] = [];
  private wanted: WantedSample | null = null;
  /** The object that the user or a link chose. Without one, the first workload is judged. */
  private chosen: { index: number; title?: string } | null = null;
  /** Stands for the kind and the rule that the conditions last followed. */
  private followed: string | null = null;
  /** Whether an example or a link has just set the whole page, so that no part is to follow another. */
  private isJustOpened = false;
  /** The document that the notice's lesson speaks of. */
  private lessonIsAbout: Text | null = null;
  private isStale = false;
  private isUpdating = false;

  constructor(private readonly engine: Engine) {
    this.readings = new Readings(engine);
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
    this.document = new DocumentCard({
      onChange,
      pickStage,
      pickKind: this.pickKind.bind(this),
      pickObject: this.pickObject.bind(this),
      useAsRuleFile: this.useDocumentAsRuleFile.bind(this),
    });
    this.ruleFile = new RuleFileCard(onChange);
    this.strip = new Strip(pickStage);
  }

  get state(): LinkState {
    const texts = { document: this.document.content.toString(), rules: this.ruleFile.content.toString() };
    return { ...this.subject, ...this.conditions.conditions, ...texts };
  }

  get allOwnWork(): LinkState[] {
    return this.earlierWork.withCurrent;
  }

  openExample(example: Example, lesson?: string): void {
    const { document } = example;
    this.earlierWork.keep();
    this.isJustOpened = true;
    this.subject.dialect = example.dialect;
    this.conditions.showSample(example, example.dialect);
    this.ruleFile.showSample(example.ruleFile ?? "");
    if ("text" in document) this.showSample(document.kind, document.text);
    else this.wantSample(document.kind, document.stage);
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
    this.isJustOpened = true;
    this.wanted = null;
    this.conditions.showOwn(state, state.dialect);
    this.ruleFile.showOwn(state.rules);
    if (state.document !== null) this.document.showOwn(state.document);
    else this.document.showSample("");
    if (state.document === null && state.kind) this.wantSample(state.kind);
    this.pickObject(state.object);
  }

  private useDocumentAsRuleFile(): void {
    if (this.ruleFile.isOwn) {
      this.earlierWork.keep();
      this.tell();
    }
    this.ruleFile.showOwn(this.document.takeText());
    if (this.subject.kind) this.wantSample(this.subject.kind);
  }

  private pickDialect(dialect: Dialect): void {
    const { kind } = this.shown;
    const conditions = this.conditions.conditions;
    const areOfKind = DIALECTS.some((it) =>
      HALVES.every((half) => kind?.conditions[it]?.[half] === conditions[half]),
    );
    const translated = areOfKind ? kind?.conditions[dialect] : null;

    this.subject.dialect = dialect;
    if (translated) this.conditions.showSample(translated, dialect);
    else this.conditions.showOwn(conditions, dialect);
    this.refresh();
  }

  /** A document that states no kind is given this one, and any other makes way for a sample. */
  private pickKind(kind: KindName | null): void {
    this.subject.kind = kind && nameOf(kind);
    this.isJustOpened = false;
    if (kind && !this.lacksKind) this.wantSample(kind);
    this.refresh();
  }

  private get lacksKind(): boolean {
    const { reading } = this.shown;
    return reading?.objects[this.subject.object]?.kind === null && !reading.isRuleFile;
  }

  private pickStage(kind: Kind, stage: Stage): void {
    this.showSample(kind, tidy(stage.json));
  }

  private wantSample(kind: KindName, stage?: string): void {
    this.subject.kind = nameOf(kind);
    this.wanted = { kind, stage, over: this.document.content };
    this.refresh();
  }

  private showSample(kind: KindName, text: string): void {
    this.subject.kind = nameOf(kind);
    this.wanted = this.chosen = null;
    this.document.showSample(text);
    this.refresh();
  }

  private pickObject(index: number): void {
    this.chosen = { index };
    this.refresh();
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
    const [ruleText, content] = [this.ruleFile.content, this.document.content];
    const isOvertaken = (): boolean =>
      ruleText !== this.ruleFile.content || content !== this.document.content || this.wanted !== null;

    const rules = await this.readings.ofRuleFile(ruleText);
    if (ruleText !== this.ruleFile.content) return;
    if (rules !== this.shown.rules) this.takeInRuleFile(rules, ruleText);
    if (this.wanted) return this.showWantedSample(this.wanted);

    const reading = await this.readings.ofDocument(content);
    if (isOvertaken()) return;
    if (this.lessonIsAbout && this.lessonIsAbout !== content) this.tell();
    this.chooseObject(reading);

    const name = this.subject.kind;
    const kind = name ? await this.engine.kind(name) : undefined;
    if (isOvertaken() || name !== this.subject.kind) return;
    const stage = kind && stageWith(content, kind);
    this.shown = { rules, reading, kind };
    this.followKind(kind);

    const conditions = this.conditions.conditions;
    const subject = { ...this.subject };
    const outcome = await this.engine.try(conditions, subject);

    const cautions = [this.cautionOnKind(kind), cautionOnRuleFile(rules)];
    this.conditions.showFindings(outcome.findings, conditions);
    showVerdict(outcome, reading, { object: subject.object, kind, cautions });
    this.document.showChoices(subject.kind, kind, stage, this.lacksKind);
    this.document.showReading(reading, subject.object, content);
    this.strip.show(kind, stage, outcome.rule?.stages);
    this.details.show(outcome, reading, rules);
  }

  /** A sample follows the file: to a kind that is new in it, or else to what its own stage has become. */
  private takeInRuleFile(rules: RuleFileReading, content: Text): void {
    this.shown.rules = rules;
    this.ruleFile.showReading(rules, content);
    this.document.listKinds(rules);
    if (rules.errors.length > 0) return;

    const added = rules.yours.find(({ title }) => !this.ownKinds.some((it) => it.title === title));
    this.ownKinds = rules.yours;
    if (this.isJustOpened || this.document.isOwn) return;
    const { kind } = this.shown;
    const stage = kind && stageWith(this.document.content, kind);
    const isOnOwnKind = rules.yours.some(({ title }) => title === kind?.title);
    if (added && !isOnOwnKind) this.wantSample(added);
    else if (kind && stage && !this.wanted) this.wantSample(kind, stage.name);
  }

  private async showWantedSample(wanted: WantedSample): Promise<void> {
    const kind = await this.engine.kind(wanted.kind);
    if (wanted !== this.wanted) return;
    this.wanted = null;
    this.refresh();
    const stage = kind && (kind.stages.find((it) => it.name === wanted.stage) ?? endingOf(kind));
    if (!stage || wanted.over !== this.document.content) return;
    this.pickStage(kind, stage);
    if (this.isJustOpened && this.lessonIsAbout) this.lessonIsAbout = this.document.content;
  }

  /** While the document has no object, as in the middle of an edit, the choice and the kind stay. */
  private chooseObject({ objects, workloads }: Reading): void {
    if (objects.length === 0) return;
    if (this.chosen) {
      const title = objects[this.chosen.index]?.title;
      this.chosen.title ??= title;
      if (title === undefined || title !== this.chosen.title) this.chosen = null;
    }
    this.subject.object = this.chosen?.index ?? workloads[0]?.object ?? 0;
    this.subject.kind = objects[this.subject.object]?.kind ?? this.subject.kind;
  }

  /** Conditions that the user wrote stay, to be tried on another kind or beside a changed rule. */
  private followKind(kind: Kind | undefined): void {
    const rule = kind ? JSON.stringify([kind.title, kind.conditions]) : null;
    const isToFollow = rule !== this.followed && !this.isJustOpened && !this.conditions.areOwn;
    this.followed = rule;
    this.isJustOpened = false;
    if (!kind || !isToFollow) return;

    const dialect = [this.subject.dialect, ...DIALECTS].find((it) => kind.conditions[it]);
    const conditions = dialect && kind.conditions[dialect];
    if (!conditions) return;
    if (dialect !== this.subject.dialect) {
      this.tell(`The rule for ${kind.title} can't be said in that dialect, so it is shown in another.`);
    }
    this.subject.dialect = dialect;
    this.conditions.showSample(conditions, dialect);
  }

  /** Says so if the conditions may be those of another kind than the document's. */
  private cautionOnKind(kind: Kind | undefined): Child {
    if (kind && this.lacksKind) {
      const taken = `it is taken for ${kind.title}. Pick another under Kind.`;
      return warning("document", `it lacks \`apiVersion\` or \`kind\`, so ${taken}`);
    }
    if (this.conditions.areOwn || DIALECTS.some((it) => kind?.conditions[it])) return null;
    const lack = kind?.basis ? "no one dialect can say its kind's rule" : "its kind has no rule";
    return warning("document", `${lack}, and these conditions were written for another.`);
  }

  private showFailure(error: unknown): void {
    const reason = error instanceof Error ? error.message : String(error);
    showNoVerdict(hint(`The engine stopped: ${reason}. Your text is kept, and the next change tries again.`));
    this.strip.show(this.shown.kind, undefined);
    this.details.clear();
  }
}

function nameOf({ group, name }: KindName): KindName {
  return { group, name };
}

function endingOf({ stages }: Kind): Stage | undefined {
  return stages.find((it) => it.state === "Failed") ?? stages.at(-1);
}

function stageWith(content: Text, kind: Kind): Stage | undefined {
  return kind.stages.find((stage) => {
    const sample = tidy(stage.json);
    return sample.length === content.length && sample === content.toString();
  });
}
