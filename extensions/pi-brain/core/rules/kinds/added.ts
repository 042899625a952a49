import type { Source } from "../../syntax/source.ts";
import type { ChangedFile, Hit } from "./kind.ts";

/** Something forbidden in one version of a file. */
export interface Occurrence {
  line: number;
  what: string;
  /** The same for the same thing, in whichever file and at whichever line. */
  identity: string;
  /** For something with a body: what stays the same while the body is edited. */
  opening?: string | undefined;
}

interface Placed extends Occurrence {
  path: string;
  /** The lines around it, which tell equal occurrences apart. */
  neighbours: string;
}

const inAnyFile = ({ identity }: Placed): string => identity;

/** The ways in which an occurrence can be an old one, from the surest to the loosest. */
const SAMENESS: readonly ((found: Placed) => string | undefined)[] = [
  ({ path, identity, neighbours }) => `${path}\0${identity}\0${neighbours}`,
  ({ path, identity }) => `${path}\0${identity}`,
  inAnyFile,
  ({ path, opening }) => opening && `${path}\0${opening}`,
];

/** What a change adds. Each old occurrence accounts for one new one, so moving one, also to another of the files, adds nothing. */
export function addedBy(
  files: readonly ChangedFile[],
  find: (source: Source, path: string) => Occurrence[],
  wayForward: string,
): Hit[] {
  const placed = (path: string, source: Source | undefined): Placed[] => {
    const found = source ? find(source, path) : [];
    const lines = found.length > 0 ? (source?.text.split("\n") ?? []) : [];
    return found.map((one) => ({ ...one, path, neighbours: `${lines[one.line - 2]}\n${lines[one.line]}` }));
  };
  const oldIn = ({ path, before, theirs }: ChangedFile): Placed[] => [...placed(path, before), ...placed(path, theirs)];
  let added = files.flatMap(({ path, after }) => placed(path, after));
  const suspects = new Set(added.map(({ path }) => path));
  let old = files.filter(({ path }) => suspects.has(path)).flatMap(oldIn);
  for (const keyOf of SAMENESS) {
    if (added.length === 0) break;
    // The other files' old versions are parsed only if something may have come from there.
    if (keyOf === inAnyFile) old = old.concat(files.filter(({ path }) => !suspects.has(path)).flatMap(oldIn));
    const unclaimed = Map.groupBy(old, keyOf);
    added = added.filter((found) => keyOf(found) === undefined || !unclaimed.get(keyOf(found))?.pop());
    old = [...unclaimed.values()].flat();
  }
  return added.map(({ path, line, what, identity }) => ({ path, line, what, identity, wayForward, force: "stops" }));
}

/**
 * The files that a change leaves unparsable. One is stopped if the change broke it, or broke it further. One that was broken already,
 * as by syntax that the grammar has yet to learn, is stopped only if `mayHide` says that its new lines could hold a violation.
 */
export function unparsable(files: readonly ChangedFile[], mayHide: (newLines: string) => boolean): Hit[] {
  return files.flatMap(({ path, after, ...file }): Hit[] => {
    const line = after?.faultLine;
    if (!after || line === undefined) return [];
    // A file that was only moved has its old self at another path.
    const before = file.before ?? files.find((other) => !other.after && other.before?.text === after.text)?.before;
    const old = new Set(before?.text.split("\n"));
    const newLines = after.text.split("\n").filter((text) => !old.has(text));
    const isBroken = after.faultLines.length > (before?.faultLines.length ?? 0);
    return [
      {
        path,
        line,
        what: "leaves code that cannot be parsed, so the file could not be checked in full",
        wayForward: "Mend the syntax. If the file is meant to be so, it needs a waiver or a `!` glob.",
        force: isBroken || mayHide(newLines.join("\n")) ? "stops" : "informs",
        identity: `unparsable ${after.text}`,
        isUnchecked: true,
      },
    ];
  });
}
