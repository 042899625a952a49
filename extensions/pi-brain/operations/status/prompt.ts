import { appliesIn, isProse } from "../../core/rules/rules.ts";
import { clip, fill, joinLines } from "../../core/text.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { rulesOf } from "../../store/catalog/rules.ts";
import type { Home } from "../../store/home/home.ts";
import { readResource } from "../../store/home/resources.ts";
import { findRepositories } from "../../store/repositories/links.ts";
import type { Context } from "../context.ts";
import { formatCounts, readBriefing } from "./status.ts";

/** What the standing rules may cost on every request, in bytes, however many there are. */
const RULES_BUDGET = 600;

/** What the model is told about the home: how to use it, a short briefing, and the rules that only prose can carry. */
export async function systemPrompt({ cwd, env }: Context, home: Home, isForOtherAgent = false): Promise<string> {
  const briefing = await readBriefing(home);
  const { scope, project } = await findRepositories(home, cwd, env);
  const here = { isHome: project === undefined, hasScope: (name: string) => project === undefined || name === scope };
  const rules = (await withCatalog(home, rulesOf)).filter((rule) => rule.binds && isProse(rule) && appliesIn(rule, here));

  let left = RULES_BUDGET;
  const lines = rules
    .sort((a, b) => Number(b.must) - Number(a.must))
    .map(
      ({ page, must }) =>
        `- ${must ? "Must" : "Should"}: ${clip(`${page.title}${page.gist && `. ${page.gist}`}`, rules.length > 3 ? 110 : 190)}`,
    )
    .filter((line) => {
      left -= Buffer.byteLength(line) + 1;
      return left >= 0;
    });
  return joinLines(
    fill(readResource(home, "prompts/brain-base.md"), { BRAIN_HOME: home.root }).trim(),
    isForOtherAgent && "- Call brain_why on a file before you change it, and brain_check before you finish.",
    `${briefing.org}: ${formatCounts(briefing)}.${scope ? ` This repository is the scope ${scope}.` : ""}`,
    lines,
    rules.length > lines.length && `${rules.length - lines.length} more rules: brain_ask with kind constraint.`,
  );
}
