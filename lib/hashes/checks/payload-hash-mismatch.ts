import { CLOUD_CONFIGS, MANAGED_TRUST_BUNDLE, TRUST_BUNDLE } from "@/lib/capture/kinds/payload-inputs";
import { type Check, type Command, fail, type Fault, type Need, pass, subjectOf } from "@/lib/cluster/check";
import type { Cluster } from "@/lib/cluster/cluster";
import { inNamespace, showPool } from "@/lib/cluster/commands";
import { duration, listed } from "@/lib/cluster/wording";
import { isTrue } from "@/lib/kube/conditions";
import { shell } from "@/lib/kube/shell";
import { GRACE_MINUTES } from "../diagnose";
import type { PayloadInput } from "../message";
import { nodePoolsOf } from "../observe";
import { type Comparison, comparePayloadInputs, hashesBundles } from "../payload-inputs";

const editedInPlace = (what: string, kind: string, field: string): string =>
  `A token Secret takes this hash once, when it is made, so an edit of the ${what} in place never clears. Put the old contents back, or put the new ones in a ${kind} of another name and set \`${field}\` to it, which replaces or updates every node.`;

const WORDS: Record<PayloadInput, { says: string; remedy: string; configMaps: string[] }> = {
  "pull-secret": {
    says: "the pull secret does not match the hash in the token Secret",
    remedy: editedInPlace("pull secret", "Secret", "spec.pullSecret"),
    configMaps: [],
  },
  "trust-bundle": {
    says: `ConfigMap ${TRUST_BUNDLE} does not match the hash in the token Secret`,
    remedy: editedInPlace("bundle", "ConfigMap", "spec.additionalTrustBundle"),
    configMaps: [TRUST_BUNDLE],
  },
  "managed-trust-bundle": {
    says: `ConfigMap machine-config-server holds another CA bundle than ${MANAGED_TRUST_BUNDLE}`,
    remedy:
      "The control plane operator writes both, from `spec.additionalTrustBundle` and the proxy's `trustedCA`. Check that it runs and that the cluster is not paused, and read its log for the error that stops it between the two.",
    configMaps: ["machine-config-server", MANAGED_TRUST_BUNDLE],
  },
  "cloud-config": {
    says: "the cloud config does not match the hash in the token Secret",
    remedy:
      "The HyperShift Operator rewrites this hash each time that it reconciles the NodePool. Check that the pool is not paused and has no other failing condition, and read that operator's log.",
    configMaps: CLOUD_CONFIGS,
  },
};

function commandsFor({ input, pools: [pool] }: Comparison, cluster: Cluster): Command[] {
  const { configMaps } = WORDS[input];
  const namespace = cluster.controlPlane?.namespace;
  const text = `${shell`oc get configmaps ${configMaps}`} ${inNamespace(namespace)} --ignore-not-found -o yaml`;
  return [
    ...(pool ? [showPool(pool, cluster)] : []),
    ...(namespace && configMaps.length > 0 ? [{ on: "management", text } as const] : []),
  ];
}

type Judgement = Pick<Fault, "severity" | "confidence" | "summary" | "remedy">;

function judge(
  { input, expected, actual, refusals: [refusal], pools }: Comparison,
  cluster: Cluster,
): Judgement {
  const { says, remedy } = WORDS[input];
  const odd = actual && expected.find(({ hash }) => hash !== actual.hash);
  const why = odd ? `${says} (expected ${odd.hash}, got ${actual.hash || "nothing"})` : says;
  const names = listed(pools.map(({ name }) => name)) || cluster.name;
  const nodes = `New nodes of ${names}`;
  const caution = "Until then, do not scale down or replace nodes.";
  if (!refusal) {
    return {
      severity: "warning",
      // The other two are rewritten after an edit, and may have been read in between.
      confidence: input === "trust-bundle" ? "confirmed" : "suspected",
      summary: `${nodes} will fail to ignite whenever no cached payload hides this: ${why}.`,
      remedy: `${remedy} ${caution}`,
    };
  }
  if (actual && expected.length >= pools.length && !odd) {
    return {
      severity: "warning",
      confidence: "suspected",
      summary: `NodePool ${refusal.pool.name} reports that ${says}, but the collected hashes agree again.`,
      remedy: "Collect the NodePool again. If the condition stays, read the ignition server's log.",
    };
  }
  const { minutes } = refusal;
  const isYoung = minutes !== null && minutes <= GRACE_MINUTES;
  return {
    severity: minutes === null || isYoung ? "warning" : "critical",
    confidence: isYoung ? "suspected" : "confirmed",
    summary: `${nodes} ${minutes === null ? "cannot ignite" : `have been unable to ignite for ${duration(minutes)}`}: ${why}.`,
    remedy: `${isYoung ? `Just after an edit this can clear by itself: collect again after ${GRACE_MINUTES} minutes. ` : ""}${remedy} ${caution}`,
  };
}

function faultOf(comparison: Comparison, cluster: Cluster): Fault {
  const { input, label, expected, actual, refusals, pools } = comparison;
  const hostedCluster = cluster.controlPlane?.hostedCluster;
  const hashes = [
    ...expected.map((each) => ({ ...each, side: "expected" })),
    ...(actual ? [{ ...actual, side: "found" }] : []),
  ];
  return {
    cause: input,
    trait: input,
    ...judge(comparison, cluster),
    subjects: [
      ...(hostedCluster ? [subjectOf("HostedCluster", hostedCluster)] : []),
      ...pools.map(({ object }) => subjectOf("NodePool", object)),
    ],
    evidence: [
      ...refusals.map(({ pool, message }) => ({
        label: `NodePool ${pool.name} condition ValidGeneratedPayload`,
        value: message,
        source: pool.object.source,
      })),
      ...hashes.map(({ side, hash, how, source }) => ({
        label: `${label} hash, ${side} (${how})`,
        value: hash || "empty",
        source,
      })),
    ],
    commands: commandsFor(comparison, cluster),
  };
}

/**
 * The NodePools' conditions are enough: the ConfigMaps and token Secrets only show a fault sooner. But where there is
 * something to compare, an older Capture must not pass by having dropped the ConfigMaps that its archive held.
 */
function needs(cluster: Cluster): Need[] {
  if (hashesBundles(cluster) || nodePoolsOf(cluster).length === 0) return [];
  const spec = cluster.controlPlane?.hostedCluster?.spec;
  const { proxy } = (spec?.configuration ?? {}) as { proxy?: { trustedCA?: { name?: string } } };
  const hasBundle = Boolean(spec?.additionalTrustBundle?.name || proxy?.trustedCA?.name);
  return hasBundle || comparePayloadInputs(cluster).some(({ state }) => state === "unknown")
    ? [{ kind: "ConfigMap", revision: 2, inControlPlane: true }]
    : [];
}

export const payloadHashMismatch: Check = {
  id: "payload-hash-mismatch",
  title: "A trust bundle, cloud config or pull secret is not the expected one",
  rule: "Before it makes a payload, the ignition server compares the pull secret, the trust bundles and the cloud config with what the operators recorded. While one differs, new nodes get no payload.",
  screen: "hashes",
  needs,
  run(cluster) {
    const faulty = comparePayloadInputs(cluster).filter(
      ({ state }) => state === "refused" || state === "differ",
    );
    if (faulty.length > 0) return faulty.map((comparison) => fail(faultOf(comparison, cluster)));
    const pools = nodePoolsOf(cluster);
    return pools.length > 0 && pools.every(({ object }) => isTrue(object, "ValidGeneratedPayload"))
      ? [pass]
      : [];
  },
};
