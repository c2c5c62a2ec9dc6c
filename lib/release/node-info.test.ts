import { expect, it } from "vitest";
import seen from "./fixtures/node-info.json";
import {
  kubeletMinor,
  kubernetesMinorOf,
  openshiftMinorOfKubelet,
  parseKernel,
  parseOsBuild,
  parseOsImage,
  parseRuntime,
} from "./node-info";

it.each(seen.osImages)("OS image %s", (text, family, build, openshiftMinor, rhelMajor) => {
  expect(parseOsImage(text)).toEqual({ family, build });
  if (build) expect(parseOsBuild(build)).toEqual({ openshiftMinor, rhelMajor });
});

it.each(seen.kernels)("kernel %s", (text, release, architecture, variant) => {
  expect(parseKernel(text)).toEqual({ release, architecture, variant });
  expect(parseKernel(`${text} (amd64)`)).toEqual({ release, architecture, variant });
});

it.each(seen.kubelets)("kubelet %s", (text, kubernetes, openshift) => {
  expect([kubeletMinor(text), openshiftMinorOfKubelet(text)]).toEqual([kubernetes, openshift]);
});

it.each(seen.runtimes)("runtime %s", (text, name, version, openshiftMinor) => {
  expect(parseRuntime(text)).toEqual({ name, version, openshiftMinor });
});

it("reads nothing into a placeholder", () => {
  expect([parseOsImage("<unknown>").build, kubeletMinor("<unknown>"), parseRuntime("<unknown>")]).toEqual([
    null,
    null,
    null,
  ]);
});

it.each([
  ["3.11.43", 11],
  ["4.1.9", 13],
  ["4.2.0", 14],
  ["4.3.8", 16],
  ["4.23.0", 36],
  ["5.0.0", 36],
  ["5.1.0", 37],
  ["latest", null],
])("OpenShift %s is built on Kubernetes 1.%s", (release, minor) => {
  expect(kubernetesMinorOf(release)).toBe(minor);
});
