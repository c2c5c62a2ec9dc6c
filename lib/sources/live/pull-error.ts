import { maskSecrets } from "@/lib/capture/secrets";

export type PullErrorCode =
  | "bad_kubeconfig"
  | "login_expired"
  | "login_failed"
  | "forbidden"
  | "untrusted_certificate"
  | "unreachable"
  | "timeout"
  | "server_error";

/** A pull that gave no Capture. The message is stored and shown, so it never holds a credential. */
export class PullError extends Error {
  constructor(
    readonly code: PullErrorCode,
    message: string,
  ) {
    super(maskSecrets(message));
  }
}
