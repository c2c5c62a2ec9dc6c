import { captureOf } from "@/lib/capture/capture";
import { renderHtml } from "@/lib/report/render-html";
import { renderMarkdown } from "@/lib/report/render-markdown";
import { renderSlack } from "@/lib/report/render-slack";
import { packCapture, type PackedCapture, unpackCapture, unpackReport } from "@/lib/store/packing";

export const EXPORT_TASKS = {
  shareText({ report, link }: { report: Uint8Array; link: string }): { slack: string; markdown: string } {
    const unpacked = unpackReport(report);
    return { slack: renderSlack(unpacked, link), markdown: renderMarkdown(unpacked, link) };
  },

  htmlReport({
    report,
    ...heading
  }: {
    report: Uint8Array;
    title: string | null;
    note: string | null;
  }): string {
    return renderHtml(unpackReport(report), heading);
  },

  /** Captures that were given together read the same as one Capture with all their roots. */
  captureFile({ captures, name }: { captures: PackedCapture[]; name: string }): Uint8Array {
    const all = captures.map(unpackCapture);
    return packCapture(
      captureOf(
        name,
        all.flatMap((each) => each.roots),
        all.flatMap((each) => each.warnings),
      ),
    ).body;
  },
};
