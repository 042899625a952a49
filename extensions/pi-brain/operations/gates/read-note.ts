import { flag } from "../../core/home/config.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { pathWithin, realPath } from "../../store/disk/files.ts";
import { readConfig } from "../../store/home/config.ts";
import type { Home } from "../../store/home/home.ts";
import { findRepositories, scopedInAnyCheckout } from "../../store/repositories/links.ts";
import type { Context } from "../context.ts";
import type { SeenPages } from "./seen.ts";

/** The pages that govern a file which the agent has just read, unless it has seen them. */
export async function noteOnRead(context: Context, home: Home, seen: SeenPages, spelled: string): Promise<string> {
  const file = realPath(spelled);
  seen.send([pathWithin(home.root, file) ?? ""]);
  const config = readConfig(home);
  if (!flag(config, "enrich_tool_results", true)) return "";
  const scopedFiles = scopedInAnyCheckout(await findRepositories(home, context.cwd, context.env), file);
  const unseen = await withCatalog(home, (catalog) => seen.unseenPages(catalog, scopedFiles, config.approvals));
  return seen.presentNew(unseen, config.approvals);
}
