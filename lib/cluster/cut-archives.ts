// An archive that was cut short is of no more use once the whole of it has been given too.
import type { Capture, Root, Warning } from "@/lib/capture/capture";
import { eachObject } from "@/lib/capture/object-set";

const isIn = (path: string, archive: string): boolean =>
  path === archive || path.startsWith(`${archive}/`) || path.startsWith(`${archive}:`);

/** Another dump of the same cluster has other resource versions, and so does not pass for this one. */
function copiesIn(roots: Root[]): string[] {
  return roots.flatMap(({ objects }) =>
    [...eachObject(objects)].map(([kind, { metadata }]) =>
      [kind, metadata.namespace, metadata.name, metadata.uid, metadata.resourceVersion].join(" "),
    ),
  );
}

const cutsOf = ({ warnings }: Capture): Warning[] => warnings.filter(({ truncated }) => truncated);

/** Drops each cut archive, with its warnings, whose objects are all in input that is whole. */
export function withoutReplacedCuts(captures: Capture[]): Capture[] {
  if (captures.every((capture) => cutsOf(capture).length === 0)) return captures;
  const whole = captures.flatMap((capture) =>
    capture.roots.filter((root) => !cutsOf(capture).some((cut) => isIn(root.path, cut.path))),
  );
  const held = new Set(copiesIn(whole));
  return captures.map((capture) => {
    const replaced = cutsOf(capture).filter(({ path }) => {
      const copies = copiesIn(capture.roots.filter((root) => isIn(root.path, path)));
      // Of an archive that gave nothing, only its name is known.
      return copies.length > 0
        ? copies.every((copy) => held.has(copy))
        : whole.some((root) => isIn(root.path, path));
    });
    const stays = ({ path }: Root | Warning): boolean => !replaced.some((cut) => isIn(path, cut.path));
    return { ...capture, roots: capture.roots.filter(stays), warnings: capture.warnings.filter(stays) };
  });
}
