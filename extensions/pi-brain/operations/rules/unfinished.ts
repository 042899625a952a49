import { join } from "node:path";
import { remembered } from "../../core/remembered.ts";
import { needsText, type Rulebook } from "../../core/rules/judge.ts";
import { textIn } from "../../core/syntax/source.ts";
import { plainText } from "../../core/text.ts";
import { commitNamed } from "../../store/commits/base.ts";
import { exists, pathWithin } from "../../store/disk/files.ts";
import { readObjects } from "../../store/git/history.ts";
import { findRepositoryRoot } from "../../store/git/main-checkout.ts";
import { changedSince, committedInBranch, readRegular } from "../../store/rules/repository.ts";
import { type FileEdit, type FileFinding, type History, judgeEdits } from "./judge.ts";

/** Work that is not committed yet, of which one step is being judged. */
export interface WorkInProgress {
  /** The texts of the files that are about to be written, by absolute path. */
  planned: ReadonlyMap<string, string>;
  /** The commit that the work started from, where that may no longer be HEAD. `null` if it started before the first. */
  head?: string | null | undefined;
}

const isSame = (a: Buffer, b: Buffer | undefined): boolean =>
  b !== undefined && (a.equals(b) || (!a.includes(0) && plainText(a.toString()) === plainText(b.toString())));

/** Judges one step of an agent's work, so that it passes if the commit that it leads to would. */
export async function judgeStep(
  book: Rulebook,
  edits: readonly FileEdit[],
  { planned, head }: WorkInProgress,
): Promise<FileFinding[]> {
  const current = (file: string): Buffer | undefined =>
    planned.has(file) ? Buffer.from(planned.get(file) ?? "") : readRegular(file);
  const startOf = remembered(async (folder) =>
    head === undefined && exists(folder) && findRepositoryRoot(folder) ? commitNamed(folder, "HEAD") : head,
  );
  const committed = async (folder: string, paths: readonly string[]): Promise<(Buffer | undefined)[]> => {
    const start = await startOf(folder);
    return start
      ? readObjects(
          folder,
          paths.map((path) => `${start}:./${path}`),
        )
      : [];
  };
  const uncommitted = remembered(async (folder) => {
    const start = await startOf(folder);
    const ahead = [...planned.keys(), ...edits.map(({ file }) => file)].flatMap((file) => pathWithin(folder, file) ?? []);
    return [...new Set([...(start ? await changedSince(folder, start) : []), ...ahead])];
  });
  const inBranch = remembered(async (folder) => {
    const paths = (await Promise.all([uncommitted(folder), committedInBranch(folder)])).flat();
    return paths.filter((path) => planned.has(join(folder, path)) || exists(join(folder, path)));
  });
  const history: History = (folder) => ({
    changedInBranch: () => inBranch(folder),
    async alteredCommitted(paths) {
      const blobs = await committed(folder, paths);
      return paths.filter((path, index) => blobs[index] && !isSame(blobs[index], current(join(folder, path))));
    },
  });
  const findings = await judgeEdits(book, edits, history);

  // A line that an earlier step took out of another file is being moved. Only the work as a whole shows that.
  const suspects = findings.filter(({ identity, isUnchecked, allowedBy }) => identity && !isUnchecked && !allowedBy);
  const moved = new Set<FileFinding>();
  for (const [folder, added] of Map.groupBy(suspects, (finding) => finding.folder)) {
    if (!(await startOf(folder))) continue;
    const pages = new Set(added.map(({ rule }) => rule));
    const rules = book.rules.filter((rule) => pages.has(rule) || !rule.binds);
    const blamed = new Set(added.map(({ path }) => path));
    const places = edits.find(({ file }) => file === added[0]?.file)?.places.filter(({ path }) => path === added[0]?.path) ?? [];
    // Where one old line would account for either of two new ones, the file that comes last is blamed.
    const paths = [...(await uncommitted(folder)).filter((path) => !blamed.has(path)), ...blamed].filter((path) =>
      places.some((place) => needsText(rules, { ...place, path })),
    );
    const blobs = await committed(folder, paths);
    const whole = paths.map((path, index) => ({
      file: join(folder, path),
      places: places.map((place) => ({ ...place, path })),
      before: textIn(blobs[index]),
      after: edits.find(({ file }) => file === join(folder, path))?.after ?? textIn(current(join(folder, path))),
    }));
    const standing = new Set((await judgeEdits({ ...book, rules }, whole, history)).map(keyOf));
    for (const finding of added) if (!standing.has(keyOf(finding)) && paths.includes(finding.path)) moved.add(finding);
  }
  return findings.filter((finding) => !moved.has(finding));
}

const keyOf = ({ rule, path, identity }: FileFinding): string => `${rule.page.path}\0${path}\0${identity}`;
