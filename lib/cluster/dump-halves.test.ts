import { describe, expect, test } from "vitest";
import { captureOf } from "@/lib/capture/capture";
import { readInputs } from "@/lib/sources/archive/read-inputs";
import { inputs, inspectTree, tar, under } from "@/test/archives";
import { clusterVersion, hostedCluster, machine, node, nodePool, object, root } from "@/test/builders";
import { joinCaptures } from "./join-captures";

const tree = (path, objects, facts = {}) =>
  captureOf(path, [root(objects, { path, layout: "inspect", ...facts })]);
const outline = (...captures) => {
  const { clusters, warnings } = joinCaptures(captures);
  return {
    clusters: clusters.map(({ name, nodes }) => [name, ...nodes.map((each) => each.name)].join(" ")),
    warnings: warnings.map(({ message }) => message),
  };
};

const hosting = [hostedCluster("a", "4.17.15"), nodePool("a", "np", "4.17.15")];
const management = [...hosting, object("HostedControlPlane", "clusters-a/a"), machine("a", "np", "guest-0")];
const guestNode = (name, pool = "np") => node(name, { "hypershift.openshift.io/nodePool": pool });

describe("a guest half that is added to its management half", () => {
  const dump = tree("dump", management);

  test("is said to be missing until then", () => {
    expect(outline(dump).warnings).toEqual([expect.stringMatching(/no guest half.*hostedcluster-a/)]);
    expect(outline(tree("hub", hosting)).warnings).toEqual([]);
  });

  test.each([
    ["its folder and a node's name", [node("guest-0"), clusterVersion("4.17.15", "another")], "a"],
    ["a node's name and pool, without the folder", [guestNode("guest-0")], undefined],
  ])("joins by %s", (_, objects, guestOf) => {
    const halves = [dump, tree("guest", objects, { guestOf })];
    expect(outline(...halves)).toEqual({ clusters: ["a guest-0"], warnings: [] });
    expect(joinCaptures(halves).clusters[0]).toMatchObject({ key: "id-a", coverage: { Node: "read" } });
  });

  test.each([
    ["no HostedCluster here is named b", [guestNode("guest-0")], "b"],
    ["none of its nodes is the node of a Machine", [guestNode("guest-9")], "a"],
    ["none of its nodes is the node of a Machine", [guestNode("guest-0", "another")], undefined],
    ["it has no Node", [clusterVersion("4.17.15", "another")], "a"],
    ["its cluster id is not", [guestNode("guest-0"), clusterVersion("4.17.15", "another")], undefined],
  ])("stays apart when %s", (reason, objects, guestOf) => {
    const { clusters, warnings } = outline(dump, tree("guest", objects, { guestOf }));
    expect(clusters).toHaveLength(2);
    expect(warnings[0]).toContain(reason);
  });
});

describe("a table of Machines", () => {
  const MACHINES =
    "NAME      CLUSTER   NODENAME   PHASE     AGE\nnp-x7k2   a-infra   guest-1    Running   3h\n";
  const POOLS =
    "NAME   CLUSTER   DESIRED NODES   CURRENT NODES   AUTOSCALING   AUTOREPAIR   VERSION   UPDATINGVERSION\nnp     a         1               1               False         False        4.17.15   False\n";
  const read = (text, isAddition = true) => readInputs(inputs({ paste: text }), { isAddition });

  test("takes its pools from the rest of the snapshot, with or without namespaces", async () => {
    for (const pools of [tree("hub", hosting), await read(POOLS)]) {
      expect(outline(pools, await read(MACHINES))).toEqual({ clusters: ["a guest-1"], warnings: [] });
      expect(joinCaptures([pools, await read(MACHINES)]).clusters[0].pools[0].nodes).toHaveLength(1);
    }
  });

  test("is refused alone, and left out with a warning if no pool, or more than one, fits", async () => {
    await expect(read(MACHINES, false)).rejects.toThrow("their NodePool is not known");
    const namesake = nodePool("b", "np", "4.17.15", { metadata: { namespace: "other", uid: "other" } });
    for (const objects of [[hosting[0]], [...hosting, namesake]]) {
      const { clusters, warnings } = outline(tree("hub", objects), await read(MACHINES));
      expect(clusters.join()).not.toContain("guest-1");
      expect(warnings).toEqual([expect.stringContaining("1 of the Machines were left out")]);
    }
  });
});

test("an archive is no longer cut short once the whole of it is added, but another dump does not make it whole", async () => {
  const archive = (resourceVersion) => {
    const nodes = ["n-0", "n-1", "n-2"].map((name) => node(name, {}, { metadata: { resourceVersion } }));
    return tar(under("dump", inspectTree(nodes)));
  };
  const read = (name, content) => readInputs(inputs({ [name]: content }));
  const whole = Buffer.from(await archive("1"));
  const cut = await read("dump.tar", whole.subarray(0, whole.lastIndexOf("n-2")));
  expect(outline(cut).warnings.join()).toContain("truncated");
  for (const name of ["dump.tar", "again.tar"])
    expect(outline(cut, await read(name, whole))).toEqual(outline(await read(name, whole)));
  expect(outline(cut, await read("dump.tar", await archive("2"))).warnings.join()).toContain("truncated");
});
