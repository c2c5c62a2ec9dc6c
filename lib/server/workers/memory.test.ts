import fc from "fast-check";
import { expect, test } from "vitest";
import { MEMORY_PER_BYTE, MemoryBudget } from "./memory";

const MIB = 2 ** 20;

test.each([
  [512, 42],
  [1024, 128],
  [2048, 256],
])("under a limit of %i MiB, one file may have %i MiB", (limit, file) => {
  expect(new MemoryBudget(limit * MIB).fileBytes).toBe(file * MIB);
});

test("claims that grow by turns all finish, and never hold more than the limit allows", async () => {
  const sizes = fc.array(fc.integer({ min: 1, max: 20 }), { minLength: 1, maxLength: 16 });
  const property = fc.asyncProperty(fc.constantFrom(2560, 3072, 8192), sizes, async (limit, steps) => {
    const budget = new MemoryBudget(limit * MIB);
    const held = steps.map(() => 0);
    const read = async (count, index) => {
      const claim = budget.claim();
      for (let step = 1; step <= count; step++) {
        await claim.growTo(step * 16 * MIB * MEMORY_PER_BYTE, new AbortController().signal);
        held[index] = Math.min(step * 16, 256) * MEMORY_PER_BYTE;
        expect(held.reduce((sum, each) => sum + each)).toBeLessThanOrEqual(limit - 1024);
      }
      held[index] = 0;
      claim.release();
    };
    await Promise.all(steps.map(read));
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test("one that has run out of patience is still granted what is free, but does not wait", async () => {
  const budget = new MemoryBudget(2048 * MIB);
  const [first, second] = [budget.claim(), budget.claim()];
  expect(await first.growTo(200 * MIB, AbortSignal.abort())).toBe(true);
  expect(await second.growTo(200 * MIB, AbortSignal.abort())).toBe(false);
  const patience = new AbortController();
  const waiting = second.growTo(200 * MIB, patience.signal);
  patience.abort();
  expect(await waiting).toBe(false);
  first.release();
  expect(await budget.claim().growTo(200 * MIB, AbortSignal.abort())).toBe(true);
});
