import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Slots } from "./slots";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function queue(slots, count, lane = "fast", displaced = []) {
  const held = [];
  for (let index = 0; index < count; index++)
    slots.take(lane, () => displaced.push(index)).then((slot) => held.push(slot));
  return held;
}

test("admits the next only when one that keeps answering has finished", async () => {
  const held = queue(new Slots(2, 3000), 5);
  for (let round = 0; round < 5; round++) {
    await vi.advanceTimersByTimeAsync(2900);
    for (const slot of held) slot.heard();
  }
  expect(held).toHaveLength(2);
  held[0].release();
  await vi.advanceTimersByTimeAsync(0);
  expect(held).toHaveLength(3);
});

test("lets others past any number of silent clusters, and keeps what twice the limit have read", async () => {
  const displaced = [];
  const held = queue(new Slots(2, 3000), 9, "fast", displaced);
  await vi.advanceTimersByTimeAsync(3000);
  expect([held.length, displaced]).toEqual([4, []]);
  await vi.advanceTimersByTimeAsync(60_000);
  expect([held.length, displaced]).toEqual([9, [2, 3, 4, 5, 6]]);
});

test("never displaces a second try, which waits for another in the slow lane", async () => {
  const [slots, displaced] = [new Slots(1, 3000), []];
  const slow = queue(slots, 2, "slow", displaced);
  const fast = queue(slots, 2);
  await vi.advanceTimersByTimeAsync(60_000);
  expect([slow.length, fast.length, displaced]).toEqual([1, 2, []]);
  slow[0].release();
  await vi.advanceTimersByTimeAsync(0);
  expect(slow).toHaveLength(2);
});
