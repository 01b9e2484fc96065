import { readFileSync } from "node:fs";
import { defineConfig, type Plugin } from "vite";

/** The page hands out the WebAssembly module, so its licences go with it. */
const engineLicences: Plugin = {
  name: "engine-licences",
  generateBundle() {
    for (const fileName of ["LICENSE", "NOTICE"]) {
      const source = readFileSync(new URL(`../bindings/go/${fileName}`, import.meta.url));
      this.emitFile({ type: "asset", fileName, source });
    }
  },
};

export default defineConfig({
  // It may be hosted under any path.
  base: "./",
  plugins: [engineLicences],
  build: { license: { fileName: "script-licences.txt" }, chunkSizeWarningLimit: 600 },
  worker: { format: "es" },
});
