import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": fileURLToPath(new URL(".", import.meta.url)) } },
  test: {
    include: ["{lib,cli,components,test}/**/*.test.{ts,tsx}"],
    // Generous, because no test measures time: this only ends one that hangs.
    testTimeout: 120_000,
    hookTimeout: 180_000,
  },
});
