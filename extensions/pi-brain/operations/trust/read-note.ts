import { flag } from "../../core/config.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { readConfig } from "../../store/config.ts";
import { pathWithin, realPath } from "../../store/files.ts";
import type { Home } from "../../store/home.ts";
import { findRepositories, sitesInAnyCheckout } from "../../store/repositories.ts";
import type { Context } from "../context.ts";
import type { SeenPages } from "./seen.ts";

/** The pages that govern a file which the agent has just read, unless it has seen them. */
export async function noteOnRead(context: Context, home: Home, seen: SeenPages, spelled: string): Promise<string> {
  const file = realPath(spelled);
  seen.send([pathWithin(home.root, file) ?? ""]);
  const config = readConfig(home);
  if (!flag(config, "enrich_tool_results", true)) return "";
  const sites = sitesInAnyCheckout(await findRepositories(home, context.cwd, context.env), file);
  const unseen = await withCatalog(home, (catalog) => seen.unseenGovernors(catalog, sites, config.approvals));
  return seen.present(
    unseen.filter(({ page }) => !seen.wasSent(page.path)),
    config.approvals,
  );
}
