import { describe, expect, it } from "vitest";
import { MAX_RELEASE_INFO_BYTES, readReleaseInfo, ReleaseInfoError } from "./release-info";

// Constructed in the shape of each tool's output. The builds and digests are not real.
const sha = (digit) => `sha256:${digit.repeat(64)}`;
const text = `Name:           4.15.90
Digest:         ${sha("1")}
OS/Arch:        linux/arm64

Pull From: registry.example/ocp-release@${sha("2")}

Release Metadata:
  Version:  4.15.90
  Upgrades: 4.15.88, 4.15.89

Component Versions:
  kubernetes-tests 1.28.0
  kubernetes       1.28.12
  machine-os       415.92.203001010000-0 Red Hat Enterprise Linux CoreOS

Images:
  NAME                    DIGEST
  machine-os-images       ${sha("9")}
  rhel-coreos             ${sha("3")}
  rhel-coreos-extensions  ${sha("9")}
`;
const tag = (name, digit, versions) => ({
  name,
  annotations: versions ? { "io.openshift.build.versions": versions } : null,
  from: { name: `registry.example/art@${sha(digit)}` },
});
const references = {
  kind: "ImageStream",
  metadata: { name: "5.0.90" },
  spec: {
    tags: [
      tag("cli", "9"),
      tag("hyperkube", "9", "kubectl=1.36.2,kubernetes=1.36.5"),
      tag("rhel-coreos", "3", "machine-os=9.8.20300101-0"),
      tag("rhel-coreos-10", "4", "machine-os=10.2.20300101-0"),
    ],
  },
};
const info = {
  digest: sha("1"),
  listDigest: sha("2"),
  config: { architecture: "arm64" },
  metadata: { version: "5.0.90", metadata: { "release.openshift.io/architecture": "multi" } },
  displayVersions: { kubernetes: { Version: "1.36.5" } },
  references,
};
const twoStreams = [
  { version: "5.0.90", kubernetes: "1.36.5", osBuild: "9.8.20300101-0", osImageDigest: sha("3") },
  { version: "5.0.90", kubernetes: "1.36.5", osBuild: "10.2.20300101-0", osImageDigest: sha("4") },
];
const read = (input) =>
  readReleaseInfo(Buffer.from(typeof input === "string" ? input : JSON.stringify(input, null, 2)), "f").facts;

describe("oc adm release info as text", () => {
  it("gives the build, the OS image and the release's digests", () => {
    expect(read(text)).toEqual([
      {
        version: "4.15.90",
        architecture: "aarch64",
        kubernetes: "1.28.12",
        osBuild: "415.92.203001010000-0",
        osImageTag: "rhel-coreos",
        osImageDigest: sha("3"),
        releaseDigests: [sha("1"), sha("2")],
        evidence: "release-info",
        source: "f",
      },
    ]);
  });

  it.each([
    ["a byte order mark and CRLF", `\ufeff${text.replaceAll("\n", "\r\n")}`],
    ["non-breaking spaces", text.replaceAll("  ", "\u00a0 ")],
    ["a prompt and a code fence", `\`\`\`\n$ oc adm release info 4.15.90\n${text}\`\`\``],
    ["an indent", text.replace(/^/gm, "    ")],
  ])("is the same with %s", (_, messy) => expect(read(messy)).toEqual(read(text)));

  it("reads a loop over several releases", () => {
    const both = text + text.replaceAll("4.15.90", "4.15.91").replace("203001", "203002");
    expect(read(both).map((fact) => [fact.version, fact.osBuild])).toEqual([
      ["4.15.90", "415.92.203001010000-0"],
      ["4.15.91", "415.92.203002010000-0"],
    ]);
  });

  it("does not give a RHEL 10 build to the RHEL 9 image", () => {
    const dual = `${text.replace("415.92.203001010000-0", "10.2.20300101-0")}  rhel-coreos-10 ${sha("4")}`;
    expect(read(dual).map((fact) => [fact.osImageTag, fact.osBuild])).toEqual([
      ["rhel-coreos", undefined],
      ["rhel-coreos-10", "10.2.20300101-0"],
    ]);
  });
});

describe("JSON", () => {
  it("takes both streams from the tags when oc shows no machine-os", () => {
    expect(read(info)).toMatchObject(twoStreams.map((fact) => ({ ...fact, architecture: "multi" })));
  });

  it("takes the displayed build when there are no references", () => {
    const displayVersions = { "machine-os": { Version: "9.8.20300101-0" } };
    expect(read({ ...info, references: null, displayVersions })).toMatchObject([
      { osBuild: "9.8.20300101-0" },
    ]);
  });

  it("keeps the digests of a release whose OS is not shown", () => {
    const [fact] = read({ ...info, references: null });
    expect([fact.releaseDigests, fact.osBuild]).toEqual([[sha("1"), sha("2")], undefined]);
  });

  it("reads image-references", () => expect(read(references)).toMatchObject(twoStreams));

  it("reads both ends of a release controller's change log", () => {
    const os = { name: "Red Hat Enterprise Linux CoreOS", version: "412.86.2-0", from: "412.86.1-0" };
    const changeLogJson = {
      from: { name: "4.12.90" },
      to: { name: "4.12.91", digest: sha("1") },
      components: [{ name: "Kubernetes", version: "1.25.4" }, os],
    };
    expect(read({ changeLogJson })).toMatchObject([
      { version: "4.12.91", osBuild: "412.86.2-0", kubernetes: "1.25.4", releaseDigests: [sha("1")] },
      { version: "4.12.90", osBuild: "412.86.1-0" },
    ]);
  });

  it("is the same after a prompt, a warning or a byte order mark", () => {
    const json = JSON.stringify(info, null, 2);
    expect(read(`$ oc adm release info -o json\nWarning: auth file\n${json}\n$ `)).toEqual(read(info));
    expect(read(`\ufeff${json}`)).toEqual(read(info));
  });

  it("keeps the sources of a catalogue file", () => {
    const file = readReleaseInfo(Buffer.from(text), "first.txt");
    expect(read(file)).toEqual(file.facts);
  });
});

it.each([
  ["nothing", "", /holds no release info/],
  ["UTF-16", Buffer.from(text, "utf16le").toString(), /not UTF-8/],
  ["oc describe", "Name: worker-1\nRoles: worker\n", /holds no release info/],
  ["another object", { kind: "Node" }, /holds no release info/],
  ["cut JSON", JSON.stringify(info, null, 2).slice(0, 500), /cut short/],
  ["a release that is no version", text.replaceAll("4.15.90", "latest"), /version: Expected a release/],
  ["too much", " ".repeat(MAX_RELEASE_INFO_BYTES + 1), /over 5 MB/],
])("refuses %s and says why", (_, input, message) => {
  expect(() => read(input)).toThrow(ReleaseInfoError);
  expect(() => read(input)).toThrow(message);
});
