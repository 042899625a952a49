import { amount, flag } from "../../core/home/config.ts";
import { logLine } from "../../core/home/log.ts";
import { harvestDecisions } from "../../core/inbox/harvest.ts";
import { addItem, parseInbox } from "../../core/inbox/items.ts";
import { redact } from "../../core/secrets/redact.ts";
import { count, joinLines, oneLine } from "../../core/text.ts";
import { readInbox } from "../../store/branches/read.ts";
import { readConfig } from "../../store/home/config.ts";
import type { Home } from "../../store/home/home.ts";
import { findRepositories } from "../../store/repositories/links.ts";
import { applyChanges } from "../../store/write/apply.ts";
import type { Context } from "../context.ts";
import { newItem } from "./items.ts";

/** Keeps the decisions among the person's messages as one inbox item, before a compaction summarises them away. */
export async function harvest(context: Context, home: Home, messages: readonly string[]): Promise<void> {
  const config = readConfig(home);
  if (!flag(config, "harvest_compaction", true)) return;
  const limits = {
    maxItems: amount(config, "harvest_compaction_max_items", 5),
    minScore: amount(config, "harvest_compaction_min_score", 1),
  };
  const { scope = "org" } = await findRepositories(home, context.cwd, context.env);
  // Redacted first, so that a sentence is compared with the inbox as it would be stored.
  const safe = await Promise.all(messages.map(async (message) => (await redact(message)).text));
  await applyChanges(home, () => {
    const known = parseInbox(readInbox(home)).map(({ summary }) => oneLine(summary));
    const decisions = harvestDecisions(safe, known.join("\n"), limits);
    if (decisions.length === 0) return [];
    const item = newItem(
      context,
      "harvest",
      scope,
      joinLines(
        "Said before a compaction:",
        decisions.map((decision) => `- ${decision}`),
      ),
    );
    return [addItem(item), logLine(context.now(), `harvest: ${count(decisions.length, "statement")} (${item.id.slice(-6)})`)];
  });
}
