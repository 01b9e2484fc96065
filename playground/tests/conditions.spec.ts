import { expect, FAILED_POD, test } from "./page";

test("it opens on a working example", async ({ playground, page }) => {
  await expect(playground.state).toHaveText("Succeeded");
  await expect(playground.verdict).toContainText("CompletionsReached");
  await expect(playground.summary).toHaveText(/^Right at all \d+ stages of batch\/Job$/);
  await expect(page.locator(".finding")).toHaveCount(0);
  await expect(playground.editor("success condition").locator(".token-text")).toHaveText('"Complete"');
});

test("the verdict follows each keystroke", async ({ playground, page }) => {
  await playground.type("failure condition", "status.failed >");
  await expect(playground.state).toHaveText("No verdict");
  await expect(playground.verdict).toContainText("The failure condition doesn't compile");
  await page.keyboard.type(" 1");
  await expect(playground.state).toHaveText("Succeeded");
  await page.keyboard.press("Backspace");
  await page.keyboard.type("0");
  await expect(playground.state).toHaveText("Failed");
  await expect(playground.verdict).toContainText("Succeeded, unlike yours");
});

test("a blank condition never holds, but where its tool would differ", async ({ playground }) => {
  await playground.paste("success condition", "");
  await expect(playground.state).toHaveText("Running");
  await playground.paste("failure condition", " ");
  await expect(playground.verdict).toContainText("Type a success or a failure condition");
  await playground.paste("failure condition", "status.failed > 3");
  await playground.dialect("Argo");
  await expect(playground.verdict).toContainText("Argo's step succeeds at once");
  await playground.dialect("Katib");
  await expect(playground.verdict).toContainText("Katib would take its default");
});

test("a finding is underlined and fixed at its place, after text that isn't ASCII", async ({
  playground,
  page,
}) => {
  await playground.paste("success condition", 'metadata.name != "é😀" && condition("COMPLETE")');
  await expect(page.locator("#success .cm-lintRange")).toHaveText('"COMPLETE"');
  await playground.click("Fix");
  await expect(playground.editor("success condition")).toHaveText(
    'metadata.name != "é😀" && condition("Complete")',
  );
  await expect(page.locator(".finding")).toHaveCount(0);
  await expect(playground.state).toHaveText("Succeeded");
});

test("a misspelling is mended with one click", async ({ playground }) => {
  await playground.example("A typo");
  await playground.click('Change to "Complete"');
  await expect(playground.editor("success condition")).toHaveText('condition("Complete")');
  await expect(playground.state).toHaveText("Succeeded");
});

test("completion knows the document, the kind and the functions", async ({ playground, page }) => {
  await playground.paste("document", FAILED_POD);
  await playground.type("success condition", "status.custö");
  await expect(playground.completions).toHaveText(["custömField"]);
  await playground.completions.click();
  await page.keyboard.type(' && status.phase == "Su');
  await expect(playground.completions).toHaveText(["Succeeded"]);
  await playground.completions.click();
  await page.keyboard.type('" && exi');
  await expect(page.locator(".cm-completionInfo")).toContainText("exists(value)");
  await expect(playground.editor("success condition")).toHaveText(
    'status.custömField && status.phase == "Succeeded" && exi',
  );
});

test("the strip shows where a condition fires beside where it should", async ({ playground }) => {
  await playground.paste("failure condition", "status.failed > 0");
  await expect(playground.summary).toContainText("Wrong at 5 of");
  await expect(playground.stage("retrying").locator(".Failed.holds:not(.due)")).toBeVisible();
  await expect(playground.stage("past its deadline").locator(".Failed.due:not(.holds)")).toBeVisible();
  await expect(playground.stage("about to fail")).toContainText("fair");

  await playground.clickStage("retrying");
  await expect(playground.menu("Stage")).toHaveValue("retrying");
  await expect(playground.stage("retrying")).toHaveAttribute("aria-pressed", "true");
  await expect(playground.verdict).toContainText("Running, unlike yours");
});

test("the strip claims nothing where the clock or a count decides", async ({ playground }) => {
  await playground.paste("failure condition", 'condition("Failed") || age(status.startTime) > 60');
  await expect(playground.stage("running")).toContainText("depends");
  await playground.paste("failure condition", 'condition("Failed") || status.failed > 3');
  await expect(playground.stage("retrying")).toContainText("depends");
  await expect(playground.summary).toContainText("can't tell");
});

test("the explanation marks where a match was lost", async ({ playground }) => {
  await playground.paste("success condition", "status.suceeded > 0");
  await expect(playground.panel.locator("mark").last()).toHaveText("suceeded");
  await expect(playground.panel).toContainText("lost here: status has no key `suceeded`");
  await expect(playground.verdict).toContainText("status has no key suceeded");
});

test("the explanation marks each operand to blame, and none that passed", async ({ playground }) => {
  await playground.paste("success condition", '!condition("Nothing") && (len(kind) > 50 || len(kind) < 1)');
  const marks = playground.panel.locator(".explanation").last().locator("mark");
  await expect(marks).toHaveText(["len(kind) > 50", "len(kind) < 1"]);
  await expect(playground.verdict).toContainText("len(kind) > 50 is false: len(kind) is");
});

