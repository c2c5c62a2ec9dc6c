import { Validator } from "@seriousme/openapi-schema-validator";
import { afterAll, beforeAll, expect, test } from "vitest";
import { z } from "zod";
import { reportSchema } from "@/lib/api/report-schema";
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
