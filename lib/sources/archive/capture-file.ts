import { CAPTURE_FORMAT_VERSION, type Capture, captureSchema } from "@/lib/capture/capture";
import { InputError } from "@/lib/capture/input-error";
import { describeIssue } from "@/lib/capture/root-builder";

/** Validates a Capture that was made elsewhere, and reduces it again. */
export function parseCapture(document: Record<string, unknown>, path: string): Capture {
  const { formatVersion } = document;
  if (typeof formatVersion === "number" && formatVersion > CAPTURE_FORMAT_VERSION) {
    throw new InputError(
      "unusable_input",
      `${path} is a Capture of format ${formatVersion}, from a newer Skewscope. This one reads format ${CAPTURE_FORMAT_VERSION}: upgrade it, or give it the original archive.`,
    );
  }
  const parsed = captureSchema.safeParse(document);
  if (parsed.success) return parsed.data;
  throw new InputError("unusable_input", `${path} is not a valid Capture. ${describeIssue(parsed.error)}`);
}
