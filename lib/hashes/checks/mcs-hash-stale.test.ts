import { describe, expect, it } from "vitest";
import { merge, object, runCheck } from "@/test/builders";
import {
  commitOf,
  configured,
  failingWorkers,
  hashOf,
  mcsConfigMap,
  operatorAt,
  REGISTRIES,
  tokenSecret,
  UNKNOWN_COMMIT,
  workers,
} from "@/test/hash-builders";
import { mcsHashStale } from "./mcs-hash-stale";

const run = (objects, facts = {}) => runCheck(mcsHashStale, objects, facts);
const operator = operatorAt(commitOf("v0.1.55"));
const [before, after] = [hashOf({}, "ocp-4.17"), hashOf(REGISTRIES, "ocp-4.17")];
const cluster = configured(REGISTRIES);
const lagging = (minutes) => [operator, mcsConfigMap(before), failingWorkers(before, after, minutes)];

describe("fires", () => {
  it("on a ConfigMap that lags an edit, and blames nothing else", () => {
    const [finding] = run([cluster, ...lagging(3)]).findings;
    expect(finding).toMatchObject({
      severity: "warning",
      confidence: "confirmed",
      subjects: [{ kind: "ConfigMap", namespace: "clusters-demo", name: "machine-config-server" }],
    });
    expect(finding.summary).toMatch(new RegExp(`${before} instead of ${after}.* 3 minutes; it should clear`));
    expect(finding.bug).toBeUndefined();
  });

  it.each([
    ["should have cleared by now", [cluster]],
    ["while the cluster is paused", [configured(REGISTRIES, "4.17.15", { spec: { pausedUntil: "true" } })]],
    [
      "operator is down",
      [cluster, object("Deployment", "clusters-demo/control-plane-operator", { spec: { replicas: 0 } })],
    ],
    [
      "reaches the HostedControlPlane",
      [cluster, object("HostedControlPlane", "clusters-demo/demo", { spec: { configuration: {} } })],
    ],
  ])("and says that it %s", (outlook, objects) => {
    expect(run([...objects, ...lagging(90)]).findings[0].summary).toContain(outlook);
  });

  it("and names the setting that the stored hash lacks", () => {
    const edited = {
      image: { registrySources: { blockedRegistries: ["bad.example.com", "worse.example.com"] } },
    };
    const failing = failingWorkers(after, hashOf(edited, "main"), 90);
    const [finding] = run([operator, configured(edited), mcsConfigMap(after), failing]).findings;
    expect(finding.confidence).toBe("confirmed");
    expect(JSON.stringify(finding.evidence)).toContain(
      "without spec.configuration.image.registrySources.blockedRegistries[1]",
    );
  });

  it("as a suspicion on a hash that may come from a new build", () => {
    const { findings } = run([operator, cluster, mcsConfigMap("0badf00d"), workers(), tokenSecret(after)]);
    expect(findings).toMatchObject([
      { confidence: "suspected", summary: expect.stringContaining("no known build reproduces it") },
    ]);
  });

  it("on the token of a paused pool once that pool fails", () => {
    const paused = merge(failingWorkers(after, before, 90), { spec: { pausedUntil: "true" } });
    const [finding] = run([operator, cluster, mcsConfigMap(after), paused]).findings;
    expect(finding.summary).toContain("while the NodePool is paused");
  });

  it("when neither operator has caught up", () => {
    const { findings } = run([operator, cluster, mcsConfigMap(before), workers(), tokenSecret(before)]);
    expect(findings).toMatchObject([{ subjects: [{ kind: "ConfigMap" }, { kind: "Secret" }] }]);
  });

  it("on a token that an old operator never refreshes (OCPBUGS-33377)", () => {
    const objects = [
      operatorAt(commitOf("v0.1.30")),
      cluster,
      mcsConfigMap(after),
      workers(),
      tokenSecret(before),
    ];
    expect(run(objects).findings).toMatchObject([
      { bug: "OCPBUGS-33377", subjects: [{ kind: "Secret", name: "token-workers-0000000a" }] },
    ]);
  });

  it("on a token that the faulty operator wrote before it was replaced", () => {
    const objects = [
      operator,
      cluster,
      mcsConfigMap(after),
      failingWorkers(after, hashOf(REGISTRIES, "v0.1.54"), 300),
    ];
    expect(run(objects).findings).toMatchObject([{ subjects: [{ kind: "Secret" }] }]);
  });

  it("on a condition that outlives the difference", () => {
    const { findings } = run([operator, cluster, mcsConfigMap(after), failingWorkers(before, after, 1)]);
    expect(findings[0].summary).toContain("agree again");
  });

  it("on an unexplained difference until it is over 10 minutes old", () => {
    const unexplained = (minutes) =>
      run([operatorAt(UNKNOWN_COMMIT), cluster, failingWorkers(after, "0badf00d", minutes)]);
    expect(unexplained(10).findings).toMatchObject([
      { confidence: "suspected", summary: expect.stringContaining("no known build reproduces 0badf00d") },
    ]);
    expect(unexplained(11).findings).toEqual([]);
  });
});

describe("stays quiet", () => {
  const settled = [operator, cluster, mcsConfigMap(after)];
  const expiring = {
    metadata: { annotations: { "hypershift.openshift.io/ignition-token-expiration-timestamp": "soon" } },
  };
  const target = object("MachineDeployment", "clusters-demo/workers", {
    spec: { template: { spec: { bootstrap: { dataSecretName: "user-data-workers-0000000b" } } } },
  });

  it.each([
    ["both have caught up", [workers(), tokenSecret(after)]],
    ["an expiring token keeps its old hash", [workers(), tokenSecret(before, "0000000a", expiring)]],
    [
      "a pool has moved on from the token",
      [workers(), target, tokenSecret(before), tokenSecret(after, "0000000b")],
    ],
    ["a pool is paused", [workers({ spec: { pausedUntil: "true" } }), tokenSecret(before)]],
    ["oc adm inspect elided the token", [workers(), tokenSecret("8 bytes long")]],
  ])("when %s", (_, objects) => {
    const { findings, clusters } = run([...settled, ...objects]);
    expect(findings).toEqual([]);
    expect(clusters.at(-1)?.passed).toEqual(["mcs-hash-stale"]);
  });

  it("when the two stored hashes are equal, as after a configuration was redacted by hand", () => {
    const stored = [mcsConfigMap("0badf00d"), workers(), tokenSecret("0badf00d")];
    expect(run([operator, cluster, ...stored]).findings).toEqual([]);
  });

  it("on a real mismatch", () => {
    expect(run([operatorAt(commitOf("v0.1.54")), cluster, mcsConfigMap(after)]).findings).toEqual([]);
  });
});

describe("cannot tell", () => {
  it("without the ConfigMap", () => {
    expect(run([operator, cluster]).unknowns[0].howToCollect).toContain(
      "machine-config-server -n clusters-demo",
    );
  });

  it.each([
    [cluster, { obfuscated: true }],
    [configured({ proxy: { noProxy: "x-ipv4-0000000001-x" } }), {}],
  ])("when names were obfuscated", (each, facts) => {
    expect(run([operator, each, mcsConfigMap("0badf00d")], facts)).toMatchObject({
      findings: [],
      unknowns: [{ missing: expect.stringContaining("obfuscated") }],
    });
  });
});
