/** What the module answers, as far as the page reads it. Spans count bytes of UTF-8. */

export const DIALECTS = ["jobcond", "gjson", "argo"] as const;
export const HALVES = ["success", "failure"] as const;

export type Dialect = (typeof DIALECTS)[number];
export type Half = (typeof HALVES)[number];
export type State = "Running" | "Succeeded" | "Failed";
export type Conditions = Record<Half, string>;

export interface Span {
  start: number;
  end: number;
}

export interface Fault {
  message: string;
  help: string | null;
  line: number | null;
  column: number | null;
  part: string | null;
}

/** An error or a finding in a file. */
export interface Mistake extends Omit<Fault, "part"> {
  severity: "warning" | "error";
  /** The lint rule that found it. */
  rule?: string;
}

export interface KindName {
  group: string;
  name: string;
}

export interface Stage {
  name: string;
  state: State;
  json: string;
}

/** Its group and its name may be wildcards. */
export interface ListedKind extends KindName {
  title: string;
}

export interface Kind extends ListedKind {
  /** Whose its rule is, if it has one. */
  basis: "built-in" | "yours" | null;
  stages: Stage[];
  /** Those of its rule, where the dialect can say them. */
  conditions: Record<Dialect, Conditions | null>;
}

export interface RuleFileReading {
  handle: number;
  yours: ListedKind[];
  builtin: ListedKind[];
  /** With any of these, the file is not in use. */
  errors: Fault[];
  findings: Mistake[];
}

export interface Token {
  class: string;
  span: Span;
}

export interface Candidate {
  text: string;
  kind: "key" | "value" | "function" | "modifier";
  usage: string | null;
  help: string | null;
}

export interface Completions {
  range: Span;
  candidates: Candidate[];
}

export interface Edit {
  span: Span;
  replacement: string;
}

export interface Finding {
  rule: string;
  severity: "warning" | "error";
  message: string;
  help: string;
  part: Half;
  span: Span;
  fix: Edit[];
  suggestion: Edit[];
}

export interface Verdict {
  state: State;
  reason: string | null;
  message: string | null;
}

export interface Cause {
  cause: string;
  outlook: string;
  message: string | null;
  pods: string[];
  container: string | null;
  exitCode: number | null;
  limit: string | null;
  since: string | null;
}

/** A line of `jobcond why -o json`. */
export interface Diagnosis extends Verdict {
  standing: "failed" | "stuck" | "waiting" | "running" | "succeeded";
  causes: Cause[];
  warnings: string[];
}

export interface Workload {
  /** Its place among the objects. */
  object: number;
  diagnosis: Diagnosis;
}

export interface Reading {
  handle: number;
  objects: { title: string; kind: KindName | null }[];
  error: Fault | null;
  isRuleFile: boolean;
  workloads: Workload[];
  /** The first few of `workloadErrorCount`. */
  workloadErrors: Fault[];
  workloadErrorCount: number;
  gaps: string[];
}

export interface TraceStep {
  kind: string;
  span: Span;
  text: string;
  steps: TraceStep[];
}

export interface Explanation {
  expression: string;
  part: Half;
  steps: TraceStep[];
  firstLoss: TraceStep | null;
  cutShort: boolean;
  conclusion: string | null;
  error: Fault | null;
}

export interface Judgement {
  verdict: Verdict | null;
  error: Fault | null;
  warnings: string[];
  stateByRule: State | null;
  explanations: Explanation[];
}

/** `null` stands for an error. */
export interface StageOutcome extends Record<Half, boolean | null> {
  state: State | null;
  fit: "right" | "fair" | "open" | "wrong";
}

export interface Snippet {
  yaml: string;
  notes: string[];
  refusals: Fault[];
}

export type Tool = "katib" | "argo" | "flux" | "argoCd";

export interface RuleOutcome {
  judgement: Judgement | null;
  stages: StageOutcome[];
  translations: Record<Tool, Snippet>;
  ast: string;
  bytecode: string;
}

export interface Outcome {
  findings: Finding[];
  rule: RuleOutcome | null;
  error: Fault | null;
}
