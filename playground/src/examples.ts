import oomJob from "../../examples/oom-job.jsonl?raw";
import renderRules from "../../examples/render.yaml?raw";
import type { Conditions, Dialect, KindName } from "./engine/answers";

export interface Example extends Conditions {
  title: string;
  /** What to look at. */
  lesson: string;
  dialect: Dialect;
  /** A kind, with the name of one of its stages or a text. */
  document: { kind: KindName; stage: string } | { kind: KindName; text: string };
  ruleFile?: string;
}

const JOB = { group: "batch", name: "Job" };
const POD = { group: "", name: "Pod" };
const COMPLETE = 'condition("Complete")';
const FAILED = 'condition("Failed")';

/** The page opens on it. */
export const WORKING_EXAMPLE: Example = {
  title: "A Job, judged rightly",
  lesson: "These conditions fire at just the stages where they should. Change one, and watch the life cycle.",
  dialect: "jobcond",
  success: COMPLETE,
  failure: FAILED,
  document: { kind: JOB, stage: "succeeded after a retry" },
};

export const EXAMPLES: Example[] = [
  WORKING_EXAMPLE,
  {
    title: "A typo that never fires",
    lesson: "This Job has succeeded, but its condition is called `Complete`. It would seem to run for ever.",
    dialect: "jobcond",
    success: 'condition("Completed")',
    failure: FAILED,
    document: { kind: JOB, stage: "succeeded" },
  },
  {
    title: "A failed Pod is not a failed Job",
    lesson: "A Job retries, so `status.failed` counts up in Jobs that go on to succeed.",
    dialect: "jobcond",
    success: COMPLETE,
    failure: "status.failed > 0",
    document: { kind: JOB, stage: "retrying" },
  },
  {
    title: "An ending that nobody covers",
    lesson: "A Workflow can end in `Error` as well as `Failed`.",
    dialect: "jobcond",
    success: 'status.phase == "Succeeded"',
    failure: 'status.phase == "Failed"',
    document: { kind: { group: "argoproj.io", name: "Workflow" }, stage: "ended by an error" },
  },
  {
    title: "Katib: a comparison that gjson reads as a key",
    lesson: "gjson compares only inside a query, and says nothing of one outside. Press Fix.",
    dialect: "gjson",
    success: 'status.phase == "Succeeded"',
    failure: 'status.[@this].#(phase=="Failed")#',
    document: { kind: POD, stage: "succeeded" },
  },
  {
    title: "Argo: “not succeeded” is not “failed”",
    lesson: "`!=` holds from the start, so Argo would fail the step at once.",
    dialect: "argo",
    success: "status.phase == Succeeded",
    failure: "status.phase != Succeeded",
    document: { kind: POD, stage: "just created" },
  },
  {
    title: "Why did it fail? A List with Pods",
    lesson: "The Job only says that indexes failed. The tab Causes has what its Pods say.",
    dialect: "jobcond",
    success: COMPLETE,
    failure: FAILED,
    document: {
      kind: JOB,
      text: tidy(`{"apiVersion": "v1", "kind": "List", "items": [${oomJob.trim().replaceAll("\n", ",")}]}`),
    },
  },
  {
    title: "A kind of your own, from a rule file",
    lesson: "The rule file under the life cycle gives this kind its conditions and its stages. Edit it.",
    dialect: "jobcond",
    success: 'status.phase == "Done"',
    failure: 'status.phase in ["Broken", "Cancelled"]',
    document: { kind: { group: "example.com", name: "Render" }, stage: "broken" },
    ruleFile: renderRules,
  },
];

/** Our own JSON, laid out as kubectl does. */
export function tidy(json: string): string {
  return JSON.stringify(JSON.parse(json), null, 2);
}
