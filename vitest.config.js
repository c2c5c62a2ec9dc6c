import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": fileURLToPath(new URL(".", import.meta.url)) } },
  test: {
    include: ["{lib,cli,components,test}/**/*.test.{ts,tsx}"],
    // The default leaves a core idle, which on a small machine is half of them.
    maxWorkers: Math.min(availableParallelism(), 8),
    // Generous, because no test measures time: this only ends one that hangs.
    testTimeout: 120_000,
    hookTimeout: 180_000,
  },
});
