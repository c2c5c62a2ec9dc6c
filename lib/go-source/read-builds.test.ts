import { describe, expect, it } from "vitest";
import { hashConfiguration } from "@/lib/mcs-hash/hash";
import {
  controlPlanePath,
  digestPath,
  goCaller,
  goCheckout,
  goDigest,
  goTypes,
  operatorPath,
  typesPath,
} from "@/test/go-checkout";
import { readBuilds } from "./read-builds";

const read = async (files = {}, ref = "v0.9.0") => (await readBuilds(goCheckout(files), [ref]))[0];
const bothCall = (statement) => ({
  [operatorPath]: goCaller(statement),
  [controlPlanePath]: goCaller(statement),
});
const tidy = bothCall("hcConfigurationHash, err := digest.Tidy(owner.Spec.Configuration)");

it("names a build by its tag, and takes a release from its branch", async () => {
  expect(await read({}, "release-4.30")).toMatchObject({
    id: "v0.9.0",
    tags: ["v0.9.0"],
    branches: ["release-4.30"],
    releases: ["4.30"],
  });
});

it("takes the newer Go of go.mod and the builder image", async () => {
  const files = { "go.mod": "go 1.21", Dockerfile: "FROM example.com/release:golang-1.22 AS builder" };
  expect(await read(files)).toMatchObject({ shortEscapes: true, omitzero: false });
  expect(await read({ "go.mod": "go 1.21" })).toMatchObject({ shortEscapes: false });
});

it("names a missing ref, and takes no ref for an option", async () => {
  await expect(read({}, "v9")).rejects.toThrow("has no commit, tag or branch v9");
  await expect(read({}, "--all")).rejects.toThrow("has no commit, tag or branch --all");
});

describe("layouts", () => {
  it("follows encoding/json's rules for fields", async () => {
    const fields = `
      // Ghost string 'json:"ghost"'
      Image configv1.ImageSpec 'json:"image" protobuf:"bytes,1"'
      Shared 'json:",inline"'
      configv1.ImageSpec 'json:"named,omitzero"'
      A, B bool
      hidden string
      Skipped float64 'json:"-"'
      Labels map[configv1.Mode][]Count 'json:"labels,omitempty"'
      Timeout *metav1.Duration 'json:"timeout,omitempty"'
      Anonymous struct{} 'json:"anonymous,omitempty"'`;
    const more = `type (\n Count = int32\n Shared struct { Name string 'json:"name"' }\n)`;
    const build = await read({ [typesPath]: goTypes(fields, more) });
    expect(hashConfiguration({ labels: { a: [1] }, timeout: "90m", hidden: "x" }, build).text).toBe(
      '{"image":{"mode":""},"name":"","A":false,"B":false,"labels":{"a":[1]},"timeout":"1h30m0s","anonymous":{}}',
    );
  });

  it.each([
    [`Ratio float64 'json:"ratio"'`, "", `${typesPath}:7: spec.configuration.ratio has the type float64`],
    ["Raw []byte", "", "type byte"],
    ["Any interface{}", "", "type interface{}"],
    ["ByNumber map[int32]string", "", "type map[int32]string"],
    ["Gone configv1.Missing", "", "type configv1.Missing"],
    ["Size Size", "type Size string\nfunc (s *Size) MarshalJSON() ([]byte, error) {}", "custom MarshalJSON"],
    ["Size Size", "type Size string\nfunc (s Size) MarshalText() ([]byte, error) {}", "custom MarshalText"],
    ["Wait Wait", "type Wait metav1.Duration", "redefines metav1.Duration"],
    ["metav1.Duration", "", "embeds metav1.Duration"],
    ["*configv1.ImageSpec", "", "embeds configv1.ImageSpec"],
    [`Port int32 'json:"port,string"'`, "", 'option "string"'],
    ["Next *ClusterConfiguration", "", "recursive type"],
    [`configv1.ImageSpec\nMode string 'json:"mode"'`, "", "two fields named mode"],
    ["Broken string string )", "", "ClusterConfiguration"],
  ])("refuses %s", async (field, more, cause) => {
    await expect(read({ [typesPath]: goTypes(field, more) })).rejects.toThrow(cause);
  });
});

describe("hash functions", () => {
  it("recognises both by what they do, whatever they are called", async () => {
    expect((await read()).mapper).toBe(false);
    expect((await read(tidy)).mapper).toBe(true);
  });

  it.each([
    ["fnv.New32a()", "fnv.New32()", "hash/fnv.New32, then"],
    ["%08x", "%x", "print as %x"],
    ['"imageStreamImportMode"', '"otherField"', "otherField"],
    ["json.Marshal(value)", 'json.MarshalIndent(value, "", " ")', "json.MarshalIndent"],
    ['"encoding/json"', 'json "encoding/json/v2"', "json.Marshal(value)"],
    ["state := fnv.New32a()", "state := fnv.New32a()\nstate.Write(raw)", "has changed"],
    ["raw, problem :=", 'if value == nil { return "", nil }\nraw, problem :=', "if value == nil"],
    ["raw, problem :=", "for range value {}\nraw, problem :=", "for range"],
    ["return sum(value, func", "return Tidy(value)\nreturn sum(value, func", "has changed"],
  ])("refuses a change of %s to %s", async (from, to, cause) => {
    await expect(read({ ...tidy, [digestPath]: goDigest.replace(from, to) })).rejects.toThrow(cause);
  });

  it.each([
    ["hcConfigurationHash, err := digest.Plain(owner.Spec.Configuration.Image)", "Configuration.Image"],
    ["hcConfigurationHash, err := digest.Plain(trimmed)", "not understood: trimmed"],
    [
      "hcConfigurationHash, _ := digest.Plain(owner.Spec.Configuration)\nhcConfigurationHash += x",
      "second time",
    ],
    [
      "owner.Spec.Configuration.Image = nil\nhcConfigurationHash, _ := digest.Plain(owner.Spec.Configuration)",
      "is edited",
    ],
    ["return", "older than the hash"],
  ])("refuses the call %s", async (statement, cause) => {
    await expect(read(bothCall(statement))).rejects.toThrow(cause);
  });

  it("refuses operators that differ", async () => {
    await expect(read({ [operatorPath]: tidy[operatorPath] })).rejects.toThrow("different hash functions");
  });
});
