import { globBase, globMatcher } from "./globs.ts";
import type { Rule } from "./rules.ts";

export interface IdlePart {
  key: string;
  message: string;
}

/** The parts of a rule that hold nothing in a repository as it is today. `isOnDisk` also knows the files that git ignores. */
export function idleParts(rule: Rule, paths: readonly string[], isOnDisk: (path: string) => boolean): IdlePart[] {
  const matchesNone = (glob: string): boolean => !paths.some(globMatcher([glob])) && !isOnDisk(glob);
  const unmatched = (key: string, glob: string): IdlePart => {
    const fix = matchesNone(`**/${glob}`)
      ? "Globs start at the repository's root."
      : `Write \`**/${glob}\` to look in every folder.`;
    return { key, message: `The glob \`${glob}\` matches no file today. ${fix}` };
  };
  const covered = paths.filter(rule.constrains);
  const ofGlobs = rule.globs.flatMap((glob) => {
    if (glob.startsWith("!")) return [];
    const matches = globMatcher([glob]);
    if (covered.some(matches)) return [];
    if (paths.some(matches))
      return { key: "globs", message: `A \`!\` entry leaves out all of \`${glob}\`: exclusions win, in any order.` };
    return isOnDisk(glob) ? [] : unmatched("globs", glob);
  });
  const ofKinds = rule.checks.flatMap(({ kind: { key, canRead }, values }) => {
    if (canRead && covered.length > 0 && !covered.some(canRead))
      return { key, message: `\`${key}\` reads none of the languages of these files. \`forbid\` works in any.` };
    // An entry may name a package instead, unless it starts in one of the repository's folders.
    const isOwn = (entry: string): boolean =>
      /^(?:\.|\*\*)\//.test(entry) || (entry.includes("/") && isOnDisk(globBase(entry).split("/")[0] || entry));
    const entries = key === "forbid_imports" ? values.filter(isOwn) : [];
    return entries.filter((entry) => matchesNone(entry) && matchesNone(`${entry}.*`)).map((entry) => unmatched(key, entry));
  });
  return [...ofGlobs, ...ofKinds];
}
