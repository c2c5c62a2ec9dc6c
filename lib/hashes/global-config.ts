// The part of the NodePool rollout hash that comes from the HostedCluster: globalConfigString in upstream's
// hypershift-operator/controllers/nodepool/config.go.
import type { Kept } from "@/lib/capture/kinds";
import type { Build } from "@/lib/mcs-hash/builds";
import { compareAsGo, encodeAsGo } from "@/lib/mcs-hash/go-json";
import { applyMapper } from "@/lib/mcs-hash/hash";
import type { Layout } from "@/lib/mcs-hash/layout";

type Spec = NonNullable<Kept<"HostedCluster">["spec"]>;

interface Sections {
  proxy?: { httpProxy?: string; httpsProxy?: string; noProxy?: string } | null;
  image?: unknown;
  apiServer?: { tlsSecurityProfile?: unknown } | null;
}

const proxyStatusLayout: Layout = {
  struct: ["httpProxy", "httpsProxy", "noProxy"].map((name) => ({ name, omitempty: true, type: "string" })),
};

/** The layout of a struct's optional section, without its pointer. */
function section(layout: Layout, name: string): Layout {
  const fields = typeof layout === "object" && "struct" in layout ? layout.struct : [];
  const type = fields.find((field) => field.name === name)?.type;
  return typeof type === "object" && "pointer" in type ? type.pointer : { struct: [] };
}

/** Go reprints an IPv6 address in its shortest form, as a URL does. */
function canonicalCidr(cidr: string): string {
  const [address, length] = cidr.split("/");
  const url = `http://[${address}]`;
  return URL.canParse(url) ? `${new URL(url).hostname.slice(1, -1)}/${length}` : cidr;
}

function noProxy({ networking, platform }: Spec, declared = ""): string {
  const networks = [networking?.machineNetwork, networking?.clusterNetwork, networking?.serviceNetwork];
  const region = platform?.aws?.region;
  const entries = new Set([
    ...["127.0.0.1", "localhost", ".svc", ".cluster.local", ".local"],
    ...networks.flatMap((list) => list ?? []).map(({ cidr = "" }) => canonicalCidr(cidr)),
    ...(platform?.type === "AWS" || platform?.type === "Azure" ? ["169.254.169.254"] : []),
    ...(platform?.type === "AWS"
      ? [region === "us-east-1" ? ".ec2.internal" : `.${region}.compute.internal`]
      : []),
    ...declared.split(",").filter(Boolean),
  ]);
  return [...entries].sort(compareAsGo).join();
}

/** The configuration must decode under the build. */
export function globalConfig(spec: Spec, build: Build, withTlsProfile: boolean): string {
  const { proxy, image, apiServer } = (spec.configuration ?? {}) as Sections;
  const line = (value: unknown, name: string, status: string): string =>
    `{"metadata":{"name":"cluster","creationTimestamp":null},` +
    `"spec":${encodeAsGo(value, section(build.layout, name), build)},"status":${status}}\n`;
  const status =
    proxy?.httpProxy || proxy?.httpsProxy ? { ...proxy, noProxy: noProxy(spec, proxy.noProxy) } : {};
  const tlsLayout = { pointer: section(section(build.layout, "apiServer"), "tlsSecurityProfile") };
  const text =
    line(proxy, "proxy", encodeAsGo(status, proxyStatusLayout, build)) +
    line(image, "image", "{}") +
    (withTlsProfile ? `${encodeAsGo(apiServer?.tlsSecurityProfile, tlsLayout, build)}\n` : "");
  // This hash was guarded against the empty field before the mapper existed.
  return build.mapper ? applyMapper(text) : text.replace(',"imageStreamImportMode":""', "");
}
