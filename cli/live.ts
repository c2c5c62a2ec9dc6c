// The options of the commands that pull live clusters, and one round of pulls.
import { type Command, Option } from "commander";
import { type Capture, captureOf } from "@/lib/capture/capture";
import { listed } from "@/lib/cluster/wording";
import { printable } from "@/lib/report/render-text";
import { repeatable, withVariable } from "./options";

export interface LiveOptions {
  kubeconfig?: string[];
  context?: string[];
}

function liveOptions(tokenSecretsFlags: string): Option[] {
  return [
    repeatable("--kubeconfig <file>", "pull the clusters of this file; repeat for more"),
    repeatable("--context <name>", "pull only this context; repeat for more"),
    new Option(tokenSecretsFlags, "also read the HyperShift Operator's hash, which needs every Secret"),
    new Option("--pull-concurrency <number>", "how many clusters to read at once; 2 by default"),
    new Option(
      "--request-timeout <seconds>",
      "how long to wait for each answer from a cluster; 60 by default",
    ),
  ];
}

export function withLiveOptions(command: Command): Command {
  for (const option of liveOptions("--token-secrets")) command.addOption(option);
  return command;
}

/** Only `serve` takes these from the environment, so that `check FILE` in its pod pulls nothing. */
export function addScheduleOptions(command: Command): void {
  // A plain flag would be switched on by any value of its variable, even "false".
  const options = [
    ...liveOptions("--token-secrets [true|false]"),
    new Option("--in-cluster [true|false]", "pull the cluster that this pod runs in, as its service account"),
    new Option("--pull-interval <minutes>", "how often to pull each cluster; 15 by default"),
    new Option("--keep-pulls <days>", "how long a pull that is not pinned is kept; 7 by default"),
  ];
  command.optionsGroup("Live clusters (docs/live-clusters.md):");
  for (const option of options) command.addOption(withVariable(option));
}

/** A cluster that fails becomes a warning, so that the others are still reported. Throws if they all fail. */
export async function pullAll(options: LiveOptions): Promise<{ captures: Capture[]; complete: boolean }> {
  const { parseLiveSettings } = await import("@/lib/server/settings");
  const { defaultTargets, kubeconfigTargets } = await import("@/lib/sources/live/targets");
  const { pullEach } = await import("@/lib/sources/live/pull-each");
  const { kubeconfig, context, tokenSecrets, pullConcurrency, requestTimeout } = parseLiveSettings(options);
  const targets = await (kubeconfig.length > 0
    ? kubeconfigTargets(kubeconfig, context)
    : defaultTargets(context));

  if (process.stderr.isTTY) console.error(printable(`Pulling ${listed(targets.map(({ name }) => name))}…`));
  const { captures, failures, gaps } = await pullEach(targets, pullConcurrency, {
    tokenSecrets,
    requestTimeoutMs: requestTimeout * 1000,
  });
  for (const { path, message } of [...failures, ...gaps]) console.error(printable(`${path}: ${message}`));
  if (captures.length === 0) throw new Error("No cluster could be pulled.");
  if (failures.length === 0) return { captures, complete: true };
  return {
    captures: [...captures, captureOf("clusters that could not be pulled", [], failures)],
    complete: false,
  };
}
