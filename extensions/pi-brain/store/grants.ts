import { existsSync } from "node:fs";
import { dirname } from "node:path";
import type { Amendment } from "../core/edits.ts";
import { ancestorsOf } from "./files.ts";
import { headCommit } from "./git.ts";
import type { Home } from "./home.ts";
import { localFile } from "./local.ts";

/** A person's yes to a change of one file, given in this checkout. The commit hook honours it. */
export interface Grant {
  /** The commit that the file's repository was at. The yes is used up once a later commit holds the change. */
  head: string;
  /** The digest of the text that was agreed to, where no other text will do; "" for a deletion. */
  digest?: string;
}

const MAX_GRANTS = 20_000;

const grants = localFile<Record<string, Grant>>("grants.json", {});

/** By absolute path. */
export function readGrants(home: Home): Readonly<Record<string, Grant>> {
  return grants.read(home);
}

/** Records a yes for files of one repository. */
export async function grant(files: readonly string[], digest?: string): Promise<Amendment[]> {
  const folder = files[0] && [...ancestorsOf(dirname(files[0]))].find(existsSync);
  if (!folder) return [];
  const given: Grant = { head: (await headCommit(folder)) ?? "", ...(digest !== undefined && { digest }) };
  const renewed = new Set(files);
  return [
    grants.update((old) => {
      const kept = Object.entries(old).filter(([file]) => !renewed.has(file));
      return Object.fromEntries([...kept.slice(-MAX_GRANTS), ...files.map((file) => [file, given] as const)]);
    }),
  ];
}
