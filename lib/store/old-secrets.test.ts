import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { captureOf } from "@/lib/capture/capture";
import { machineConfigPool, node, root } from "@/test/builders";
import { packCapture, unpackCapture, unpackReport } from "./packing";

const LEAKED = 'parse "http://bob:hunter two@proxy:3128": invalid port ":hunter two" after host';
const MASKED = 'parse "http://proxy:3128": invalid port ":***" after host';
const REASON = "machineconfiguration.openshift.io/reason";

test("a Capture that the first release stored is masked when it is read", () => {
  const { revisions, ...old } = root([machineConfigPool("worker"), node("w-0")]);
  old.objects.MachineConfigPool[0].status = {
    conditions: [{ type: "Degraded", reason: LEAKED, message: LEAKED }],
  };
  old.objects.Node[0].metadata.annotations = { [REASON]: LEAKED };
  const { objects } = unpackCapture(packCapture(captureOf("old", [old]))).roots[0];
  expect(objects.MachineConfigPool[0].status.conditions[0]).toMatchObject({
    reason: MASKED,
    message: MASKED,
  });
  expect(objects.Node[0].metadata.annotations[REASON]).toBe(MASKED);
});

test("so is its report", () => {
  const report = (value) => ({ findings: [{ id: "1", evidence: [{ label: "l", value, source: "s" }] }] });
  expect(unpackReport(gzipSync(JSON.stringify(report(LEAKED))))).toEqual(report(MASKED));
});
