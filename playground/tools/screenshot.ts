/** Takes the README's picture. */

import { test } from "../tests/page";

test.use({ viewport: { width: 1360, height: 800 } });

test("screenshot", async ({ playground, page }) => {
  await playground.example("A failed Pod");
  await page.getByRole("button", { name: "Dismiss" }).click();
  await page.screenshot({ path: "../docs/playground.png", fullPage: true });
});
