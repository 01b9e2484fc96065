/**
 * The page as a user works it. An action returns once the page has caught up with it, so the engine's speed
 * decides no test. Each test also fails on a script error, or a request to another host.
 */

import { readFileSync } from "node:fs";
import { test as base, expect, type Locator, type Page } from "@playwright/test";

export { expect };

type EditorName = "success condition" | "failure condition" | "document" | "rule file";
type MenuName = "Kind" | "Stage" | "Judge";

export class Playground {
  readonly verdict: Locator;
  readonly state: Locator;
  readonly panel: Locator;
  readonly notice: Locator;
  readonly summary: Locator;
  readonly ruleFile: Locator;
  /** Not those for an earlier key, which stay in view but can't be picked. */
  readonly completions: Locator;

  constructor(readonly page: Page) {
    this.verdict = page.getByRole("region", { name: "Verdict" });
    this.state = this.verdict.locator(".word");
    this.panel = page.getByRole("tabpanel");
    this.notice = page.locator("#notice");
    this.summary = page.locator("#strip-summary");
    this.ruleFile = page.locator("#rule-file");
    this.completions = page.locator(".cm-tooltip:not(.cm-tooltip-autocomplete-disabled) .cm-completionLabel");
  }

  async settled() {
    await expect(this.page.getByRole("main")).toHaveAttribute("aria-busy", "false");
  }

  editor(name: EditorName) {
    return this.page.getByRole("textbox", { name, exact: true });
  }

  menu(name: MenuName) {
    return this.page.getByRole("combobox", { name });
  }

  stage(name: string) {
    return this.page.locator(".stage", { has: this.page.getByText(name, { exact: true }) });
  }

  /** In place of all that the editor has. */
  async paste(name: EditorName, text: string) {
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.editor(name).press("ControlOrMeta+a");
    await this.page.keyboard.press(text === "" ? "Delete" : "ControlOrMeta+v");
    await this.settled();
  }

  async pasteRuleFile(text: string) {
    if (await this.editor("rule file").isHidden()) await this.ruleFile.locator("summary").click();
    await this.paste("rule file", text);
  }

  async type(name: EditorName, text: string) {
    await this.paste(name, "");
    await this.page.keyboard.type(text);
    await this.settled();
  }

  async pick(menu: MenuName, option: Parameters<Locator["selectOption"]>[0]) {
    await this.menu(menu).selectOption(option);
    await this.settled();
  }

  async click(button: string) {
    await this.page.getByRole("button", { name: button }).click();
    await this.settled();
  }

  async clickStage(name: string) {
    await this.stage(name).click();
    await this.settled();
  }

  async dialect(name: string) {
    await this.page.getByRole("radio", { name }).check();
    await this.settled();
  }

  async tab(name: string) {
    await this.page.getByRole("tab", { name, exact: true }).click();
  }

  async example(title: string) {
    await this.click("Examples");
    await this.click(title);
  }

  /** From now on, each of its answers comes that much later. */
  async slowEngine(milliseconds: number) {
    const [worker] = this.page.workers();
    await worker?.evaluate(
      `const post = self.postMessage; self.postMessage = (it) => setTimeout(post, ${milliseconds}, it); 0`,
    );
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }
}

export const test = base.extend<{ playground: Playground }>({
  playground: async ({ page, baseURL }, use) => {
    const troubles: string[] = [];
    page.on("pageerror", (error) => troubles.push(String(error)));
    page.on("console", (message) => message.type() === "error" && troubles.push(message.text()));
    page.context().on("request", (request) => {
      const isOwn = request.url().startsWith(`${baseURL ?? ""}/`) && request.method() === "GET";
      if (!isOwn) troubles.push(request.url());
    });
    const playground = new Playground(page);
    await page.goto("/");
    await playground.settled();
    await use(playground);
    expect(troubles).toEqual([]);
  },
});

export function projectFile(path: string) {
  return readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
}

export const FAILED_POD = `apiVersion: v1
kind: Pod
metadata: {name: etl}
status:
  phase: Failed
  reason: Evicted
  message: The node was low on memory
  custömField: x`;

/** Over 5 MB as JSON on one line. */
export function largeWorkflow(count = 50_000) {
  const nodes = Array.from({ length: count }, (_, id) => ({ id, phase: "Succeeded", name: "x".repeat(60) }));
  return { apiVersion: "argoproj.io/v1alpha1", kind: "Workflow", status: { nodes, phase: "Running" } };
}
