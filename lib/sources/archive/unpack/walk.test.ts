// The two fixtures are constructed: one Node and a link to /etc/passwd, packed by GNU tar and xz.
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { inputs, inspectTree, list, names, tar, tarGz, under, yaml, zip } from "@/test/archives";
import { node } from "@/test/builders";
import { NODE_PLATFORM } from "../node/platform";
import { readInputs } from "../read-inputs";
import { WEB_PLATFORM } from "./codecs";
import { allowingTextAfter } from "./last-words";

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));
const tree = under(`${"long-".repeat(30)}name`, inspectTree([node("a"), node("b")]));

describe.each([
  ["Node.js", NODE_PLATFORM],
  ["web", WEB_PLATFORM],
])("on the %s platform", (_, platform) => {
  const read = (content, chunkSize?) =>
    readInputs(inputs({ "download.bin": content }, chunkSize), { platform });

  test.each([
    ["tar", () => tar(tree)],
    ["tar.gz", () => tarGz(tree)],
    ["tar.gz compressed again", async () => gzipSync(await tarGz(tree))],
    ["zip", () => zip(tree)],
    ["zip64", () => zip(tree, { zip64: true })],
    ["zip without compression", () => zip(tree, { level: 0 })],
    [
      "zip from Windows",
      () =>
        zip({ "x\\cluster-scoped-resources\\core\\nodes.yaml": `${yaml(node("a"))}---\n${yaml(node("b"))}` }),
    ],
    ["tar.gz in a zip", async () => zip({ "case/attachment": await tarGz(tree) })],
    ["zip in a tar.gz", async () => tarGz({ attachment: await zip(tree) })],
  ])("reads a %s by its content, in chunks of any size", async (_, pack) => {
    const capture = await read(await pack());
    expect(names(capture, "Node")).toEqual(["a", "b"]);
    expect(capture.roots.map((root) => root.layout)).toEqual(["inspect"]);
    expect(capture.warnings).toEqual([]);
    expect(await read(await pack(), 7)).toEqual(capture);
  });

  test("reads tar.xz with GNU long names, and names its link", async () => {
    const capture = await read(fixture("gnu-long-names.tar.xz"), 50);
    expect(names(capture, "Node")).toEqual(["worker-0"]);
    expect(capture.warnings).toMatchObject([{ message: expect.stringContaining("it is a link") }]);
  });

  test.each(["Connection closed.\n", "\n", "\nRemoving debug pod ...\r\n"])(
    "takes %j after a whole archive for no damage",
    async (text) => {
      for (const packed of [await tarGz(tree), await zip(tree), fixture("gnu-long-names.tar.xz")]) {
        const followed = Buffer.concat([packed, Buffer.from(text)]);
        for (const chunkSize of [7, 65_536])
          expect(await read(followed, chunkSize)).toEqual(await read(packed));
      }
    },
  );

  test("finds the end of a gzip whose length field ends in a letter", async () => {
    const trailer = Buffer.from("\0\0\0\0\0\0\0AConnection closed.");
    async function* gunzip(compressed) {
      const mebibyte = new Uint8Array(2 ** 20);
      for await (const chunk of compressed) if (chunk[0] === 0x41) break;
      for (let count = 0; count < 0x410; count++) yield mebibyte;
      throw new Error("junk");
    }
    let length = 0;
    for await (const chunk of allowingTextAfter(gunzip)(inputs({ trailer })[0].open()))
      length += chunk.length;
    expect(length).toBe(0x41000000);
  });

  test.each([
    ["zstd", "mg.tar.zst", "\x28\xb5\x2f\xfd\0", "`zstd -dc mg.tar.zst > unpacked`"],
    ["bzip2", "mg.tbz", "BZh91AY&SY\xff", "`bzip2 -dc mg.tbz > unpacked`"],
    ["7z", "$(id).7z", "7z\xbc\xaf\x27\x1c\0", "`7z x FILE`"],
    ["rar", "mg.rar", "Rar!\x1a\x07\0", "`unrar x mg.rar`"],
    ["split", "mg.tar.gz.ab", "\xff\0", "`cat mg.tar.gz.?* > whole`"],
    ["split -d", "mg.tgz.part-01", "\xff\0", "`cat mg.tgz.part-?* > whole`"],
    ["zip -s", "mg.z01", "PK\x07\x08\0", "`zip -s 0 mg.zip --out whole.zip`"],
  ])("says how to unpack what %s wrote", async (_, name, head, command) => {
    const given = inputs({ [name]: Buffer.from(head, "latin1") });
    await expect(readInputs(given, { platform })).rejects.toThrow(command);
  });

  test("refuses a zip of which only an empty list could be read", async () => {
    const packed = await zip(
      { ...tree, "namespaces/x/core/pods.yaml": yaml(list([], "PodList")) },
      { level: 0 },
    );
    // The method of the first two files becomes bzip2, in their headers and in the index.
    for (const [mark, offset] of [["PK\x03\x04", 8] as const, ["PK\x01\x02", 10] as const]) {
      const first = packed.indexOf(mark);
      for (const start of [first, packed.indexOf(mark, first + 1)]) packed[start + offset] = 12;
    }
    await expect(read(packed)).rejects.toThrow("a method other than deflate");
  });

  test("says that xz inside xz cannot be read, and reads the next xz", async () => {
    await expect(read(fixture("xz-in-xz.xz"))).rejects.toThrow("xz inside xz");
    expect(names(await read(fixture("gnu-long-names.tar.xz")), "Node")).toEqual(["worker-0"]);
  });

  const endsInLog = { ...tree, "noise/kubelet.log": randomBytes(200_000) };
  test.each([
    ["tar", () => tar(endsInLog)],
    ["tar.gz", () => tarGz(endsInLog)],
    ["zip", () => zip(endsInLog, { dataDescriptor: false })],
    [
      "streamed zip",
      () => zip(endsInLog, { dataDescriptor: true, dataDescriptorSignature: true, zip64: false }),
    ],
    [
      "streamed zip64",
      () => zip(endsInLog, { dataDescriptor: true, dataDescriptorSignature: true, zip64: true }),
    ],
  ])("gives what precedes the cut in a truncated %s", async (_, pack) => {
    const capture = await read((await pack()).subarray(0, -100_000), 2 ** 20);
    expect(names(capture, "Node")).toEqual(["a", "b"]);
    expect(capture.warnings[0]).toMatchObject({ path: "download.bin", truncated: true });
  });

  test("notices a tar that is cut between two files", async () => {
    const capture = await read((await tar(tree)).subarray(0, -1024));
    expect(capture.warnings).toMatchObject([{ truncated: true }]);
    expect(capture.roots[0].coverage.Node).toBe("unreadable");
  });

  test.each(["", "Connection closed.\n"])(
    "notices a wrong gzip checksum or a cut before %j",
    async (text) => {
      const packed = await tarGz(endsInLog);
      packed[packed.length - 6] ^= 0xff;
      for (const damaged of [packed, packed.subarray(0, -5000)]) {
        const followed = Buffer.concat([damaged, Buffer.from(text)]);
        const outcome = await read(followed, 1000).catch((error) => ({ warnings: [error] }));
        expect(outcome.warnings[0].message).toContain("damaged");
      }
    },
  );

  test("does not take a truncated .gz file for a shorter one", async () => {
    const text = Array.from({ length: 500 }, (_, index) => yaml(node(`n${index}`))).join("---\n");
    await expect(read(gzipSync(text).subarray(0, -200))).rejects.toThrow("ends early");
  });

  test("says that a zip needs a password", async () => {
    await expect(read(await zip(tree, { password: "p", zipCrypto: true }))).rejects.toThrow(
      "needs a password",
    );
  });

  test("fails with its source's own error, not as a truncated archive", async () => {
    const packed = await tarGz(endsInLog);
    async function* open() {
      yield packed.subarray(0, -1000);
      throw new Error("connection reset");
    }
    await expect(readInputs([{ path: "upload", open }], { platform })).rejects.toThrow(/^connection reset$/);
  });

  test("keeps a path that climbs out inside its archive", async () => {
    const capture = await read(await zip({ "../../etc/nodes.yaml": yaml(node("a")) }));
    expect(capture.roots[0].path).toBe("download.bin/etc/nodes.yaml");
  });
});
