import { Command } from "commander";
import { withAcknowledged } from "@/lib/report/acknowledgement-file";
import { analyse } from "@/lib/report/analyse";
import { knowledgeWith } from "@/lib/report/knowledge";
import { renderJunit } from "@/lib/report/render-junit";
import { renderText } from "@/lib/report/render-text";
import type { Report } from "@/lib/report/report";
import { printUnused, readAcknowledged } from "../acknowledged";
import { type LiveOptions, withLiveOptions } from "../live";
import { formatOption, type KnowledgeOptions, readKnowledgeFiles, withKnowledgeOptions } from "../options";
import { readClusters, takeReleaseInfo } from "../read";
import { terminal } from "../terminal";

const FORMATS = {
  text: (report: Report) => renderText(report, terminal()),
  json: (report: Report) => `${JSON.stringify(report, null, 2)}\n`,
  junit: renderJunit,
  html: async (report: Report) => (await import("@/lib/report/render-html")).renderHtml(report),
};

interface Options extends KnowledgeOptions, LiveOptions {
  format: keyof typeof FORMATS;
  acknowledged?: string;
}

export const check = withKnowledgeOptions(withLiveOptions(new Command("check")))
  .summary("report what is wrong with a cluster, and why")
  .description("Make one report from all the inputs.")
  .argument("[path...]", "archives, folders, `oc get` output and release info; - is standard input")
  .addOption(formatOption("text", "json", "junit", "html"))
  .option(
    "--acknowledged <file>",
    "a YAML list of {id, reason, until}: findings that do not set the exit status",
  )
  .addHelpText(
    "after",
    `
Examples:
  skewscope check must-gather.tar.gz
  skewscope check hypershift-dump/ --format json
  skewscope check must-gather.tar.gz --format html > report.html
  skewscope check must-gather.tar.gz --acknowledged known.yaml
  skewscope check --kubeconfig ~/.kube/config --context mgmt-01
  oc get hostedcluster,nodepool,machines.cluster.x-k8s.io -A -o json | skewscope check -

Exit status:
  0  nothing critical
  1  a critical finding that is not acknowledged
  2  bad usage, a named source could not be read at all, or a cluster failed on a kind`,
  )
  .action(async (given: string[], options: Options, command: Command) => {
    const { catalogue, builds } = await readKnowledgeFiles(options);
    const entries =
      options.acknowledged === undefined ? undefined : await readAcknowledged(options.acknowledged);
    const { files, paths } = await takeReleaseInfo(given);
    if (files.length > 0 && paths.length === 0 && !options.kubeconfig)
      command.error("error: release info names no cluster. Give an archive or a --kubeconfig with it");
    const knowledge = knowledgeWith({ catalogue: [...catalogue, ...files], builds });
    const { joined, complete } = await readClusters(paths, options, command);
    const found = analyse(joined, knowledge, {
      onFailure: ({ part, cluster, error }) =>
        console.error(`Part of an analysis failed: ${part}, on cluster ${JSON.stringify(cluster)}.`, error),
    });
    const report = entries ? withAcknowledged(found, entries, new Date().toISOString()) : found;
    printUnused(report);
    const isCritical = report.findings.some(
      ({ severity, acknowledged }) => severity === "critical" && !acknowledged,
    );
    process.exitCode = !complete ? 2 : isCritical ? 1 : 0;
    // Exiting at once saves the time that Node.js would take to tear down a large heap.
    process.stdout.write(await FORMATS[options.format](report), (error) => error || process.exit());
  });
