import { expect, FAILED_POD, largeWorkflow, projectFile, test } from "./page";

test("pasted YAML is judged as its own kind, however it was saved", async ({ playground }) => {
  for (const text of [FAILED_POD, FAILED_POD.replaceAll("\n", "\r\n"), `\ufeff---\n${FAILED_POD}\n`]) {
    await playground.clickStage("running");
    await expect(playground.state).toHaveText("Running");
    await playground.paste("document", text);
    await expect(playground.verdict).toHaveText(/Failed.*Evicted.*The node was low on memory/);
    await expect(playground.menu("Kind")).toHaveValue("Pod");
  }
});

test("a List shows its causes, and any of its objects can be judged", async ({ playground }) => {
  const items = projectFile("examples/oom-job.jsonl").trim().split("\n").toReversed();
  await playground.paste("document", `{"apiVersion": "v1", "kind": "List", "items": [${items.join()}]}`);
  await expect(playground.verdict).toContainText("FailedIndexes");
  await expect(playground.panel.locator("h3")).toHaveText(/^Job prod\/shards/);
  await expect(playground.panel).toContainText(/OutOfMemory.*3 Pods, container main, exit 137, limit 512Mi/);

  await playground.pick("Judge", { index: items.findIndex((it) => it.includes('"name":"shards-1-h8766"')) });
  await expect(playground.summary).toContainText("stages of Pod");
  await expect(playground.state).toHaveText("Failed");
});

test("bad input is named with its place, and nothing is lost", async ({ playground, page }) => {
  await playground.paste("failure condition", "status.failed > 7");
  for (const [text, message] of Object.entries({
    '{"é😀": 1,\n "b": tru}': "Line 2, column 7",
    "NAME    STATUS\ntrain   Running\n": "-o json",
    "a: &a [*a]": "alias",
    ["[".repeat(2000)]: "document_depth",
    "": "empty",
  })) {
    await playground.paste("document", text);
    await expect(page.locator("#document-status")).toContainText(message);
    await expect(playground.state).toHaveText("No verdict");
  }
  await expect(playground.editor("failure condition")).toHaveText("status.failed > 7");
  await expect(playground.summary).toContainText("batch/Job");
});

test("objects before a fault are judged, with a caution", async ({ playground }) => {
  await playground.paste("document", `${FAILED_POD}\n---\na: [`);
  await expect(playground.state).toHaveText("Failed");
  await expect(playground.verdict).toContainText("only part of it could be read");
});

test("a slip that decides the verdict is named", async ({ playground }) => {
  for (const [text, doubt] of Object.entries({
    "apiVersion: batch/v1\nkind: Job\nstatus:\n  conditions:\n  - {type: Failed, status: True}":
      "it would mean Failed",
    "conditions:\n- {type: Failed, status: 'True'}": "at the wrong depth",
    "conditions: []": "found only a status",
    "apiVersion: batch/v1\nkind: Job\nstatus:\n  conditions: ...": "ellipsis in line 4",
  })) {
    await playground.paste("document", text);
    await expect(playground.verdict).toContainText(doubt);
  }
});

test("a sample or an example doesn't cost the user's own text", async ({ playground }) => {
  await playground.paste("document", FAILED_POD);
  await playground.clickStage("running");
  await playground.editor("document").press(" ");
  await playground.clickStage("retrying");
  await expect(playground.state).toHaveText("Running");
  await playground.pick("Stage", "Your document");
  await expect(playground.verdict).toContainText("Evicted");

  await playground.paste("failure condition", 'status.reason == "Evicted"');
  await playground.example("Katib: ");
  await playground.example("A typo");
  await playground.clickStage("pending");
  await expect(playground.notice).not.toContainText("This Job");
  await playground.click("Back to what I had");
  await expect(playground.editor("failure condition")).toHaveText('status.reason == "Evicted"');
  await expect(playground.verdict).toContainText("The node was low on memory");
});

test("text from a document stays text", async ({ playground, page }) => {
  const markup = "<img src=x class=planted><b class=planted>`";
  const terminated = { reason: "Error", exitCode: 1, message: markup };
  const pod = {
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name: markup },
    status: {
      phase: "Failed",
      reason: markup,
      message: markup,
      [markup]: 1,
      containerStatuses: [{ name: markup, state: { terminated } }],
    },
  };
  await playground.paste("document", JSON.stringify([pod, { apiVersion: "a/v1", kind: markup }]));
  await playground.paste("success condition", `status.phase == ${JSON.stringify(markup)}`);
  await expect(playground.verdict.locator("dd")).toContainText([markup, markup]);
  await expect(playground.panel).toContainText(markup);
  for (const tab of await page.getByRole("tab").all()) {
    await tab.click();
    await expect(page.locator(".planted")).toHaveCount(0);
  }
  await playground.type("failure condition", "status.");
  await expect(page.getByRole("listbox")).toContainText("planted");
  await expect(page.locator(".planted")).toHaveCount(0);
});

