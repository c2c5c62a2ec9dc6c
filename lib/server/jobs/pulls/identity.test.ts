import { expect, test } from "vitest";
import { captureOf } from "@/lib/capture/capture";
import { joinCaptures } from "@/lib/cluster/join-captures";
import { clusterVersion, hostedCluster, node, nodePool, root } from "@/test/builders";
import { identify } from "./identity";

const pulled = (objects) => root(objects, { layout: "live" });
const withUid = (name) => ({ ...node(name), metadata: { name, uid: `uid-${name}` } });
const keysOf = (...roots) => joinCaptures([captureOf("test", roots)]).clusters.map(({ key }) => key);

function failing(whole, kinds, state = "unreadable") {
  const each = (value) => Object.fromEntries(kinds.map((kind) => [kind, value]));
  return {
    ...whole,
    objects: { ...whole.objects, ...each(undefined) },
    coverage: { ...whole.coverage, ...each(state) },
  };
}

const hosting = [hostedCluster("a", "4.18.1"), nodePool("a", "workers", "4.18.1")];
const host = pulled([clusterVersion("4.18.1", "id-host"), withUid("master-0"), ...hosting]);
const guest = pulled([clusterVersion("4.18.1", "id-a"), withUid("worker-0")]);
const withoutId = pulled([withUid("node-0"), ...hosting]);

test.each([
  ["ClusterVersion", host, ["ClusterVersion"]],
  ["HostedCluster", host, ["HostedCluster", "HostedControlPlane"]],
  ["Node, on a cluster with no id", withoutId, ["Node"]],
])("a failed list of %s changes no key, however often it fails", (_, whole, kinds) => {
  // Something of its own is left, or the cluster would not be shown at all.
  whole.objects.Namespace = [{ metadata: { name: "default" }, source: "" }];
  const first = identify(whole, undefined);
  expect(first.root).toBe(whole);
  const second = identify(failing(whole, kinds), first.identity);
  const third = identify(failing(whole, kinds, "forbidden"), second.identity);
  expect(third.identity).toEqual(first.identity);
  for (const each of [second, third]) expect(keysOf(each.root)).toEqual(keysOf(whole));

  expect(() => identify(failing(whole, kinds), undefined)).toThrow(/no earlier pull says which cluster/);
  expect(identify(failing(whole, kinds, "forbidden"), undefined).root.knownAs).toBeUndefined();
});

test("a guest stays with its HostedCluster when either side's list fails", () => {
  const after = (whole, kind) => identify(failing(whole, [kind]), identify(whole, undefined).identity).root;
  expect(keysOf(after(host, "HostedCluster"), after(guest, "ClusterVersion"))).toEqual(["id-host", "id-a"]);
});
