import { expect, projectFile, test } from "./page";

const RENDER = projectFile("examples/render.yaml");

const WILDCARD = `version: 1
rules:
  - group: '*.example.com'
    kind: '*'
    success: condition("Ready")
    stages:
      - {name: '0', state: Running, object: {status: {conditions: []}}}
      - {name: ready, state: Succeeded, object: {status: {conditions: [{type: Ready, status: 'True'}]}}}`;

const BUCKET = `apiVersion: storage.example.com/v1
kind: Bucket
status: {conditions: [{type: Ready, status: 'True'}]}`;

test("a rule file's kind has samples, a strip, findings and completion", async ({ playground, page }) => {
  await playground.pasteRuleFile(RENDER);
  await expect(playground.ruleFile).toContainText("In use, with 1 kind");
  await expect(playground.menu("Kind")).toHaveValue("example.com/Render");
  await expect(playground.menu("Stage")).toHaveValue("broken");
  await expect(playground.editor("success condition")).toHaveText('status.phase == "Done"');
  await expect(playground.summary).toHaveText("Right at all 6 stages of example.com/Render");
  await playground.dialect("Argo");
  await expect(playground.editor("success condition")).toHaveText("status.phase == Done");
  await playground.dialect("jobcond");

  await playground.paste("success condition", 'status.phase in ["Queued", "Done"]');
  await expect(playground.summary).toContainText("Wrong at 1 of");
  await expect(page.locator("#success .finding")).toContainText("queued");
  await playground.clickStage("queued");
  await expect(playground.verdict).toContainText(/Succeeded.*rule file Running, unlike yours/);

  await playground.type("failure condition", 'status.phase == "Can');
  await expect(playground.completions).toHaveText(["Cancelled"]);
});

test("the sample and untouched conditions follow an edit of the file", async ({ playground }) => {
  await playground.example("A kind of your own");
  await expect(playground.summary).toContainText("Right at all 6");
  await playground.clickStage("done");
  await playground.pasteRuleFile(RENDER.replaceAll("Done", "Finished"));
  await expect(playground.editor("success condition")).toHaveText('status.phase == "Finished"');
  await expect(playground.editor("document")).toContainText("Finished");
  await expect(playground.state).toHaveText("Succeeded");

  await playground.pasteRuleFile("");
  await expect(playground.menu("Kind").locator("optgroup option", { hasText: "Render" })).toHaveCount(0);
  await expect(playground.verdict).toContainText("its kind has no rule");
});

test("a stage that is clicked while the engine is busy outlasts an edit of the file", async ({
  playground,
}) => {
  await playground.example("A kind of your own");
  await playground.slowEngine(1000);
  await playground.stage("done").click();
  await playground.pasteRuleFile(RENDER.replaceAll("Done", "Finished"));
  await expect(playground.menu("Stage")).toHaveValue("done");
  await expect(playground.editor("document")).toContainText("Finished");
});

test("a wildcard's rule and stages are for each kind that it matches", async ({ playground }) => {
  await playground.paste("document", BUCKET);
  await playground.pasteRuleFile(WILDCARD);
  await expect(playground.editor("document")).toContainText("Bucket");
  await expect(playground.menu("Kind")).toHaveValue("*.example.com/*");
  await expect(playground.editor("success condition")).toHaveText('condition("Ready")');
  await expect(playground.verdict).toHaveText("✓Succeeded");

  await playground.pick("Stage", { label: "0" });
  await expect(playground.state).toHaveText("Running");
  await expect(playground.summary).toHaveText("Right at all 3 stages of *.example.com/*");
  await playground.pick("Stage", "Your document");
  await expect(playground.state).toHaveText("Succeeded");
});

test("a half that is added to, or in another dialect, is shown whole", async ({ playground }) => {
  await playground.pasteRuleFile(`version: 1
rules:
  - {group: '', kind: Pod, dialect: argo, success: status.phase == Done, orFailure: [status.reason == Evicted]}`);
  await expect(playground.editor("success condition")).toHaveText('status.phase == "Done"');
  await expect(playground.editor("failure condition")).toHaveText(/"Failed".*\|\|.*"Evicted"/);
  await expect(playground.menu("Kind").locator('option[value="Pod"]')).toHaveCount(1);
});

