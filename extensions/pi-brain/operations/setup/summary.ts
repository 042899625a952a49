import { isInForce } from "../../core/approval/standing.ts";
import type { Entry } from "../../core/pages/entry.ts";
import { toRule } from "../../core/rules/rules.ts";
import { isOwnSource } from "../../core/scans/source-files.ts";
import { count, joinLines } from "../../core/text.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { readConfig } from "../../store/home/config.ts";
import { findRepositories } from "../../store/repositories/links.ts";
import { waitingPages } from "../approval/waiting.ts";
import type { Context, Outcome } from "../context.ts";
import { strongTiesIn } from "../why/bearing.ts";
import type { Target } from "./target.ts";

/** What the brain knows of a repository: its decisions, how much of the code is tied to one in force, and what waits. */
export async function summarize(context: Context, target: Target): Promise<Outcome> {
  const { home, scope, paths } = target;
  const { approvals } = readConfig(home);
  const { decisions, waiting } = await withCatalog(home, (catalog) => ({
    decisions: catalog.entries({ type: "page", kind: "decision", scope }),
    waiting: waitingPages(catalog, approvals).length,
  }));
  const inForce = decisions.filter((page) => isInForce(page, approvals));
  const code = paths.filter(isOwnSource);
  const reached = await countReached(context, target, inForce, code);
  const reach = reached / Math.max(code.length, 1);
  // Rounding must not turn "a few" into none, or "nearly all" into all.
  const percent = reach > 0 && reach < 1 ? Math.min(99, Math.max(1, Math.round(100 * reach))) : 100 * reach;
  return {
    text: joinLines(
      decisions.length === 0
        ? "The brain has no decisions for this code yet. Draft one with `pi-brain new adr`."
        : `The brain knows ${count(decisions.length, "decision")} (${inForce.length} in force), which reach ${percent}% of the code: ${reached.toLocaleString("en-US")} of ${count(code.length, "file")}.`,
      decisions.length > 0 &&
        reach < 1 &&
        "For the other files, `why` goes by weaker evidence, such as words in common. `applies_to` ties a decision to more.",
      waiting === 0
        ? "Nothing waits for review."
        : `${count(waiting, "page waits", "pages wait")} for review: \`pi-brain review\`.`,
    ),
    data: { decisions: decisions.length, reach: percent / 100, waiting },
  };
}

/** Only declared ties and strong evidence count, since some decision's text resembles nearly any file. */
async function countReached(
  { env }: Context,
  { top, home }: Target,
  decisions: readonly Entry[],
  code: readonly string[],
): Promise<number> {
  const rules = decisions.filter(({ fields }) => fields.applies_to || fields.authorizes).map(toRule);
  const undeclared = code.filter((path) => !rules.some((rule) => rule.appliesTo(path) || rule.authorizes(path)));
  const root = (await findRepositories(home, top, env)).roots.find(({ folder }) => folder === top);
  const counted = new Set(decisions.map(({ path }) => path));
  const ties = root && counted.size > 0 ? await strongTiesIn(home, root, undeclared) : [];
  const found = new Set(ties.filter(({ page }) => counted.has(page.path)).map(({ path }) => path));
  return code.length - undeclared.length + found.size;
}