test("a registry's token shows nowhere but in the document", async ({ playground, page }) => {
  const message = "denied to dckr_jti_s3cret";
  const waiting = { reason: "ErrImagePull", message };
  const status = { phase: "Failed", message, containerStatuses: [{ name: "main", state: { waiting } }] };
  await playground.paste("document", JSON.stringify({ apiVersion: "v1", kind: "Pod", status }));
  await playground.paste("failure condition", 'status.message % "*dckr_jti_*"');
  await expect(playground.verdict).toContainText(/Failed.*\[withheld\]/);
  await expect(playground.panel).toContainText("[withheld]");
  for (const tab of await page.getByRole("tab").all()) {
    await tab.click();
    await expect(playground.panel).not.toContainText("s3cret");
  }
  await playground.type("failure condition", 'status.message == "');
  await expect(page.getByRole("listbox")).toContainText("[withheld]");

  await playground.paste(
    "document",
    JSON.stringify({ kind: "Status", code: 429, status: "Failure", message }),
  );
  await expect(page.locator("#document-status")).toContainText("[withheld]");
  await expect(playground.verdict).not.toContainText("s3cret");
});

test("a workload that is held up has its standing", async ({ playground, page }) => {
  await playground.paste("document", "apiVersion: batch/v1\nkind: Job\nspec: {suspend: true}");
  await expect(playground.verdict).toContainText(/Running.*Standingwaiting.*Suspended/);
  await page.getByRole("tab", { name: "Causes" }).click();
  await expect(playground.panel.locator("h3")).toContainText(/Running.*waiting/);
});

test("a 5 MB document is judged", async ({ playground, page }) => {
  const text = JSON.stringify(largeWorkflow());
  expect(text.length).toBeGreaterThan(5e6);
  await playground.paste("document", text);
  await expect(playground.state).toHaveText("Running");
  await playground.type("success condition", "len(status.nodes) == 50000");
  await expect(playground.state).toHaveText("Succeeded");
  expect(page.workers()).toHaveLength(1);
});

test("typing goes on while the engine is held up, and it starts anew", async ({ playground, page }) => {
  await page.clock.install();
  await page.workers()[0]?.evaluate("self.onmessage = null");
  await playground.editor("failure condition").press("End");
  await page.keyboard.type(" || status.failed > 0");
  await expect(playground.editor("failure condition").locator(".token-constant")).toHaveText("0");
  await expect(page.getByRole("main")).toHaveAttribute("aria-busy", "true");

  await page.clock.fastForward("00:21");
  await playground.settled();
  await page.keyboard.type(" ");
  await expect(playground.state).toHaveText("Failed");
});

test("of a watch, the last version is judged, also after the first alone", async ({ playground }) => {
  const running = FAILED_POD.replace("Failed", "Running");
  await playground.paste("document", running);
  await expect(playground.state).toHaveText("Running");
  await playground.paste("document", `${running}\n---\n${FAILED_POD}`);
  await expect(playground.state).toHaveText("Failed");
});

test("a document that states no kind is given the one that is picked", async ({ playground }) => {
  await playground.paste("document", "status: {phase: Failed, reason: Mine}\n");
  await expect(playground.verdict).toContainText("taken for batch/Job");
  await playground.pick("Kind", "Pod");
  await expect(playground.verdict).toHaveText(/Failed.*Mine.*taken for Pod/);
  await playground.pick("Kind", "None");
  await expect(playground.summary).toContainText("This kind has none");
});

test("conditions that were left over from another kind are called so", async ({ playground }) => {
  await playground.paste("document", "apiVersion: v1\nkind: ConfigMap\n");
  await expect(playground.verdict).toContainText("written for another");
  await playground.paste("success condition", "exists(kind)");
  await expect(playground.verdict).toHaveText("✓Succeeded");
});

test("a document past the limit is refused", async ({ playground }) => {
  await playground.paste("document", `a: ${"x".repeat(32e6)}`);
  await expect(playground.verdict).toContainText("more than 32,000,000 characters");
});

test("a module that doesn't load is named", async ({ page }) => {
  await page.route("**/*.wasm", (route) => route.fulfill({ status: 404 }));
  await page.goto("/");
  await expect(page.getByRole("region", { name: "Verdict" })).toContainText("the server answered 404");
});
