import { expect, it } from "vitest";
import { bundledBuilds, findBuild } from "@/lib/mcs-hash/builds";
import { hashConfiguration } from "@/lib/mcs-hash/hash";
import { differingFields, diffTexts } from "./text-diff";

it.each([
  [{ image: {} }, "ho-0.1.54", "ocp-4.17", ["image.imageStreamImportMode"]],
  [{ image: {} }, "main", "ocp-4.17", []],
  [
    { network: {}, scheduler: {} },
    "main",
    "ocp-4.15",
    ["network.networkDiagnostics", "scheduler.profileCustomizations"],
  ],
  [
    { authentication: { oidcProviders: [{}, {}] } },
    "ocp-4.15",
    "ocp-4.14",
    ["authentication.oidcProviders[].oidcClients"],
  ],
  [
    { apiServer: { additionalCORSAllowedOrigins: ["a", "x{2,}"] } },
    "main",
    "ocp-4.17",
    ["apiServer.additionalCORSAllowedOrigins[]"],
  ],
  [{ operatorhub: {} }, "main", "ocp-4.14-early", ["operatorhub"]],
])("names the field of %j that %s and %s disagree on", (configuration, first, second, fields) => {
  const text = (id) => hashConfiguration(configuration, findBuild(bundledBuilds, id)!).text!;
  expect(differingFields(text(first), text(second))).toEqual(fields);
});

it("tells an absent configuration from an empty one", () => {
  expect(differingFields("null", "{}")).toEqual(["spec.configuration"]);
});

it("keeps brackets and commas inside strings on their line", () => {
  expect(
    diffTexts('{"a":"[,}\\"","b":1}', '{"a":"[,}\\""}').map(({ side, text }) => `${side} ${text}`),
  ).toEqual(["both {", 'both "a":"[,}\\""', 'first "b":1', "both }"]);
});

it("still finds the field in a text that the mapper left invalid", () => {
  expect(differingFields('{"m":{"x\\}}', '{"m":{"x\\"imageStreamImportMode":""}}')).not.toEqual([]);
});
