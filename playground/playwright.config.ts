import { execFileSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const PORT = 4179;
const chromium = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();

export default defineConfig({
  projects: [
    { name: "tests", testDir: "tests" },
    { name: "agreement", testDir: "agreement" },
    { name: "benchmark", testMatch: "tools/benchmark.ts" },
    { name: "screenshot", testMatch: "tools/screenshot.ts" },
  ],
  forbidOnly: true,
  reporter: "list",
  timeout: 120_000,
  expect: { timeout: 15_000 },
  use: {
    baseURL: `http://127.0.0.1:${PORT}`,
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: { executablePath: chromium },
  },
  webServer: {
    command: `vite build && vite preview --host 127.0.0.1 --port ${PORT} --strictPort`,
    port: PORT,
    // A server that is killed outright leaves its lock behind, which can stop the next run's.
    gracefulShutdown: { signal: "SIGTERM", timeout: 5000 },
  },
});
