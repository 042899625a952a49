import { formatPageLine, holdsTrue } from "../../core/approval/standing.ts";
import { amount, flag } from "../../core/home/config.ts";
import { withoutSkill } from "../../core/models/pi-messages.ts";
import { MAX_QUESTION_LENGTH, parseQuery } from "../../core/search/query.ts";
import { termsOf } from "../../core/search/terms.ts";
import { joinLines } from "../../core/text.ts";
import { readConfig } from "../../store/home/config.ts";
import type { Home } from "../../store/home/home.ts";
import { search } from "../../store/search/search.ts";
import type { Context } from "../context.ts";
import type { SeenPages } from "../gates/seen.ts";

const MAX_RECORDS = 10;

/** The approved records that bear on a prompt and that the model has not been shown, if the home asks for them. */
export async function recordsForPrompt({ env }: Context, home: Home, seen: SeenPages, prompt: string): Promise<string> {
  const config = readConfig(home);
  if (!flag(config, "inject_context", false) && env.PI_BRAIN_EXPERIMENTAL_CONTEXT !== "1") return "";
  const question = withoutSkill(prompt).slice(0, MAX_QUESTION_LENGTH);
  const asked = new Set(termsOf(parseQuery(question).words.join(" ")));
  const shared = (text: string): number => new Set(termsOf(text).filter((term) => asked.has(term))).size;
  const { hits } = await search(home, question, { kind: ["record"], limit: MAX_RECORDS * 2 });
  const records = hits
    .filter((hit) => holdsTrue(hit, config.approvals) && hit.score >= amount(config, "inject_context_min_score", 0))
    // Nobody asked, so one passing word in common is not enough.
    .filter((hit) => shared(hit.title) > 0 || shared(hit.snippet) >= Math.min(2, asked.size))
    .slice(0, Math.min(MAX_RECORDS, amount(config, "inject_context_max_records", 2)))
    .filter(({ path }) => !seen.wasSent(path));
  seen.send(records.map(({ path }) => path));
  const lines = records.map((record) =>
    joinLines(
      `- ${formatPageLine(record, config.approvals)}: ${record.gist}`,
      !record.gist.includes(record.snippet.slice(0, 40)) && `  ${record.snippet}`,
    ),
  );
  return lines.length === 0 ? "" : joinLines("Approved records that may bear on this:", lines);
}
