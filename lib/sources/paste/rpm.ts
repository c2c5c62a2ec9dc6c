// Reads `rpm -q` for OpenShift 3's packages, as ansible, pdsh and ssh loops print it.
import type { Warning } from "@/lib/capture/capture";
import type { Line, Reading } from "./lines";

interface Package {
  name: string;
  version: string;
  release: string;
}

interface Host {
  source: string;
  packages: Package[];
}

const PACKAGE =
  /(?<![\w/-])((?:atomic-openshift|origin)(?:-(?:node|hyperkube|master|clients))?)-(3\.\d+\.\d+(?:\.\d+)*)-([\w.+~]+)/g;
const ARCHITECTURE = /\.(x86_64|ppc64le|aarch64|s390x|noarch)$/;

const HOST = String.raw`([A-Za-z0-9][\w.-]{0,252})`;
const HOST_LINES = [
  String.raw`^${HOST} \| (?:SUCCESS|CHANGED|FAILED|UNREACHABLE)`,
  String.raw`\bssh (?:-[oilp] [^-\s]\S* |-\S+ ){0,8}(?:\w+@)?${HOST} .{0,200}\brpm `,
  String.raw`^\[?[\w.-]+@${HOST}[ :].*\brpm `,
  String.raw`^\[\d+\] [\d:]+ \[(?:SUCCESS|FAILURE)\] (?:\w+@)?${HOST}`,
  String.raw`^${HOST}(?::\s*|\s+)(?:atomic-openshift|origin)-`,
  // What a loop echoes before each host's output: the name, bare or between rules.
  String.raw`^[-=#*>[ ]{0,80}(?:[Hh]ost:? |[Nn]ode:? )?(?!atomic-openshift-|origin-|openshift-|\S*\.(?:x86_64|noarch)$)${HOST}[-=#*<\]: ]{0,80}$`,
].map((pattern) => new RegExp(pattern));

const OC_COMMAND = /(?:^|[$#%>❯] )(?:oc|kubectl) (?!.*\brpm )/;
const NO_ANSWER = /\| UNREACHABLE|^ssh: (connect to host|Could not resolve)/;

function hostNamedIn(text: string): string | undefined {
  return HOST_LINES.map((pattern) => pattern.exec(text)?.[1]).find(Boolean);
}

function packagesIn(text: string): Package[] {
  // A command or an error may name a package that is not installed.
  if (/\b(rpm|yum) |not installed|No package/.test(text)) return [];
  return [...text.matchAll(PACKAGE)].map(([, name = "", version = "", release = ""]) => ({
    name,
    version,
    release: release.replace(ARCHITECTURE, ""),
  }));
}

export function readRpmOutput(lines: Line[]): Reading {
  if (!lines.some(({ text }) => packagesIn(text).length > 0)) return { found: [], warnings: [] };
  const hosts = new Map<string, Host>();
  const warnings: Warning[] = [];
  let named: string | undefined;
  let unnamed = 1;
  for (const [index, { text, source }] of lines.entries()) {
    // One word is taken for a host's name, and `oc whoami -t` answers with one: the token.
    if (OC_COMMAND.test(lines[index - 1]?.text ?? "") && /^\S+$/.test(text)) continue;
    // A loop runs on other hosts than the one in its prompt.
    named = /\b(for|while|ansible|pdsh|pssh) .{0,1000}\brpm /.test(text)
      ? undefined
      : (hostNamedIn(text) ?? named);
    if (NO_ANSWER.test(text)) {
      warnings.push({
        path: source,
        message: `${named ?? "A host"} did not answer, so its packages are unknown.`,
      });
    }
    for (const each of packagesIn(text)) {
      // Where no host is named, a package that comes again starts the next host's output.
      const repeats = hosts.get(`unnamed host ${unnamed}`)?.packages.some(({ name }) => name === each.name);
      if (named === undefined && repeats) unnamed++;
      const name = named ?? `unnamed host ${unnamed}`;
      const others = hosts.get(name)?.packages.filter((held) => held.name !== each.name) ?? [];
      hosts.set(name, { source: hosts.get(name)?.source ?? source, packages: [...others, each] });
    }
  }
  return {
    found: [...hosts].map(([name, { source, packages }]) => ({
      kind: "HostPackages",
      source,
      object: { metadata: { name }, packages },
    })),
    warnings,
  };
}
