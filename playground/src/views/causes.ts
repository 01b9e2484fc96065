/** Why the workloads in the document are stuck or have failed. */

import { counted, element, type Child } from "../dom";
import type { Cause, Diagnosis, Reading } from "../engine/answers";
import { abridged, faultNote, hint, stateBadge, warning } from "./pieces";

/** docs/playground.md states these limits. */
const MOST_WORKLOADS = 100;
const MOST_CAUSES = 20;
const HOW = "Causes come from Pods and Events: paste what `kubectl get jobs,pods,events -o json` prints.";

export function causesView(reading: Reading): Child[] {
  const { objects, workloads, workloadErrors, workloadErrorCount, gaps } = reading;
  const troubled = workloads.filter(({ diagnosis }) => isTroubled(diagnosis));
  const shown = troubled.slice(0, MOST_WORKLOADS);
  const leftOut = troubled.length - shown.length + workloadErrorCount - workloadErrors.length;
  const isAllWell = troubled.length === 0 && workloadErrorCount === 0;
  return [
    ...workloadErrors.map((error) => faultNote(error, "error", "error")),
    isAllWell && workloads.length === 0 && hint("The document has no workload."),
    isAllWell &&
      workloads.length > 0 &&
      hint(`Nothing is seen to be wrong with ${counted(workloads.length, "workload")}.`),
    ...shown.map(({ object, diagnosis }) => diagnosisView(objects[object]?.title, diagnosis)),
    leftOut > 0 && hint(`And ${leftOut} more. \`jobcond why\` shows them all.`),
    ...gaps.map((gap) => hint(`Note: ${gap}.`)),
    troubled.every(({ diagnosis }) => diagnosis.causes.length === 0) && hint(HOW),
  ];
}

/** `null` if it says no more than the state. */
export function tellingStanding({ standing, state }: Diagnosis): string | null {
  return standing === state.toLowerCase() ? null : standing;
}

function isTroubled({ standing, causes, warnings }: Diagnosis): boolean {
  return standing === "failed" || causes.length > 0 || warnings.length > 0;
}

function diagnosisView(title: string | undefined, diagnosis: Diagnosis): HTMLElement {
  const { state, reason, causes, warnings } = diagnosis;
  const detail = tellingStanding(diagnosis) ?? reason;
  return element(
    "section",
    "diagnosis",
    element(
      "h3",
      "",
      element("bdi", "", title),
      stateBadge(state),
      detail && element("small", "", abridged(detail)),
    ),
    ...warnings.map((text) => warning("warning", text)),
    causes.length > 0 && element("ul", "", ...causes.slice(0, MOST_CAUSES).map(causeView)),
    // A warning may say that an error hid one.
    causes.length === 0 && warnings.length === 0 && hint("No cause was found."),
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