test("a kind with stages alone is there to write conditions for", async ({ playground }) => {
  await playground.pasteRuleFile(RENDER.replace(/ +success:.*\n +failure:.*\n/, ""));
  await expect(playground.menu("Kind")).toHaveValue("example.com/Render");
  await expect(playground.verdict).toContainText("written for another");
  await playground.paste("success condition", 'status.phase == "Done"');
  await playground.paste("failure condition", 'status.phase == "Broken"');
  await expect(playground.summary).toContainText("Wrong at 1 of the 6");
});

test("its rules and causes count under Causes", async ({ playground, page }) => {
  await playground.paste("document", projectFile("playground/agreement/objects.yaml"));
  await page.getByRole("tab", { name: "Causes" }).click();
  await expect(playground.panel).toContainText("no rule for example.com/Render gives a verdict");
  await expect(playground.panel).not.toContainText("BadScene");

  await playground.pasteRuleFile(projectFile("playground/agreement/rules.yaml"));
  await expect(playground.panel).toContainText(/Render film\/intro.*Failed.*BadScene.*exit 65/);
  await expect(playground.panel).toContainText(/Job film\/once.*has Succeeded by the built-in rule/);
  await expect(playground.verdict).toContainText(/Failed.*BadScene/);
  await expect(playground.summary).toContainText("give example.com/Render more stages");
});

test("a mistake is shown with its place, and the file is then not in use", async ({ playground, page }) => {
  for (const [text, note] of Object.entries({
    [RENDER.replace("success:", "succes:")]: /succes.*Line 5, column 5/,
    [RENDER.replace('== "Done"', '== == "Done"')]: /Line 5, column 27/,
    [RENDER.replace("state: Succeeded", "state: Done")]: /Done.*Line 13/,
    [RENDER.replace("kind: Render", "kind: *")]: /YAML.*Line 4/,
    [`# ${"x".repeat(1e6)}`]: /more than 1,000,000 characters/,
  })) {
    await playground.pasteRuleFile(text);
    await expect(playground.ruleFile.locator(".finding").first()).toContainText(note);
    await expect(playground.ruleFile).toContainText("Not in use");
    await expect(playground.verdict).toContainText("only the built-in rules are in use");
  }

  await playground.pasteRuleFile(`\ufeff${RENDER.replace(', "Cancelled"', "").replaceAll("\n", "\r\n")}`);
  await expect(playground.ruleFile).toContainText("In use, with 1 kind and");
  await expect(playground.ruleFile.locator(".finding").last()).toContainText("called off");
  await playground.ruleFile.getByRole("button", { name: "Line" }).last().click();
  await expect(playground.editor("rule file")).toBeFocused();
  await expect(page.locator(".stage.wrong")).toContainText("called off");
});

test("one that is pasted as the document is recognised, and costs no other", async ({ playground }) => {
  await playground.pasteRuleFile(WILDCARD);
  await playground.paste("document", RENDER);
  await expect(playground.verdict).toHaveText(/No verdict.*is a rule file/);
  await playground.click("Use it as the rule file");
  await expect(playground.summary).toHaveText("Right at all 6 stages of example.com/Render");
  await expect(playground.state).toHaveText("Failed");
  await playground.click("Back to what I had");
  await expect(playground.editor("rule file")).toContainText("*.example.com");
});

test("long names and many stages stay within the page", async ({ playground, page }) => {
  const stages = Array.from({ length: 60 }, (_, index) => ({
    name: `${"<b>Long".repeat(index === 0 ? 40 : 1)}${index}`,
    state: "Running",
    object: { status: { step: index } },
  }));
  const rule = { group: `${"a".repeat(200)}.com`, kind: "Render", success: "status.done", stages };
  await playground.pasteRuleFile(JSON.stringify({ version: 1, rules: [rule] }));
  await expect(playground.stage("<b>Long59")).toBeVisible();
  for (const width of [320, 1280]) {
    await page.setViewportSize({ width, height: 800 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
  }
});

test("a kind is fetched when it is picked, and no sooner", async ({ playground, page }) => {
  await page.addInitScript(`{
    const post = Worker.prototype.postMessage;
    window.fetched = [];
    Worker.prototype.postMessage = function (call) {
      if (call.request?.kind) fetched.push(call.request.kind.name);
      post.call(this, call);
    };
  }`);
  await page.reload();
  await expect(playground.summary).toContainText("batch/Job");
  await playground.pick("Kind", "apps/Deployment");
  await expect(playground.summary).toContainText("apps/Deployment");
  expect(await page.evaluate("fetched")).toEqual(["Job", "Deployment"]);
});
