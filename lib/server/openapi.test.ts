import { readdirSync, readFileSync } from "node:fs";
import { Validator } from "@seriousme/openapi-schema-validator";
import { afterAll, beforeAll, expect, test } from "vitest";
import { z } from "zod";
import { getFinding, getOverview, listClusters, searchFleet } from "@/lib/api/endpoints/fleet";
import { reportSchema } from "@/lib/api/report-schema";
import { captureOf } from "@/lib/capture/capture";
import { hostedCluster, nodePool, root } from "@/test/builders";
import { startServer } from "@/test/server";
import { ROUTES } from "./routes";

let server, document;
beforeAll(async () => {
  server = await startServer();
  document = (await server.request("/api/v1/openapi.json")).json;
});
afterAll(() => server.stop());

const operationOf = ({ method, path }) =>
  document.paths[path.replace(/:(\w+)/g, "{$1}")][method.toLowerCase()];

function validatorOf(endpoint) {
  const { schema } = operationOf(endpoint).responses[200].content["application/json"];
  const text = JSON.stringify({ ...schema, $defs: document.components.schemas });
  return z.fromJSONSchema(JSON.parse(text.replaceAll("#/components/schemas/", "#/$defs/")));
}

test("the document is valid OpenAPI 3.1", async () => {
  expect(await new Validator().validate(structuredClone(document))).toEqual({ valid: true });
});

test("it has every route, with its access and each parameter of its path", () => {
  const ids = new Set();
  for (const { endpoint } of ROUTES) {
    const { operationId, security, parameters } = operationOf(endpoint);
    ids.add(operationId);
    expect(security).toEqual(endpoint.access === "open" ? [] : [{ token: [endpoint.access] }]);
    const inPath = parameters
      .filter((each) => each.in === "path" && each.required)
      .map(({ name }) => `:${name}`);
    expect(inPath).toEqual(endpoint.path.match(/:\w+/g) ?? []);
  }
  expect(ids.size).toBe(ROUTES.length);
});

test("real answers fit it, and the Report's schema leaves nothing out", async () => {
  const { id } = (await server.request("/api/v1/demo", { method: "POST" })).json;
  const report = (await server.request(`/api/v1/snapshots/${id}/report`)).json;
  expect(reportSchema.parse(report)).toEqual(report);
  const validator = validatorOf({ method: "GET", path: "/api/v1/snapshots/:id/report" });
  expect(validator.safeParse(report).error).toBeUndefined();
  expect(
    validator.safeParse({ ...report, findings: [{ ...report.findings[0], severity: "dire" }] }).success,
  ).toBe(false);

  for (const path of ["/api/v1/snapshots", "/api/v1/snapshots/:id", "/api/v1/audit", "/api/v1/checks"]) {
    const { json } = await server.request(path.replace(":id", id));
    expect(validatorOf({ method: "GET", path }).safeParse(json).error).toBeUndefined();
  }
});

test("the fleet's answers have schemas that leave nothing out", async () => {
  const skewed = [hostedCluster("a", "4.18.1"), nodePool("a", "workers", "4.14.1")];
  const capture = captureOf("test", [root(skewed, { capturedAt: new Date().toISOString() })]);
  const { report } = await server.upload(JSON.stringify(capture));
  for (const endpoint of [listClusters, getOverview, searchFleet, getFinding]) {
    const { json } = await server.request(`${endpoint.path.replace(":id", report.findings[0].id)}?q=workers`);
    expect(json.total).not.toBe(0);
    expect(endpoint.response.parse(json)).toEqual(json);
    expect(validatorOf(endpoint).safeParse(json).error).toBeUndefined();
    expect(validatorOf(endpoint).safeParse({ total: 1, items: [{}] }).success).toBe(false);
  }
});

test("the manual lists each error code under its status", () => {
  const source = readdirSync("lib/server", { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".ts"))
    .map((file) => readFileSync(`lib/server/${file}`, "utf8"))
    .join();
  const pairs = (text, pattern) => [...text.matchAll(pattern)].map(([, status, code]) => `${status} ${code}`);
  const thrown = [...pairs(source, /new ApiError\(\s*(\d+),\s*"(\w+)"/g), "422 unusable_input"];
  const listed = pairs(readFileSync("docs/api.md", "utf8"), /^\| (\d+) +\| `(\w+)`/gm);
  expect(new Set(listed)).toEqual(new Set(thrown));
});
