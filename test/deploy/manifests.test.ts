// Applies deploy/ to a real API server with the real kubectl. No pod runs there: container.test.ts covers the start.
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ControlPlane, findControlPlane, minimalCrd } from "../control-plane";
import { writeKubeconfig } from "../kubeconfig";
import { findTools } from "../tools";

const programs = await findControlPlane("the tests of deploy/");
const client = await findTools("the tests of deploy/", { kubectl: "kubernetes-client" });

describe.runIf(programs && client)("on a real API server", () => {
  let plane;
  const kubectl = (...args) =>
    promisify(execFile)(client.kubectl, ["--cache-dir", plane.folder, "-n", "skewscope", ...args], {
      env: { ...process.env, HOME: plane.folder, KUBECONFIG: join(plane.folder, "kubeconfig") },
    });
  const get = async (...what) => JSON.parse((await kubectl("get", ...what, "-o", "json")).stdout);

  beforeAll(async () => {
    plane = await ControlPlane.start(programs);
    writeKubeconfig(join(plane.folder, "kubeconfig"), [plane.context("admin")]);
    await plane.installCrds([
      minimalCrd({ group: "route.openshift.io", plural: "routes", kind: "Route", namespaced: true }),
    ]);
    const labels = { "pod-security.kubernetes.io/enforce": "restricted" };
    await plane.create([{ apiVersion: "v1", kind: "Namespace", metadata: { name: "skewscope", labels } }]);
  });
  afterAll(() => plane?.stop());

  const admit = (spec) =>
    plane.request("POST", "/api/v1/namespaces/skewscope/pods?dryRun=All", {
      metadata: { name: "pod" },
      spec,
    });

  // In this order, the second is also the move from SQLite to PostgreSQL.
  test.each([
    ["deploy", { replicas: 1, strategy: "Recreate", hasVolume: true, hasDatabase: false }],
    ["deploy/postgresql", { replicas: 2, strategy: "RollingUpdate", hasVolume: false, hasDatabase: true }],
  ])("%s applies, and the restricted level admits its pod", async (folder, expected) => {
    await kubectl("apply", "--validate=strict", "-k", folder);
    const { replicas, strategy, template } = (await get("deployment", "skewscope")).spec;
    const { containers, volumes } = template.spec;
    expect({
      replicas,
      strategy: strategy.type,
      hasVolume: volumes.some((volume) => volume.persistentVolumeClaim),
      hasDatabase: containers[0].env.some(({ name }) => name === "DATABASE_URL"),
    }).toEqual(expected);

    await admit(template.spec);
    await expect(admit({ ...template.spec, securityContext: {} })).rejects.toThrow(/PodSecurity/);
    // OpenShift refuses a user id from outside the namespace's range.
    expect(JSON.stringify(template)).not.toMatch(/runAsUser|fsGroup/);
    for (const container of containers)
      expect(container).toMatchObject({
        image: expect.stringContaining("/"),
        securityContext: { readOnlyRootFilesystem: true },
        resources: { limits: { cpu: expect.any(String), memory: expect.any(String) } },
        readinessProbe: { httpGet: {} },
        livenessProbe: { httpGet: {} },
      });
  });

  test("people reach the proxy, and scripts the API listener", async () => {
    const [service, { spec }] = [await get("service", "skewscope"), await get("deployment", "skewscope")];
    expect(spec.template.metadata.labels).toMatchObject(service.spec.selector);
    const reached = (await get("routes")).items.map((route) => {
      expect(route.spec.to.name).toBe(service.metadata.name);
      const { targetPort } = service.spec.ports.find(({ name }) => name === route.spec.port.targetPort);
      const { name } = spec.template.spec.containers.find(({ ports }) => ports[0].name === targetPort);
      return [route.metadata.name, route.spec.tls.termination, name];
    });
    expect(reached).toEqual([
      ["skewscope", "reencrypt", "oauth-proxy"],
      ["skewscope-api", "edge", "skewscope"],
    ]);
  });

  test("the proxy's review passes for those who are given the user role, and no others", async () => {
    const { args } = (await get("deployment", "skewscope")).spec.template.spec.containers[1];
    const { resourceName, ...review } = JSON.parse(/--openshift-sar=(.*)/.exec(args.join("\n"))[1]);
    await kubectl("create", "rolebinding", "sre", "--role=skewscope-user", "--group=sre");
    const allowed = async (group) => {
      const spec = {
        user: "someone",
        groups: [group],
        resourceAttributes: { ...review, name: resourceName },
      };
      const path = "/apis/authorization.k8s.io/v1/subjectaccessreviews";
      return (await plane.request("POST", path, { spec })).status.allowed;
    };
    await expect.poll(() => allowed("sre"), { timeout: 30_000 }).toBe(true);
    expect(await allowed("system:authenticated")).toBe(false);
  });
});
