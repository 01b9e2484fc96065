/** Times typing beside a 5 MB document. */

import { largeWorkflow, test } from "../tests/page";

const TYPED = 'status.phase == "Error" || count(status.nodes, phase == "Failed") > 3';
const MILLISECONDS_BETWEEN_KEYS = 100;

const workflow = largeWorkflow();
const yamlNode = ({ id, phase, name }: (typeof workflow.status.nodes)[number]): string =>
  `  - id: ${id}\n    phase: ${phase}\n    name: ${name}\n`;
const DOCUMENTS = {
  "JSON on one line": JSON.stringify(workflow),
  "JSON on many": JSON.stringify(largeWorkflow(34_000), null, 2),
  YAML: `apiVersion: ${workflow.apiVersion}\nkind: Workflow\nstatus:\n  nodes:\n${workflow.status.nodes.map(yamlNode).join("")}`,
};

/** Runs in the page. Collects the time from each key to the frame after it. */
function watchKeys(): number[] {
  const delays: number[] = [];
  const onKey = ({ timeStamp }: Event): void => {
    requestAnimationFrame(() => setTimeout(() => delays.push(performance.now() - timeStamp)));
  };
  addEventListener("keydown", onKey, { capture: true });
  return delays;
}

test("benchmark", async ({ playground, page }) => {
  const delays = await page.evaluateHandle(watchKeys);

  async function timeTyping(text: string): Promise<string> {
    await delays.evaluate((all) => all.splice(0));
    await page.keyboard.type(text, { delay: MILLISECONDS_BETWEEN_KEYS });
    await playground.settled();
    const times = (await delays.jsonValue()).toSorted((a, b) => a - b);
    return `${times[times.length >> 1]?.toFixed() ?? ""} (${times.at(-1)?.toFixed() ?? ""})`;
  }

  console.log("| Document | Size | A key in a condition | A key in the document |\n|---|--:|--:|--:|");
  for (const [name, text] of Object.entries(DOCUMENTS)) {
    await playground.paste("document", text);
    const inDocument = await timeTyping(" ".repeat(TYPED.length));
    await playground.paste("failure condition", "");
    const inCondition = await timeTyping(TYPED);
    console.log(`| ${name} | ${(text.length / 1e6).toFixed(1)} MB | ${inCondition} | ${inDocument} |`);
  }
});
