/** Why the workloads in the document are stuck or have failed. */

import { counted, element, type Child } from "../dom";
import type { Cause, Diagnosis, Reading } from "../engine/answers";
import { abridged, hint, stateBadge } from "./pieces";

const MOST_CAUSES = 20;
const HOW = "Causes come from Pods and Events: paste what `kubectl get jobs,pods,events -o json` prints.";

export function causesView({ diagnoses, workloadCount, troubledCount }: Reading): Child[] {
  const leftOut = troubledCount - diagnoses.length;
  return [
    workloadCount === 0 && hint("The document has no workload of a built-in kind."),
    workloadCount > 0 &&
      troubledCount === 0 &&
      hint(`Nothing is seen to be wrong with ${counted(workloadCount, "workload")}.`),
    ...diagnoses.map(diagnosisView),
    leftOut > 0 && hint(`And ${leftOut} more. \`jobcond why\` shows them all.`),
    diagnoses.every((it) => it.causes.length === 0) && hint(HOW),
  ];
}

function diagnosisView({ title, verdict, causes }: Diagnosis): HTMLElement {
  const reason = verdict.reason && element("small", "", abridged(verdict.reason));
  return element(
    "section",
    "diagnosis",
    element("h3", "", element("bdi", "", title), stateBadge(verdict.state), reason),
    causes.length > 0
      ? element("ul", "", ...causes.slice(0, MOST_CAUSES).map(causeView))
      : hint("No cause was found."),
    causes.length > MOST_CAUSES && hint(`And ${causes.length - MOST_CAUSES} more.`),
  );
}

function causeView({ cause, outlook, message, pods, container, exitCode, limit, since }: Cause): HTMLElement {
  const facts = [
    pods.length > 0 && counted(pods.length, "Pod"),
    container && `container ${container}`,
    exitCode !== null && `exit ${exitCode}`,
    limit && `limit ${limit}`,
    since && `since ${since}`,
  ];
  return element(
    "li",
    "",
    element(
      "p",
      "",
      element("strong", "", cause),
      element("span", "tag", outlook),
      abridged(facts.filter(Boolean).join(", ")),
    ),
    message && element("p", "quoted", abridged(message)),
    pods.length > 0 && element("p", "hint", abridged(pods.join(", "))),
  );
}
