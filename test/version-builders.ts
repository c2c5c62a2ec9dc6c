// Constructed clusters for the tests of lib/versions. OS builds are invented, except where a test names its source.
import { addFacts, bundledCatalogue } from "@/lib/release/catalogue";
import { kubernetesMinorOf } from "@/lib/release/node-info";
import { machine, machineConfigPool, merge, minutesAgo, node, nodePool, object } from "./builders";

export const MC = "machineconfiguration.openshift.io";

/** What a node of this release reports. Each release has a build of its own. */
export function osOfRelease(release, overrides = {}) {
  const [major, minor, patch] = release.split(/[.-]/).map(Number);
  const day = `203001${String(patch).padStart(2, "0")}`;
  const build = major === 4 && minor < 19 ? `4${minor}.92.${day}0000-0` : `9.6.${day}-0`;
  return {
    osImage: `Red Hat Enterprise Linux CoreOS ${build} (Plow)`,
    kubeletVersion: `v1.${kubernetesMinorOf(release)}.${patch}`,
    ...overrides,
  };
}

export const buildOf = (release) => osOfRelease(release).osImage.split(" ")[5];

/** Knowledge with these facts added. A bare release stands for its build. */
export function knowing(...facts) {
  const filled = facts
    .map((fact) => (typeof fact === "string" ? { version: fact, osBuild: buildOf(fact) } : fact))
    .map((fact) => ({ evidence: "release-info", source: "release.json", ...fact }));
  return { catalogue: addFacts(bundledCatalogue, [{ schemaVersion: 1, facts: filled }]) };
}

export const condition = (type, status, minutes = 5, rest = {}) => ({
  type,
  status,
  lastTransitionTime: minutesAgo(minutes),
  ...rest,
});

/** A NodePool of the hosted cluster "hc", with a Machine for each nodeInfo: `<name>-0`, `<name>-1`… */
export function hostedPool(name, release, infos = [osOfRelease(release)], overrides = {}) {
  const size = { spec: { replicas: infos.length }, status: { replicas: infos.length } };
  const created = { metadata: { creationTimestamp: minutesAgo(9000) }, spec: { version: release } };
  return [
    nodePool("hc", name, release, merge(size, overrides)),
    ...infos.map((info, index) => machine("hc", name, `${name}-${index}`, info, created)),
  ];
}

export const guestNode = (name, pool, nodeInfo, overrides = {}) =>
  node(name, { "hypershift.openshift.io/nodePool": pool }, merge({ status: { nodeInfo } }, overrides));

export const configName = (pool, release) => `rendered-${pool}-${release}`;

export const renderedConfig = (pool, release, overrides = {}) =>
  object(
    "MachineConfig",
    configName(pool, release),
    merge({ metadata: { annotations: { [`${MC}/release-image-version`]: release } } }, overrides),
  );

/** A MachineConfigPool at `release`, on its way to `target`, with the rendered MachineConfigs of both. */
export function standalonePool(name, release, { target = release, ...overrides } = {}) {
  const configs = {
    spec: { configuration: { name: configName(name, target) } },
    status: { configuration: { name: configName(name, release) } },
  };
  return [
    machineConfigPool(name, merge(configs, overrides)),
    ...[...new Set([release, target])].map((each) => renderedConfig(name, each)),
  ];
}

/** A node that was given `release`, and last became Ready `readyFor` minutes ago. */
export function standaloneNode(name, pool, release, options = {}) {
  const { info = osOfRelease(release), desired = release, state = "Done", reason = "" } = options;
  const { ready = "True", readyFor = 9000, labels = {}, annotations = {} } = options;
  return node(
    name,
    { [`node-role.kubernetes.io/${pool}`]: "", ...labels },
    {
      metadata: {
        annotations: {
          [`${MC}/currentConfig`]: configName(pool, release),
          [`${MC}/desiredConfig`]: configName(pool, desired),
          [`${MC}/state`]: state,
          [`${MC}/reason`]: reason,
          ...annotations,
        },
      },
      status: { nodeInfo: info, conditions: [condition("Ready", ready, readyFor)] },
    },
  );
}

export const upgrading = (from, to) => ({
  desired: { version: to },
  history: [
    { state: "Partial", version: to },
    { state: "Completed", version: from },
  ],
});

export const asTableRow = (each) => ({ ...each, partial: "table" });

export function masterPod(component, host, tag, digit = "a") {
  const image = "registry.example/openshift3/ose-control-plane";
  return object("Pod", `kube-system/master-${component}-${host}`, {
    metadata: { labels: { "openshift.io/component": component } },
    spec: { nodeName: host, containers: [{ name: component, image: `${image}:${tag}` }] },
    status: {
      containerStatuses: [
        { name: component, imageID: `docker-pullable://${image}@sha256:${digit.repeat(64)}` },
      ],
    },
  });
}

export const openShift3Node = (name, kubeletVersion = "v1.10.0+b81c8f8") =>
  node(name, {}, { status: { nodeInfo: { kubeletVersion, osImage: "Red Hat Enterprise Linux" } } });

export const rpms = (host, version) =>
  object("HostPackages", host, {
    packages: [{ name: "atomic-openshift-node", version, release: "1.git.0.el7" }],
  });

export const ocVersion = (client, server) => object("OcVersion", "master", { client, server });

export const inventory = (variables) => object("Inventory", "hosts", variables);

/** Each finding as one line: severity, confidence and subjects. */
export const verdicts = (report) =>
  report.findings.map(
    ({ severity, confidence, subjects }) =>
      `${severity} ${confidence}: ${subjects.map(({ name }) => name).join(" ")}`,
  );

export const releaseInfoText = (release) =>
  `Name: ${release}\n\nComponent Versions:\n  machine-os ${buildOf(release)} Red Hat Enterprise Linux CoreOS\n`;
