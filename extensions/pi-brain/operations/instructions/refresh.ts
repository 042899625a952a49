import { join } from "node:path";
import { AGENTS_FILE, findBlock, RULES_MARKS } from "../../core/instructions/format.ts";
import { late } from "../../core/late.ts";
import { count } from "../../core/text.ts";
import { readBytes } from "../../store/disk/files.ts";
import type { Home } from "../../store/home/home.ts";
import { findRepositories } from "../../store/repositories/links.ts";
import type { Context } from "../context.ts";

/** Brings the exported rules up to date wherever a person chose to have them, and says where. */
export async function refreshExports({ cwd, env, actor }: Context, home: Home): Promise<string[]> {
  if (actor === "background") return [];
  const { roots } = await findRepositories(home, cwd, env);
  const reports: string[] = [];
  for (const root of roots) {
    if (!findBlock(readBytes(join(root.folder, AGENTS_FILE))?.toString() ?? "", RULES_MARKS)) continue;
    const changes = await (await late(() => import("./export.ts"))).planExport(home, root);
    if (changes.length === 0) continue;
    (await late(() => import("../../store/write/code.ts"))).replaceFiles(changes, root.folder);
    reports.push(`Updated the constraints for other agents in ${root.folder} (${count(changes.length, "file")}).`);
  }
  return reports;
}
