import { flag } from "../../core/home/config.ts";
import { isBinding } from "../../core/why/why.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { pathWithin, realPath } from "../../store/disk/files.ts";
import { readConfig } from "../../store/home/config.ts";
import type { Home } from "../../store/home/home.ts";
import { findRepositories, scopedInAnyCheckout } from "../../store/repositories/links.ts";
import type { Context } from "../context.ts";
import { pagesBearingOn } from "../why/bearing.ts";
import type { SeenPages } from "./seen.ts";

/** Nobody asked for this note, so it takes better evidence than `why` does. */
const MIN_SCORE = 2.2;
const MAX_FOUND = 3;

/** The pages that bear on a file which the agent has just read, unless it has seen them. */
export async function noteOnRead(context: Context, home: Home, seen: SeenPages, spelled: string): Promise<string> {
  const file = realPath(spelled);
  seen.send([pathWithin(home.root, file) ?? ""]);
  const config = readConfig(home);
  if (!flag(config, "enrich_tool_results", true)) return "";
  const scopedFiles = scopedInAnyCheckout(await findRepositories(home, context.cwd, context.env), file);
  const { approvals } = config;
  const declared = await withCatalog(home, (catalog) => seen.unseenPages(catalog, scopedFiles, approvals));
  const [bearing = []] = await pagesBearingOn(home, [scopedFiles]);
  const found = bearing
    .filter(
      (other) =>
        other.through === "evidence" && other.score >= MIN_SCORE && other.page.status !== "draft" && isBinding(other, approvals),
    )
    .slice(0, MAX_FOUND);
  return seen.presentNew([...declared, ...found], approvals);
}
