import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Slots } from "./slots";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function queue(slots, count) {
  const held = [];
  for (let index = 0; index < count; index++) slots.take().then((slot) => held.push(slot));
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

test("lets others past silent clusters, up to twice the limit", async () => {
  const held = queue(new Slots(2, 3000), 9);
  await vi.advanceTimersByTimeAsync(3000);
  expect(held).toHaveLength(4);
  await vi.advanceTimersByTimeAsync(10_000);
  expect(held).toHaveLength(4);
});
