import { BrainError } from "../../core/errors.ts";
import { amount, flag } from "../../core/home/config.ts";
import { harvestDecisions, type Said } from "../../core/inbox/harvest.ts";
import { addItem, findItem, parseInbox, resolveItem, type StoredItem } from "../../core/inbox/items.ts";
import { redact } from "../../core/secrets/redact.ts";
import { joinLines, localDate } from "../../core/text.ts";
import { readInbox } from "../../store/branches/read.ts";
import { readConfig } from "../../store/home/config.ts";
import type { Home } from "../../store/home/home.ts";
import { readHarvests, toHarvests } from "../../store/inbox/harvests.ts";
import { findRepositories } from "../../store/repositories/links.ts";
import { applyChanges } from "../../store/write/apply.ts";
import { type Context, declined, type Outcome, requireHome, requirePerson } from "../context.ts";
import { capture } from "./capture.ts";
import { newItem } from "./items.ts";

const OPENING = "Said in a conversation:";

/** Sets the decisions among the person's messages aside as one item, which waits on this machine. */
export async function harvest(context: Context, home: Home, messages: readonly Said[]): Promise<void> {
  const config = readConfig(home);
  if (!flag(config, "harvest_compaction", true)) return;
  const limits = {
    maxItems: amount(config, "harvest_compaction_max_items", 5),
    minScore: amount(config, "harvest_compaction_min_score", 1),
  };
  // Redacted first, so that a sentence is compared with the inbox as it would be stored.
  const safe = await Promise.all(messages.map(async (said) => ({ ...said, text: (await redact(said.text)).text })));
  const { scope = "org" } = await findRepositories(home, context.cwd, context.env);
  await applyChanges(home, () => {
    const known = [readInbox(home), readHarvests(home)].flatMap(parseInbox).map(({ summary }) => summary);
    const lines = harvestDecisions(safe, known, limits).map((decision) => `- ${decision}`);
    // An id is made of the first words, and may be logged.
    const item = { ...newItem(context, "harvest", scope, "harvest"), summary: joinLines(OPENING, lines) };
    return lines.length === 0 ? [] : [toHarvests(addItem(item))];
  });
}

/** Moves a harvest into the team's inbox. */
export async function keepHarvest(context: Context, { id }: { id: string }): Promise<Outcome> {
  const home = requireHome(context);
  const item = findItem(readHarvests(home), id.trim());
  if (item.resolved !== undefined) throw new BrainError(`${item.id} was already resolved (${item.resolved}).`);
  if (!(await mayShare(context, item))) return declined();
  const kept = await capture(context, { note: item.summary, scope: item.scope, kind: "decision" });
  await applyChanges(home, [toHarvests(resolveItem(item.id, localDate(context.now()), `kept as ${kept.data.id}`))]);
  return kept;
}

/** A person's own command is their yes. The agent has to ask. */
export async function mayShare(context: Context, { summary }: StoredItem): Promise<boolean> {
  return (
    context.actor === "person" ||
    requirePerson(context, "Sharing a harvest").confirm("Put this where the team can read it?", summary)
  );
}
