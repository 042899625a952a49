import { formatPageLine, holdsTrue, isApproved } from "../../core/approval/standing.ts";
import { isShared } from "../../core/pages/paths.ts";
import { fill, joinLines } from "../../core/text.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { readConfig } from "../../store/home/config.ts";
import type { Home } from "../../store/home/home.ts";
import { readResource } from "../../store/home/resources.ts";
import { findRepositories } from "../../store/repositories/links.ts";
import { search } from "../../store/search/search.ts";
import type { Context } from "../context.ts";
import { constraintLines } from "../precedents/advice.ts";
import { rejectionLines } from "../precedents/rejections.ts";
import { withoutIgnoredPages } from "./reach.ts";

const MAX_DECISIONS = 8;
const MAX_CONSTRAINTS = 30;
const MAX_QUERY_LENGTH = 5000;

/** One of the prompts under `prompts/work/`, or the home's override of it. */
export function workPrompt(home: Home, name: string): string {
  return fill(readResource(home, `prompts/work/${name}.md`), { BRAIN_HOME: home.root }).trim();
}

/** What a child agent should know before it starts: where the code is, the decisions nearest to its task, and the constraints. */
export async function groundingFor({ cwd, env }: Context, home: Home, scope: string, task: string): Promise<string> {
  const { approvals } = readConfig(home);
  const { folders, scopes } = await findRepositories(home, cwd, env);
  const filter = isShared(scope) ? {} : { scope: [scope, ...scopes.filter(isShared)] };
  const kind = ["decision", "initiative", "epic", "bet", "record"];
  const { hits } = await search(home, task.slice(0, MAX_QUERY_LENGTH), { ...filter, kind, limit: 5 * MAX_DECISIONS });
  const grounding = await withCatalog(home, (catalog) => {
    // A decision of the scope may bind a task that shares no word with it.
    const own = catalog.entries({ kind: "decision", scope });
    const decisions = [...new Map([...hits, ...own].map((page) => [page.path, page])).values()]
      .filter((page) => holdsTrue(page, approvals))
      .slice(0, MAX_DECISIONS);
    const rejected = hits.filter((hit) => hit.status === "rejected" && isApproved(hit, approvals)).slice(0, MAX_DECISIONS);
    const rejections = rejectionLines(home, [...decisions, ...rejected]);
    return joinLines(
      `Scope: ${scope}.${folders.has(scope) ? ` Its code is in ${folders.get(scope)}.` : ""}`,
      decisions.length > 0 && "Approved decisions and records:",
      decisions.map((page) => `- ${formatPageLine(page, approvals)}${page.gist && `: ${page.gist}`}`),
      rejections.length > 0 && ["Rejected options:", ...rejections],
      constraintLines(catalog, [scope], MAX_CONSTRAINTS),
    );
  });
  return withoutIgnoredPages(home, grounding);
}
