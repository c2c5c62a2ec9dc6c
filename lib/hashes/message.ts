export interface MessageHashes {
  /** A: what the control plane operator wrote into the ConfigMap. It can be empty. */
  controlPlane: string;
  /** B: what the HyperShift Operator wrote into the token Secret. */
  operator: string;
}

/** Reads the ignition server's "configmap is out of date, waiting for update A != B". */
export function parseMessage(message: string): MessageHashes | null {
  const [, controlPlane = "", operator] =
    /waiting\s+for\s+update\s+(?:(\w+)\s+)?!=\s+(\w+)/.exec(message) ?? [];
  return operator ? { controlPlane, operator } : null;
}
