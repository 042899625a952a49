import { type Approval, approvalOf, statedDigest } from "../../core/approval/seal.ts";
import { readSeal } from "../../core/approval/sealing.ts";
import type { Amendment } from "../../core/edits.ts";
import { readObjects } from "../git/history.ts";
import { headCommit } from "../git/repository.ts";
import { committedVersions } from "../history/versions.ts";
import type { Home } from "../home/home.ts";
import { APPROVED_TEXTS } from "../home/local.ts";

export function uncommittedApprovals(home: Home, path: string): string[] {
  return APPROVED_TEXTS.read(home)[path] ?? [];
}

/** Keeps newly sealed texts, lets earlier ones follow their pages' moves, and drops those that have been committed. */
export async function keepApproved(
  home: Home,
  sealed: ReadonlyMap<string, string>,
  moves: ReadonlyMap<string, string> = new Map(),
): Promise<Amendment[]> {
  const kept = Object.entries(APPROVED_TEXTS.read(home));
  if (sealed.size === 0 && !kept.some(([path]) => moves.has(path))) return [];
  const head = kept.length > 0 ? await headCommit(home.root) : undefined;
  const inHead = await readObjects(home.root, head ? kept.map(([path]) => `${head}:./${path}`) : []);
  const committed = new Set(kept.filter(([, texts], index) => texts.at(-1) === inHead[index]?.toString()).map(([path]) => path));
  const change = APPROVED_TEXTS.update((old) => {
    const next = new Map(
      Object.entries(old).flatMap(([path, texts]) => (committed.has(path) ? [] : [[moves.get(path) ?? path, texts]])),
    );
    for (const [path, text] of sealed) next.set(path, [...(next.get(path) ?? []), text]);
    return Object.fromEntries(next);
  });
  return [{ ...change, verbatim: true }];
}

export interface ApprovedText {
  text: string;
  approval: Approval;
  /** False if the page's seal is of a later approval, whose text cannot be found. */
  isLatest: boolean;
}

/** The text of a page that was last approved, whatever has happened to it since. `onDisk` is its text now. */
export async function lastApproved(home: Home, path: string, onDisk: string | undefined): Promise<ApprovedText | undefined> {
  const { fields } = readSeal(path, onDisk);
  const stated = approvalOf(fields);
  const sealedAmong = (versions: readonly { path: string; text: string | undefined }[]) =>
    versions.flatMap(({ path: then, text }) => {
      const old = readSeal(then, text);
      const approval = old.state === "valid" && approvalOf(old.fields);
      return approval && text ? [{ text, approval, isStated: statedDigest(old.fields) === statedDigest(fields) }] : [];
    });
  const local = sealedAmong([onDisk, ...uncommittedApprovals(home, path).toReversed()].map((text) => ({ path, text })));
  const all = local.some(({ isStated }) => isStated)
    ? local
    : [...local, ...sealedAmong(await committedVersions(home, path, onDisk))];
  const timeOf = (approval: Approval | undefined): number => Date.parse(approval?.at ?? "") || 0;
  const found = all.find(({ isStated }) => isStated) ?? all.sort((a, b) => timeOf(b.approval) - timeOf(a.approval))[0];
  return (
    found && { text: found.text, approval: found.approval, isLatest: found.isStated || timeOf(stated) <= timeOf(found.approval) }
  );
}
