import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import type { Capture } from "./capture";

const VOLATILE = new Set(["capturedAt", "resourceVersion", "lastHeartbeatTime"]);

export function digestOf(text: string): string {
  return bytesToHex(sha256(utf8ToBytes(text)));
}

/** Equal for two pulls between which nothing changed but the time. */
export function captureDigest(capture: Capture): string {
  return digestOf(JSON.stringify(capture, (key, value: unknown) => (VOLATILE.has(key) ? undefined : value)));
}
