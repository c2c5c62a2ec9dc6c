import { z } from "zod";
import { condition, flag, kubeObject, listOf, name, optional, struct, text } from "./fields";

export const nodeInfo = struct({
  kubeletVersion: text,
  osImage: text,
  kernelVersion: text,
  containerRuntimeVersion: text,
  architecture: text,
});

export const Node = kubeObject({
  spec: struct({
    unschedulable: flag,
    taints: listOf({ key: name, value: text, effect: text, timeAdded: text }),
  }),
  status: struct({ nodeInfo, conditions: listOf({ ...condition, lastHeartbeatTime: text }) }),
});

export const Namespace = kubeObject({});

/** A hosted cluster holds its KubeletConfig as YAML under `config`. One word of it is kept. */
function topologyManagerPolicyIn(config: string | undefined): string | undefined {
  return config?.match(/^[^#\n]*?\btopologyManagerPolicy"?: *["']?([a-z-]+)/m)?.[1];
}

export const ConfigMap = kubeObject({
  data: optional(
    z
      .object({
        "configuration-hash": text,
        "server-version": text,
        "supported-versions": text,
        topologyManagerPolicy: text,
        config: text,
      })
      .transform(({ config, ...kept }) =>
        config ? { ...kept, topologyManagerPolicy: topologyManagerPolicyIn(config) } : kept,
      ),
  ),
});

function isEncodedHash(value: string): boolean {
  return /^[A-Za-z0-9+/]{11}=$/.test(value) && /^[0-9a-f]{8}$/.test(atob(value));
}

// Still in base64, as the API serves it. `oc adm inspect` writes "8 bytes long" in its place.
const hash = optional(z.string().transform((value) => (isEncodedHash(value) ? value : undefined)));

export const Secret = kubeObject({
  data: struct({
    "hc-configuration-hash": hash,
    "additional-trust-bundle-hash": hash,
    "cloud-config-hash": hash,
  }),
});
