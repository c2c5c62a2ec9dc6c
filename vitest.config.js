import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defaultExclude, defineConfig } from "vitest/config";

const ALL = "{lib,cli,components,test}/**/*.test.{ts,tsx}";
// These fake the clock or the environment, or start servers. The rest share loaded modules, which halves their time.
const STATEFUL = [
  "{cli,test}/**/*.test.ts",
  "lib/{server,store,history,registry}/**/*.test.ts",
  "lib/sources/**/{live,node}/*.test.ts",
];

export default defineConfig({
  resolve: { alias: { "@": fileURLToPath(new URL(".", import.meta.url)) } },
  test: {
    projects: [
      { extends: true, test: { name: "stateful", include: STATEFUL } },
      {
        extends: true,
        test: { name: "pure", include: [ALL], exclude: [...defaultExclude, ...STATEFUL], isolate: false },
      },
    ],
    // The default leaves a core idle, which on a small machine is half of them.
    maxWorkers: Math.min(availableParallelism(), 8),
    // Generous, because no test measures time: this only ends one that hangs.
    testTimeout: 120_000,
    hookTimeout: 180_000,
  },
});
