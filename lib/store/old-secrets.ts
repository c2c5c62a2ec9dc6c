// Release 0.1.0 masked less in messages. What it stored is never rewritten, so it is masked each time it is read.
import type { Root } from "@/lib/capture/capture";
import { maskSecrets } from "@/lib/capture/secrets";
import type { Report } from "@/lib/report/report";

function maskMessages(value: unknown, isMessage = false): unknown {
  if (typeof value === "string") return isMessage ? maskSecrets(value) : value;
  if (Array.isArray(value)) return value.map((item) => maskMessages(item));
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [
      key,
      // A configuration is hash input, and was masked by rules of its own.
      key === "configuration"
        ? item
        : maskMessages(item, isMessage || /message$|reason$|^annotations$/i.test(key)),
    ]),
  );
}

/** That release wrote no revisions. */
export function maskOldRoot(root: Root): Root {
  return root.revisions ? root : { ...root, objects: maskMessages(root.objects) as Root["objects"] };
}

/** That release gave no cause ids, and quoted messages only as evidence. Other reports are not even parsed. */
export function maskOldReport(json: string): string {
  if (!json.includes('"evidence":') || json.includes('"causeId":')) return json;
  const report = JSON.parse(json) as Report;
  for (const { evidence } of report.findings)
    for (const each of evidence) each.value = maskSecrets(each.value);
  return JSON.stringify(report);
}
