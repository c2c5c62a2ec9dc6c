// Writes a constructed must-gather. At scale 1 it has the files, objects and bytes of the real one in docs/performance.md.
import { createWriteStream, renameSync } from "node:fs";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { createTarPacker } from "modern-tar";
import { inspectTree, list, yaml } from "../../test/archives";
import { clusterVersion, machineConfigPool } from "../../test/builders";
import { configMap, logText, pod, secret, times, worker, workload } from "./objects";

const NAMESPACES = 64;
const PODS_PER_NAMESPACE = 5;
const LOGS_PER_POD = 6;
const UNKEPT_LISTS = 34;

export interface Shape {
  /** Multiplies the nodes and the namespaces, with all that is in them. */
  scale: number;
  logBytes: number;
}

// Deflate looks back 32 kB, so to it these texts are new every time.
const [filler, fillerList] = [
  logText(2 ** 22),
  yaml(
    list(
      times(10, (index) => configMap(`x/config-${index}`)),
      "ConfigMapList",
    ),
  ),
];

function* namespaceFiles(namespace, logBytes): Generator<[string, string]> {
  const folder = `namespaces/${namespace}`;
  const named = (count, make) => times(count, (index) => make(`${namespace}/operand-${index}`));
  const pods = named(PODS_PER_NAMESPACE, pod);
  yield [
    `${folder}/${namespace}.yaml`,
    yaml({ apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } }),
  ];
  yield [`${folder}/core/pods.yaml`, yaml(list(pods, "PodList"))];
  yield [`${folder}/core/configmaps.yaml`, fillerList.replaceAll("namespace: x", `namespace: ${namespace}`)];
  yield [`${folder}/core/secrets.yaml`, yaml(list(named(10, secret), "SecretList"))];
  yield [`${folder}/apps/deployments.yaml`, yaml(list(named(1, (name) => workload("Deployment", name))))];
  yield [`${folder}/apps/replicasets.yaml`, yaml(list(named(2, (name) => workload("ReplicaSet", name))))];
  for (let index = 0; index < UNKEPT_LISTS; index++)
    yield [`${folder}/example.io/kind${index}s.yaml`, filler.slice(0, 15_000)];
  for (const each of pods) {
    const podFolder = `${folder}/pods/${each.metadata.name}`;
    yield [`${podFolder}/${each.metadata.name}.yaml`, yaml(each)];
    for (let index = 0; index < LOGS_PER_POD; index++) {
      const container = `container-${Math.floor(index / 3)}`;
      const name = ["current", "previous", "previous.insecure"][index % 3];
      yield [`${podFolder}/${container}/${container}/logs/${name}.log`, filler.slice(-logBytes - 1)];
    }
  }
}

function* files({ scale, logBytes }: Shape): Generator<[string, string]> {
  const nodes = times(6 * scale, (index) => worker(`worker-${index}`));
  yield* Object.entries<string>(
    inspectTree([clusterVersion("4.18.1"), machineConfigPool("worker"), ...nodes]),
  );
  const perLog = Math.floor(logBytes / (NAMESPACES * scale * PODS_PER_NAMESPACE * LOGS_PER_POD));
  for (let index = 0; index < NAMESPACES * scale; index++)
    yield* namespaceFiles(`openshift-operand-${index}`, perLog);
}

export async function generate(path: string, shape: Shape): Promise<void> {
  const { readable, controller } = createTarPacker();
  const written = pipeline(
    Readable.fromWeb(readable as any),
    createGzip({ level: 4, chunkSize: 2 ** 20 }),
    createWriteStream(`${path}.part`),
  );
  for (const [name, text] of files(shape)) {
    const body = Buffer.from(text);
    const writer = controller.add({ name: `must-gather/${name}`, size: body.length }).getWriter();
    await writer.write(body);
    await writer.close();
  }
  controller.finalize();
  await written;
  renameSync(`${path}.part`, path);
}
