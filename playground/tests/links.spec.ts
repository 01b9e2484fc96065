import { randomBytes } from "node:crypto";
import { deflateSync, inflateSync } from "node:zlib";
import { expect, FAILED_POD, projectFile, test, type Playground } from "./page";

/** Made by version 1. It must open for as long as there is a playground. */
const STORED =
  "v1.eJyVzzFOw0AQheGrrF4akNZBaUdJRBPqSEg0LMXYOzgb7F3Ls05jWeIYdNScgwtxBOQEUdHQv1_63ggfuJEqg1AfNUVYvIToQSPqPg0dCLCI3AoI--QxWaTyeC5WFjpUlaiCoJnzoMvH23wI-rRcXHUHVtlsHO7njXjxDtcLWDxzaIZe_mp6YU1xjnanUOXfxKdqaCXOSu7Cg_QaUiRzWrk4a8nsk3exlcyeM5MZZzAZnlwsisLF_0Tl5OIFRmY8nyBzx6ERb83FR-ZHZ00rqlwLmXW5_fz4en97Xd-U28lFTN-bLneu";

function fragmentOf(json: string) {
  return `v1.${deflateSync(json).toString("base64url")}`;
}

async function copyLink({ page }: Playground, { withDocument = true } = {}) {
  await page.getByRole("button", { name: "Share…" }).click();
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("The link holds the whole document");
  await dialog.getByRole("checkbox").setChecked(withDocument);
  await dialog.getByRole("button", { name: "Copy link" }).click();
  await expect(dialog.getByRole("status")).not.toBeEmpty();
}

async function openAfresh(playground: Playground, url: string) {
  await playground.page.goto("about:blank");
  await playground.page.goto(url);
}

/** The test must dismiss the browser's question. */
async function reloadAndStay({ page }: Playground) {
  const asked = page.waitForEvent("dialog");
  await page.evaluate(() => setTimeout(location.reload.bind(location)));
  await asked;
}

test("a link restores the state, and nothing is put in the address before that", async ({
  playground,
  page,
}) => {
  await playground.paste("document", `kind: Other\n---\n${FAILED_POD}`);
  await playground.dialect("Argo");
  await playground.paste("failure condition", "status.reason == Evicted");
  await playground.pick("Judge", { index: 0 });
  await copyLink(playground);
  expect(page.url()).not.toContain("#");

  await openAfresh(playground, `${await playground.clipboard()}).`);
  await expect(playground.editor("failure condition")).toHaveText("status.reason == Evicted");
  await expect(page.getByRole("radio", { name: "Argo" })).toBeChecked();
  await expect(playground.editor("document")).toContainText("custömField");
  await expect(playground.menu("Judge")).toHaveValue("0");
});

test("a link without the document opens on a sample of its kind", async ({ playground }) => {
  await playground.paste("document", FAILED_POD);
  await copyLink(playground, { withDocument: false });
  await openAfresh(playground, await playground.clipboard());
  await expect(playground.menu("Kind")).toHaveValue("Pod");
  await expect(playground.menu("Stage")).toHaveValue("failed");
  await expect(playground.editor("document")).not.toContainText("etl");
});

test("a link of version 1 opens whole", async ({ playground, page }) => {
  await openAfresh(playground, `/#${STORED}`);
  await expect(playground.editor("success condition")).toHaveText('status.[@this].#(phase=="Succeeded")#');
  await expect(playground.editor("failure condition")).toHaveText('status.[@this].#(reason=="Evicted")#');
  await expect(page.getByRole("radio", { name: "Katib" })).toBeChecked();
  await expect(playground.menu("Judge")).toHaveValue("1");
  await expect(playground.verdict).toHaveText(/Failed.*Evicted.*<b>é😀<\/b>/);
});

test("a bad link is named, and loses nothing that was typed", async ({ playground, page }) => {
  await playground.paste("failure condition", "status.failed > 7");
  for (const [fragment, message] of [
    [STORED.slice(0, -9), "damaged or cut short"],
    ["v2.AAAA", "later version"],
    ["<img src=x>", "damaged"],
    [fragmentOf(" ".repeat(17 << 20)), "more than 16 MiB"],
    [fragmentOf('{"dialect": "cel"}'), "damaged"],
    [
      fragmentOf(
        '{"dialect":"argo","success":"","failure":"","kind":null,"document":"","object":0,"rules":1}',
      ),
      "damaged",
    ],
    ["v2.~", "later version"],
    [fragmentOf("null"), "damaged"],
  ] as const) {
    await page.goto(`/#${fragment}`);
    await expect(playground.notice).toContainText(message);
    await expect(playground.editor("failure condition")).toHaveText("status.failed > 7");
  }
  await page.goto(`/#${STORED}`);
  await playground.click("Back to what I had");
  await expect(playground.editor("failure condition")).toHaveText("status.failed > 7");

  await openAfresh(playground, "/#v1.AAAA");
  await expect(playground.notice).toContainText("damaged");
  await expect(playground.state).toHaveText("Succeeded");
});

test("leaving is asked about only with work that no link holds", async ({ playground, page }) => {
  let questions = 0;
  page.on("dialog", (dialog) => {
    questions++;
    void dialog.dismiss();
  });

  await playground.example("A typo that never fires");
  await page.reload();
  await playground.paste("failure condition", "status.failed > 7");
  await reloadAndStay(playground);
  await playground.example("A typo that never fires");
  await reloadAndStay(playground);
  await playground.click("Back to what I had");
  await expect(playground.editor("failure condition")).toHaveText("status.failed > 7");

  await copyLink(playground);
  await openAfresh(playground, await playground.clipboard());
  await playground.editor("failure condition").click();
  await page.reload();
  await expect(playground.editor("failure condition")).toHaveText("status.failed > 7");
  expect(questions).toBe(2);
});

test("a rule file travels in a link, and is not dropped unasked", async ({ playground, page }) => {
  page.on("dialog", (dialog) => void dialog.dismiss());
  await copyLink(playground);
  const packed = Buffer.from((await playground.clipboard()).split("#v1.")[1] ?? "", "base64url");
  expect(JSON.parse(inflateSync(packed).toString())).not.toHaveProperty("rules");
  await page.getByRole("button", { name: "Close" }).click();

  await playground.pasteRuleFile("version: 1\nrules: []");
  await reloadAndStay(playground);
  await playground.pasteRuleFile(projectFile("examples/render.yaml"));
  await playground.example("A typo");
  await expect(playground.editor("rule file")).toBeHidden();
  await reloadAndStay(playground);
  await playground.click("Back to what I had");
  await playground.clickStage("queued");

  await copyLink(playground, { withDocument: false });
  await openAfresh(playground, await playground.clipboard());
  await expect(playground.editor("rule file")).toContainText("kind: Render");
  await expect(playground.summary).toHaveText("Right at all 6 stages of example.com/Render");
  await expect(playground.menu("Stage")).toHaveValue("broken");
});

test("a document too large for a link is refused", async ({ playground, page }) => {
  await playground.paste("document", `data: ${randomBytes(1e6).toString("hex")}`);
  await copyLink(playground);
  await expect(page.getByRole("dialog")).toContainText("too large for a link");
});
