import { expect, test } from "vitest";
import { parseQuantity } from "./quantity";

test.each([
  [4, 4],
  ["136260354048", 136260354048],
  ["1500m", 1.5],
  ["1.5Gi", 1610612736],
  ["2k", 2000],
  ["12e3", 12000],
  ["1E", 1e18],
  ["1GB", null],
  ["", null],
  [undefined, null],
])("%j is %j", (quantity, value) => expect(parseQuantity(quantity)).toBe(value));
