/** The tabs under the life cycle. */

import { button, byId, element, fill, moveByArrows, type Child } from "../dom";
import type { Outcome, Reading, RuleFileReading, RuleOutcome, Tool } from "../engine/answers";
import { causesView } from "./causes";
import { explanationView } from "./explanation";
import { hint, warning } from "./pieces";
import { cautionOnRuleFile } from "./rule-file-card";
import { codeView, snippetView } from "./snippet";

type View = (outcome: Outcome, reading: Reading, rules: RuleFileReading) => Child[];

function ofRule(view: (rule: RuleOutcome, outcome: Outcome) => Child[]): View {
  return (outcome) =>
    outcome.rule ? view(outcome.rule, outcome) : [hint("This needs conditions that compile.")];
}

function ofTool(tool: Tool, destination: string): View {
  return ofRule(({ translations }, { findings }) => [
    findings.length > 0 &&
      warning("before you copy", "a translation keeps the mistakes that are shown under the conditions"),
    ...snippetView(translations[tool], destination),
  ]);
}

const VIEWS = {
  Explanation: ofRule(({ judgement }) =>
    judgement ? judgement.explanations.map(explanationView) : [hint("This needs a document.")],
  ),
  Causes: (_outcome, reading, rules) => [cautionOnRuleFile(rules), ...causesView(reading)],
  Katib: ofTool("katib", "For an Experiment's `spec.trialTemplate`"),
  Argo: ofTool("argo", "For a template's `resource`, in Argo Workflows"),
  Flux: ofTool("flux", "For a Kustomization's `spec.healthCheckExprs`"),
  "Argo CD": ofTool("argoCd", "To merge into the ConfigMap `argocd-cm`"),
  AST: ofRule(({ ast }) => [codeView(ast, "Each node, with its bytes in the condition")]),
  Bytecode: ofRule(({ bytecode }) => [codeView(bytecode, "What the VM runs")]),
} satisfies Record<string, View>;

type TabName = keyof typeof VIEWS;

export class Details {
  private readonly panel = byId("panel", HTMLElement);
  private readonly tabs = new Map<TabName, HTMLButtonElement>();
  private selected: TabName = "Explanation";
  private shown: Parameters<View> | null = null;

  constructor() {
    for (const name of Object.keys(VIEWS) as TabName[]) {
      const tab = button(name, () => {
        this.select(name);
      });
      tab.role = "tab";
      tab.setAttribute("aria-controls", this.panel.id);
      this.tabs.set(name, tab);
    }
    const list = byId("tabs", HTMLElement);
    fill(list, ...this.tabs.values());
    moveByArrows(list, (tab) => {
      tab.click();
    });
    this.select(this.selected);
  }

  show(outcome: Outcome, reading: Reading, rules: RuleFileReading): void {
    const count = causeCount(reading);
    const hadCauses = this.shown !== null && causeCount(this.shown[1]) > 0;
    const isList = reading.objects.length > 1;
    this.shown = [outcome, reading, rules];
    const causesTab = this.tabs.get("Causes");
    if (causesTab) fill(causesTab, "Causes", count > 0 && element("span", "tag", String(count)));

    // Whoever pastes a List with causes in it wants to see them.
    if (count > 0 && !hadCauses && isList) this.select("Causes");
    else if (count === 0 && hadCauses && this.selected === "Causes") this.select("Explanation");
    else this.select(this.selected);
  }

  clear(): void {
    this.shown = null;
    fill(this.panel);
  }

  private select(selected: TabName): void {
    this.selected = selected;
    for (const [name, tab] of this.tabs) {
      tab.ariaSelected = String(name === selected);
      tab.tabIndex = name === selected ? 0 : -1;
    }
    this.panel.ariaLabel = selected;
    if (this.shown) fill(this.panel, ...VIEWS[selected](...this.shown));
  }
}

function causeCount({ workloads }: Reading): number {
  return workloads.reduce((sum, { diagnosis }) => sum + diagnosis.causes.length, 0);
}
