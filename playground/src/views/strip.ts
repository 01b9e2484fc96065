/** The life cycle: at each stage, where each condition fires beside where it should. */

import { button, byId, counted, element, fill, moveByArrows } from "../dom";
import { HALVES, type Half, type Kind, type Stage, type StageOutcome, type State } from "../engine/answers";
import { stateBadge } from "./pieces";

const STATE_OF: Record<Half, State> = { success: "Succeeded", failure: "Failed" };

const FITS: Record<StageOutcome["fit"], { word: string; meaning: string }> = {
  right: { word: "", meaning: "which is right" },
  fair: { word: "fair", meaning: "which is a fair choice" },
  open: { word: "depends", meaning: "but a real job may differ: a label, a count or the clock decides" },
  wrong: { word: "wrong", meaning: "which is wrong" },
};

export class Strip {
  private readonly row = byId("strip", HTMLElement);
  private readonly summary = byId("strip-summary", HTMLElement);
  private kind: Kind | undefined;
  /** They last as long as the kind, so that the focus stays on one. */
  private buttons: HTMLButtonElement[] = [];

  constructor(private readonly load: (kind: Kind, stage: Stage) => void) {
    moveByArrows(this.row);
  }

  /** `outcomes` has one for each stage, unless the conditions don't compile. */
  show(kind: Kind | undefined, loaded: Stage | undefined, outcomes: StageOutcome[] = []): void {
    if (kind !== this.kind) this.layOut(kind);
    this.summary.textContent = summaryOf(kind, outcomes);
    const hasFocus = this.row.contains(document.activeElement);
    kind?.stages.forEach((stage, index) => {
      const target = this.buttons[index];
      if (!target) return;
      describe(target, stage, outcomes[index]);
      target.ariaPressed = String(stage === loaded);
      if (!hasFocus) target.tabIndex = stage === (loaded ?? kind.stages[0]) ? 0 : -1;
    });
  }

  private layOut(kind: Kind | undefined): void {
    this.kind = kind;
    this.row.hidden = !kind;
    if (!kind) return;
    this.buttons = kind.stages.map((stage) =>
      button("", () => {
        this.load(kind, stage);
      }),
    );
    const groups = [...new Set(kind.stages.map((stage) => stage.state))].map((state) => {
      const buttons = this.buttons.filter((_, index) => kind.stages[index]?.state === state);
      const labels = element("div", "row-labels", ...HALVES.map((half) => element("span", "", half)));
      labels.ariaHidden = "true";
      const group = element(
        "div",
        `group ${state}`,
        stateBadge(state),
        labels,
        element("div", "stages", ...buttons),
      );
      group.style.flexGrow = String(buttons.length);
      return group;
    });
    fill(this.row, ...groups);
  }
}

function describe(target: HTMLButtonElement, stage: Stage, outcome: StageOutcome | undefined): void {
  const marks = HALVES.map((half) => {
    const mark = element("span", `mark ${STATE_OF[half]}`);
    mark.classList.toggle("due", stage.state === STATE_OF[half]);
    mark.classList.toggle("holds", outcome?.[half] === true);
    return mark;
  });
  const fit = outcome && FITS[outcome.fit];
  const word = outcome?.state === null ? "error" : fit?.word;
  target.className = `stage ${outcome?.fit ?? "untried"}`;
  fill(target, ...marks, element("span", "fit", word), element("span", "name", stage.name));

  const result =
    outcome && fit ? ` Your conditions give ${outcome.state ?? "an error"}, ${fit.meaning}.` : "";
  target.title = `This stage is ${stage.state}.${result}`;
}

function summaryOf(kind: Kind | undefined, outcomes: StageOutcome[]): string {
  if (!kind) return "This kind has none. A rule file can give it stages.";
  const stages = `${counted(kind.stages.length, "stage")} of ${kind.title}`;
  const count = (fit: StageOutcome["fit"]): number => outcomes.filter((it) => it.fit === fit).length;
  if (outcomes.length === 0) return `The ${stages}`;
  if (count("wrong") > 0) return `Wrong at ${count("wrong")} of the ${stages}`;
  if (kind.stages.length === 1) return `Hardly tried: give ${kind.title} more stages in the rule file`;
  if (count("open") > 0) return `The samples can't tell at ${count("open")} of the ${stages}`;
  return `${count("fair") > 0 ? "Right or fair" : "Right"} at all ${stages}`;
}
