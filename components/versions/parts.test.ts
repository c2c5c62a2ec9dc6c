import { expect, it } from "vitest";
import { shortPartsOf } from "./parts";

it.each([
  ["4.15.25", "4.15.28", "4.15.[25]"],
  ["4.17.0-rc.0", undefined, "4.17.0-rc.0"],
  ["5.14.0-284.79.1.el9_2", "5.14.0-284.77.1.el9_2", "5.14.0-284.[79].1.el9_2"],
  ["5.14.0-427.59.1.el9_4+rt", "5.14.0-427.59.1.el9_4", "5.14.0-427.59.1.el9_4+[rt]"],
  ["1.33.3-5.rhaos4.20.giteaa7ec8.el9", "1.33.3-3.rhaos4.20.git22d4f06.el9", "1.33.3-[5]"],
  ["1.36.5-202610051813.p2.gc31bc86.assembly.stream.el10", undefined, "1.36.5-202610051813"],
  ["4.18.0-0.ci.test-2024-10-24-124520-ci-op-2fcpj5j6-latest", undefined, "4.18.0…10-24"],
  ["4.20.0-0.nightly-2025-08-19-180353", "4.20.0-0.nightly-2025-08-12-153542", "4.20.0…08-[19]"],
  [
    "4.20.0-0.nightly-2025-08-19-180353",
    "4.20.0-0.nightly-2025-08-19-010101",
    "4.20.0-0.nightly-2025-08-19-[180353]",
  ],
])("marks where %s differs from %s", (text, against, expected) => {
  const parts = shortPartsOf(text, against);
  expect(parts.map((part) => (part.differs ? `[${part.text}]` : part.text)).join("")).toBe(expected);
});
