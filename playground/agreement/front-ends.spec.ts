/** Holds Go, Python and the page to the answers of `jobcond why -o json`. .ci/agreement builds them and runs it. */

import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Reading } from "../src/engine/answers";
import { expect, test, type Playground } from "../tests/page";

const ROOT = join(import.meta.dirname, "../..");
const SHARED = process.env.JOBCOND_SHARED;

interface Question {
  file: string;
  now: string;
  ruleFile?: string;
}

/** Enough of a line to tell that the answers which agree aren't empty. */
interface Outline {
  kind: string;
  name: string;
  state: string;
}

function program(variable: string): string {
  const path = process.env[variable];
  if (!path) throw new Error(`${variable} names no program: run .ci/agreement`);
  return path;
}

/** `statuses` are those that come with a whole answer. */
function linesOf(path: string, parameters: string[], statuses = [0]): Promise<unknown[]> {
  return new Promise((resolve, reject) => {
    const env = { ...process.env, JOBCOND_RULES: undefined };
    const child = execFile(path, parameters, { env }, (error, output) => {
      if (statuses.includes(child.exitCode ?? -1)) resolve(parseLines(output));
      else reject(new Error(`${path} failed: ${error?.message ?? ""}`));
    });
  });
}

function parseLines(text: string): unknown[] {
  const lines = text.split("\n").filter((line) => line !== "");
  return lines.map((line): unknown => JSON.parse(line));
}

/** Runs in the page's worker. It sets the clock, and keeps what the page is told of each paste. */
function watchReadings(now: number): { last?: Reading } {
  Date.now = () => now;
  const seen: { last?: Reading } = {};
  const post = self.postMessage.bind(self);
  self.postMessage = (reply: { answer?: Reading | null }) => {
    if (reply.answer?.workloads) seen.last = reply.answer;
    post(reply);
  };
  return seen;
}

/** Pastes as a user does, and gives the diagnoses that the tab Causes is drawn from. */
async function linesOfPage(playground: Playground, { file, now, ruleFile }: Question): Promise<unknown[]> {
  const [worker] = playground.page.workers();
  if (!worker) throw new Error("the page has no worker");
  const seen = await worker.evaluateHandle(watchReadings, Date.parse(now));
  if (ruleFile) await playground.pasteRuleFile(readFileSync(ruleFile, "utf8"));
  await playground.paste("document", readFileSync(file, "utf8"));
  const { last } = await seen.jsonValue();
  if (!last) throw new Error("the page read no document");

  const diagnoses = last.workloads.map(({ diagnosis }) => diagnosis);
  await playground.page.getByRole("tab", { name: "Causes" }).click();
  await expect(playground.panel.locator("li strong")).toHaveText(
    diagnoses.flatMap(({ causes }) => causes.map(({ cause }) => cause)),
  );
  return diagnoses;
}

/** Gives the command's lines. */
async function expectAgreement(playground: Playground, question: Question): Promise<unknown[]> {
  const { file, now, ruleFile } = question;
  const flags = ["-o", "json", "--now", now, ...(ruleFile ? ["--rules", ruleFile] : [])];
  const parameters = [file, now, ...(ruleFile ? [ruleFile] : [])];
  const [command, go, python, page] = await Promise.all([
    // Its status tells Succeeded, Failed and Running apart.
    linesOf(program("JOBCOND_COMMAND"), ["why", file, ...flags], [0, 1, 3]),
    linesOf(program("JOBCOND_GO_EXAMPLE"), parameters),
    linesOf("python", [join(ROOT, "bindings/python/examples/diagnose.py"), ...parameters]),
    linesOfPage(playground, question),
  ]);
  for (const [frontEnd, lines] of Object.entries({ go, python, page })) {
    expect.soft(lines, `${frontEnd} on ${file}`).toStrictEqual(command);
  }
  return command;
}

test("all four agree on each shared case of causes", async ({ playground }) => {
  test.skip(!SHARED, "JOBCOND_SHARED is not set");
  const folder = join(SHARED ?? "", "causes");
  const cases = parseLines(readFileSync(join(folder, "expected.jsonl"), "utf8")) as (Question & Outline)[];
  expect(cases).not.toHaveLength(0);
  test.setTimeout(cases.length * 30_000);
  for (const { file, now, kind, name, state } of cases) {
    const lines = await expectAgreement(playground, { file: join(folder, file), now });
    expect(lines, file).toContainEqual(expect.objectContaining({ kind, name, state }));
  }
});

test("all four agree under a user's rule file", async ({ playground }) => {
  const lines = await expectAgreement(playground, {
    file: join(import.meta.dirname, "objects.yaml"),
    now: "2026-12-25T18:00:00Z",
    ruleFile: join(import.meta.dirname, "rules.yaml"),
  });
  expect(lines).toMatchObject([
    {
      name: "intro",
      basis: "yours",
      message: expect.stringMatching(/'ada': \[withheld\]$/),
      started: "2026-12-25T17:01:00Z",
      causes: [{ cause: "BadScene", exitCode: 65 }],
    },
    { name: "late", state: "Failed" },
    { name: "in-time", state: "Running" },
    { name: "frames", state: "Succeeded" },
    { name: "once", state: "Running", warnings: [expect.stringContaining("by the built-in rule")] },
  ]);
});
