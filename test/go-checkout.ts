import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

// Small constructed Go sources in the places where HyperShift keeps its own.

export const typesPath = "api/hypershift/v1beta1/types.go";
export const digestPath = "support/digest/digest.go";
export const operatorPath = "hypershift-operator/controllers/nodepool/token.go";
export const controlPlanePath = "control-plane-operator/controllers/hostedcontrolplane/mcs/params.go";

/** Single quotes stand for Go's back quotes. */
export const goTypes = (fields: string, more = "") =>
  `package v1beta1
import (
  configv1 "example.com/config/v1"
  metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)
type ClusterConfiguration struct {
${fields}
}
${more}`.replaceAll("'", "`");

export const goCaller = (statement: string) => `package caller
import "github.com/openshift/hypershift/support/digest"
func reconcile(owner *Owner) {
  ${statement}
}`;

export const goDigest = String.raw`package digest
import (
  "encoding/json"
  "fmt"
  "hash/fnv"
  "regexp"
)
const dropped = "imageStreamImportMode"
var commaFirst = regexp.MustCompile('{\s*,\s*')

func Plain(value any) (string, error) { return sum(value, nil) }
func Tidy(value any) (string, error) {
  return sum(value, func(raw []byte) []byte {
    // The order matters.
    text := regexp.MustCompile(fmt.Sprintf(',?\s*"%s":\s*""', dropped)).ReplaceAllString(string(raw), "")
    commaLast := regexp.MustCompile("\\s*,\\s*}")
    return []byte(commaFirst.ReplaceAllString(commaLast.ReplaceAllString(text, "}"), "{"))
  })
}
func sum(value any, edit func([]byte) []byte) (string, error) {
  raw, problem := json.Marshal(value)
  if problem != nil { return "", problem }
  state := fnv.New32a()
  if edit == nil { state.Write(raw) } else { state.Write(edit(raw)) }
  return fmt.Sprintf("%08x", state.Sum32()), nil
}`.replaceAll("'", "`");

const plainCaller = goCaller("hcConfigurationHash, err := digest.Plain(owner.Spec.Configuration)");
const defaults = {
  "go.mod": "module github.com/openshift/hypershift\n\ngo 1.24.4\n",
  [typesPath]: goTypes(`Image *configv1.ImageSpec 'json:"image,omitempty"'`),
  "vendor/example.com/config/v1/image.go":
    'package v1\ntype Mode string\ntype ImageSpec struct {\n  Mode Mode `json:"mode"`\n}',
  "vendor/k8s.io/apimachinery/pkg/apis/meta/v1/duration.go":
    "package v1\ntype Duration struct{ n int64 }\nfunc (d Duration) MarshalJSON() ([]byte, error) { return nil, nil }",
  [digestPath]: goDigest,
  [operatorPath]: plainCaller,
  [controlPlanePath]: plainCaller,
};

/** A git repository whose one commit is tagged v0.9.0 and heads release-4.30. It is removed after the test. */
export function goCheckout(files: Record<string, string> = {}): string {
  const directory = mkdtempSync(join(tmpdir(), "skewscope-go-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  for (const [path, text] of Object.entries({ ...defaults, ...files })) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), `${text}\n`);
  }
  const env = { ...process.env, GIT_CONFIG_GLOBAL: "/dev/null" };
  const git = (...args: string[]) => execFileSync("git", ["-C", directory, ...args], { env });
  git("init", "--quiet", "--initial-branch=release-4.30");
  git("add", ".");
  git("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--quiet", "--message=Sample");
  git("tag", "v0.9.0");
  return directory;
}
