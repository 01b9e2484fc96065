import axe from "axe-core";
import { expect, test } from "./page";

for (const colorScheme of ["light", "dark"] as const) {
  for (const width of [1280, 320]) {
    test(`it fits ${width} pixels and passes axe, in the ${colorScheme} scheme`, async ({
      playground,
      page,
    }) => {
      await page.setViewportSize({ width, height: 800 });
      await page.emulateMedia({ colorScheme });
      await page.evaluate(axe.source);
      for (const title of ["A failed Pod", "Katib: ", "Why did it fail", "A kind of your own"]) {
        await playground.example(title);
        const { violations } = await page.evaluate<axe.AxeResults>("axe.run()");
        expect(violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`))).toEqual([]);
        expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
      }
    });
  }
}

test("the keyboard alone gets through the page", async ({ playground, page }) => {
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("Tab", "Enter", "Tab", "Tab", "Enter");
  await expect(playground.editor("success condition")).toHaveText('condition("Completed")');

  // Past Share, the notice and the dialects.
  await press("Tab", "Tab", "Tab", "Tab");
  await expect(playground.editor("success condition")).toBeFocused();
  await playground.settled();
  await press("Tab");
  await expect(page.getByRole("button", { name: "Change to" })).toBeFocused();
  await press("Tab", "Tab", "Tab", "Tab");
  await expect(playground.editor("document")).toBeFocused();

  await press("Tab", "End", "ArrowRight", "ArrowRight", "Enter");
  await expect(playground.menu("Stage")).toHaveValue("pending");
  await expect(playground.stage("pending")).toBeFocused();

  // Past the rule file.
  await press("Tab", "Tab", "ArrowRight", "ArrowRight", "Tab", "Tab", "Enter");
  await expect(playground.panel).toContainText("Copied");
  expect(await playground.clipboard()).toContain("successCondition");
});

test("no stage of any kind is out of view, at any width", async ({ playground, page }) => {
  const options = await playground.menu("Kind").locator("optgroup option").all();
  test.setTimeout(options.length * 5000);
  for (const option of options) {
    const title = (await option.getAttribute("value")) ?? "";
    await playground.pick("Kind", title);
    await expect(playground.summary).toContainText(title);
    for (const width of [320, 900, 1100, 1350]) {
      await page.setViewportSize({ width, height: 800 });
      const overflow = await page
        .locator("#strip")
        .evaluate((strip) => strip.scrollWidth - strip.clientWidth);
      expect(overflow, `${title} at ${width}`).toBe(0);
    }
  }
});
