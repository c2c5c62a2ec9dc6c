import {
  type Check,
  type Command,
  fail,
  type Need,
  type Outcome,
  pass,
  subjectOf,
  unknown,
} from "@/lib/cluster/check";
import type { Cluster } from "@/lib/cluster/cluster";
import { gapOf } from "@/lib/cluster/commands";
import { counted, duration } from "@/lib/cluster/wording";
import { nodePoolsOf } from "@/lib/hashes/observe";
import { shortfallsOfMachineSets } from "../joining/machine-set";
import { shortfallOfNodePool } from "../joining/node-pool";
import { JOIN_MINUTES, type Shortfall, type Stop } from "../joining/shortfall";

const MOST_QUOTED = 200;

const WORDS: Record<Stop["step"], { says: string; remedy: string }> = {
  payload: {
    says: "the ignition payload cannot be made",
    remedy:
      "Fix what the condition names; the ignition server's log in the control plane's namespace has more. Until then, do not scale down or replace nodes.",
  },
  instance: {
    says: "no instance starts",
    remedy:
      "Fix what the provider reports, such as a quota, capacity, a subnet or credentials. A Machine in phase Failed is never tried again: delete it afterwards, and a new one is made.",
  },
  ignition: {
    says: "the instances run, but none has reached the ignition server",
    remedy:
      "Read an instance's console log. Check its way to the HostedCluster's `status.ignitionEndpoint`: DNS, routes, security groups, the proxy and the load balancer.",
  },
  node: {
    says: "the instances run, but no Node has registered",
    remedy:
      "Look for a pending certificate request. If there is none, read an instance's console log: it shows whether ignition finished, and whether the kubelet can pull its images and reach the API server.",
  },
};

const LOST = {
  says: "a Machine has failed since it joined, and is not replaced",
  remedy:
    "See in the provider's console that the instance is gone. Then delete the Failed Machine, and a new one is made. A MachineHealthCheck, or a NodePool's `autoRepair`, does that by itself.",
};

/** The last line, since a pool's summary starts with a count. */
function quote(message: string | undefined): string {
  const line = (message ?? "").trim().split("\n").at(-1)?.replace(/\.$/, "") ?? "";
  return line && ` (${line.length > MOST_QUOTED ? `${line.slice(0, MOST_QUOTED)}…` : line})`;
}

function countOf({ pool, wanted, joined, machines }: Shortfall): string {
  const name = `${pool.kind} ${pool.name}`;
  return joined < wanted
    ? `${name} has ${joined} of ${counted(wanted, "node")}`
    : `${name} waits for ${counted(machines.length, "new node")}`;
}

function outcomeOf(shortfall: Shortfall, cluster: Cluster): Outcome {
  const { pool, machines, stop, suspected, commands } = shortfall;
  const isYoung = shortfall.minutes !== null && shortfall.minutes < JOIN_MINUTES;
  // A Failed Machine stays so, however young it is.
  const isFinal = machines.some(({ status }) => status?.phase === "Failed");
  // An estimated capture time may be the Machine's own creation, which says nothing of its age.
  if (isYoung && !cluster.capturedAtIsEstimate) {
    if (!isFinal) return pass;
    // A health check or the autoscaler replaces it, so it may be the first to fail or the hundredth.
    const missing = `${countOf(shortfall)}, and a new Machine has failed${quote(stop?.message)}. It is too early to tell whether that lasts.`;
    return unknown(gapOf(missing, shortfall.collect));
  }
  const minutes = isYoung ? null : shortfall.minutes;
  if (!stop || (minutes === null && !isFinal)) {
    const missing = `${countOf(shortfall)}, and nothing collected shows ${stop ? "for how long" : "why"}.`;
    return unknown(gapOf(missing, shortfall.collect));
  }
  const { says, remedy } = stop.isLost ? LOST : WORDS[stop.step];
  const requests: Command = {
    on: pool.kind === "NodePool" ? "guest" : shortfall.collect.on,
    text: "oc get csr",
  };
  const wait =
    minutes === null ? "" : ` after ${cluster.capturedAtIsEstimate ? "at least " : ""}${duration(minutes)}`;
  return fail({
    cause: `${pool.kind}/${pool.name}`,
    trait: says,
    severity: "critical",
    confidence: suspected ? "suspected" : "confirmed",
    subjects: [pool, ...machines.map((machine) => subjectOf("Machine", machine))],
    summary: `${countOf(shortfall)}${wait}: ${says}${quote(stop.message)}.`,
    remedy,
    evidence: [
      { label: "First step that fails", value: stop.step, source: stop.evidence[0]?.source ?? "" },
      ...stop.evidence,
    ],
    commands: stop.step === "node" ? [...commands, requests] : commands,
  });
}

/** Input without any Machine API object, such as a list of Nodes, leaves nothing to ask about. */
function machineApiNeeds({ role, coverage }: Cluster): Need[] {
  const kinds = ["OpenShiftMachineSet", "OpenShiftMachine"] as const;
  return role === "hosted" ? [] : kinds.filter((kind) => coverage[kind] !== undefined);
}

export const nodesNotJoining: Check = {
  id: "nodes-not-joining",
  title: "New nodes do not join",
  rule: `A new node needs an ignition payload, an instance, a way to the ignition server, and then registers its Node. A pool that has waited ${JOIN_MINUTES} minutes for one is stuck at the first of these steps that fails.`,
  screen: "updates",
  needs(cluster) {
    const isWaiting = nodePoolsOf(cluster).some((pool) => {
      const shortfall = shortfallOfNodePool(pool, cluster);
      return typeof shortfall === "object" && shortfall.machines.length > 0;
    });
    return isWaiting ? [{ kind: "Machine", revision: 2 }] : machineApiNeeds(cluster);
  },
  run(cluster) {
    const ofPools = nodePoolsOf(cluster).map((pool) => shortfallOfNodePool(pool, cluster));
    const shortfalls = [
      ...ofPools.filter((each) => typeof each === "object"),
      ...shortfallsOfMachineSets(cluster),
    ];
    const outcomes = shortfalls.map((shortfall) => outcomeOf(shortfall, cluster));
    // A pool that is short for another check's reason is not this one's to pass.
    if (ofPools.some((each) => each === "explained" || each === "unknown"))
      return outcomes.filter(({ result }) => result !== "pass");
    const hasPools = ofPools.length + cluster.objects.OpenShiftMachineSet.length > 0;
    return outcomes.length === 0 && hasPools ? [pass] : outcomes;
  },
};