test("each kind comes with conditions that are right at all its stages", async ({ playground, page }) => {
  const options = await playground.menu("Kind").locator("optgroup option").all();
  expect(options.length).toBeGreaterThan(30);
  test.setTimeout(options.length * 3000);
  for (const option of options) {
    const title = (await option.getAttribute("value")) ?? "";
    await playground.pick("Kind", title);
    const name = title.replaceAll("*", "\\*");
    await expect(playground.summary).toHaveText(new RegExp(`^Right at all \\d+ stages of ${name}$`));
    await expect(page.locator(".finding")).toHaveCount(0);
  }
});

test("a long condition has a line for each operand, and no trace of its names", async ({ playground }) => {
  const lines = playground.editor("success condition").locator(".cm-line");
  await playground.pick("Kind", "apps/Deployment");
  await expect(lines).toHaveText([/^status.observedGeneration >=/, /^&& /, /^&& /, /^&& /]);
  await playground.pick("Kind", "spark.apache.org/SparkApplication");
  await expect(lines).toHaveText([/^status.currentState/, /^&& .*max_by.*"Succeeded"$/]);
});

test("built-in conditions follow the dialect, and the user's own stay", async ({ playground }) => {
  const success = playground.editor("success condition");
  await playground.pick("Kind", "Pod");
  await playground.dialect("Katib");
  await expect(success).toHaveText('status.[@this].#(phase=="Succeeded")#');
  await playground.dialect("Argo");
  await expect(success).toHaveText("status.phase == Succeeded");
  await expect(playground.state).toHaveText("Failed");

  await playground.pick("Kind", "batch/Job");
  await expect(success).toHaveText('condition("Complete")');
  await expect(playground.notice).toContainText("can't be said in that dialect");

  await playground.paste("success condition", "status.mine == 1");
  await playground.dialect("Argo");
  await playground.pick("Kind", "Pod");
  await expect(playground.summary).toContainText("of Pod");
  await expect(success).toHaveText("status.mine == 1");
});

test("each tab has its text to copy", async ({ playground, page }) => {
  await playground.pick("Kind", "argoproj.io/Workflow");
  for (const [tab, text] of Object.entries({
    Katib: `failureCondition: '[status.[@this].#(phase=="Failed")#,`,
    Argo: "failureCondition: 'status.phase in (Failed, Error)'\n",
    Flux: "kind: Workflow\n  failed: ",
    "Argo CD": "resource.customizations.health.argoproj.io_Workflow: |",
    AST: 'Key("phase")',
    Bytecode: "Return",
  })) {
    await playground.tab(tab);
    await page.getByRole("button", { name: "Copy", exact: true }).click();
    await expect(playground.panel).toContainText("Copied");
    expect(await playground.clipboard()).toContain(text);
  }
});

test("a translation that can't be made says why", async ({ playground }) => {
  await playground.paste("failure condition", "age(status.startTime) > 60");
  await playground.tab("Katib");
  await expect(playground.panel).toContainText("can't translate failure");
  await expect(playground.panel.locator("pre")).toHaveText(/^successCondition: [^\n]*\n$/);
});

test("the examples show the classic mistakes", async ({ playground, page }) => {
  for (const [title, rule] of Object.entries({
    "A typo": "unknown-state",
    "A failed Pod": "pod-counter",
    "An ending that nobody covers": "uncovered-outcome",
    "Argo: ": "wrong-outcome",
    "Katib: ": "not-gjson",
  })) {
    await playground.example(title);
    await expect(page.locator(".finding small").first()).toHaveText(rule);
    await expect(playground.verdict).toContainText("unlike yours");
    await expect(playground.summary).toContainText("Wrong at");
  }
  await playground.click("Fix");
  await expect(playground.summary).toContainText("Right at all");
});

test("a completion takes the place of the whole word, by Tab too", async ({ playground, page }) => {
  await playground.paste("failure condition", 'condition("Faxx")');
  for (const key of ["ArrowLeft", "ArrowLeft", "ArrowLeft", "ArrowLeft", "Control+Space"])
    await page.keyboard.press(key);
  await expect(playground.completions).toHaveText(["Failed", "FailureTarget"]);
  // CodeMirror takes no key for a list that has only just opened.
  await page.keyboard.press("Shift", { delay: 200 });
  await page.keyboard.press("Tab");
  await expect(playground.editor("failure condition")).toHaveText('condition("Failed")');
});

test("the list opens for a key that was typed while the engine was busy", async ({ playground, page }) => {
  await playground.slowEngine(300);
  await playground.paste("failure condition", "statu");
  await page.keyboard.type("s.", { delay: 100 });
  await expect(page.getByRole("listbox")).toContainText("conditions");
});

test("with no clipboard, the text to copy is selected", async ({ playground, page }) => {
  await page.evaluate("delete Navigator.prototype.clipboard");
  await playground.tab("Katib");
  await page.getByRole("button", { name: "Copy", exact: true }).click();
  await expect(playground.panel).toContainText("copy it by hand");
  expect(await page.evaluate("String(getSelection())")).toMatch(/^successCondition: /);
});
