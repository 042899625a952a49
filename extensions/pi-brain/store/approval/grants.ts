import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { digestOf } from "../../core/digest.ts";
import type { Amendment } from "../../core/edits.ts";
import { ancestorsOf } from "../disk/files.ts";
import { headCommit } from "../git/repository.ts";
import { tryGit } from "../git/run.ts";
import type { Home } from "../home/home.ts";
import { LOCAL, localFile } from "../home/local.ts";

/** A person's yes to a change of one file, given in this checkout. The commit hook honours it. */
export interface Grant {
  /** The commit that the file's repository was at. The yes is used up once a later commit holds the change. */
  head: string;
  /** The digest of the text that was agreed to, for where no other will do; "" for a page's deletion or loss of approval. */
  digest?: string;
}

const MAX_GRANTS = 20_000;

const NAME = "grants.json";

const grants = localFile<Record<string, Grant>>(NAME, {});

/** A digest, so that the name of a forgotten file is not kept here. */
const keyOf = (file: string): string => digestOf(file).slice(0, 32);

export const grantsFile = ({ root }: Home): string => join(root, LOCAL, NAME);

/** The yeses, by absolute path, for these paths of a repository, less those that a commit up to `base` has used up. */
export async function grantsInEffect(
  home: Home,
  top: string,
  base: string | undefined,
  paths: readonly string[],
): Promise<Map<string, Grant>> {
  const all = grants.read(home);
  const given = paths.flatMap((path) => {
    const found = all[keyOf(join(top, path))];
    return found ? [{ path, ...found }] : [];
  });
  const inEffect = new Map<string, Grant>();
  for (const [head, group] of Map.groupBy(given, (found) => found.head)) {
    const listing =
      head === ""
        ? ["ls-tree", "-r", "--name-only", "-z", `${base}`]
        : ["diff", "--name-only", "--no-renames", "-z", "--end-of-options", `${head}...${base}`];
    const committedSince = base === undefined || head === base ? "" : await tryGit(top, listing);
    const usedUp = new Set(committedSince?.split("\0"));
    for (const { path, ...found } of group)
      if (committedSince !== undefined && !usedUp.has(path)) inEffect.set(join(top, path), found);
  }
  return inEffect;
}

/** Records a yes for files of one repository. */
export async function grant(files: readonly string[], digest?: string): Promise<Amendment[]> {
  const folder = files[0] && [...ancestorsOf(dirname(files[0]))].find(existsSync);
  if (!folder) return [];
  const given: Grant = { head: (await headCommit(folder)) ?? "", ...(digest !== undefined && { digest }) };
  const renewed = new Set(files.map(keyOf));
  return [
    grants.update((old) => {
      const kept = Object.entries(old).filter(([key]) => !renewed.has(key));
      return Object.fromEntries([...kept.slice(-MAX_GRANTS), ...[...renewed].map((key) => [key, given] as const)]);
    }),
  ];
}
