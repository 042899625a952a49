import { messageOf } from "../../core/errors.ts";
import { MEMORY_FILES } from "../../core/notes/memory.ts";
import { parseQuery } from "../../core/search/query.ts";
import { fill, joinLines, oneLine } from "../../core/text.ts";
import { chooseMode, type Mode, scaffoldPath } from "../../core/thinking/modes.ts";
import { readConfig } from "../../store/home/config.ts";
import { type Context, type Outcome, optionalHome } from "../context.ts";
import { isAttended } from "../home/personal.ts";
import { recall } from "../notes/recall.ts";
import { findBearing, formatBearing } from "./bearing.ts";
import { readPrompt } from "./prompt.ts";

/** Characters taken from each memory file. Every scaffold pays for them, so this is less than a read returns. */
const MEMORY_LIMIT = 2000;

/** A scaffold for the model to fill in, after what the person and the team already know. */
export async function think(
  context: Context,
  { question, mode: forced }: { question: string; mode?: Mode },
): Promise<Outcome<{ mode: Mode; pages: string[]; scaffold: string }>> {
  // Refuses a question past the limit, which the search below would report as a home that cannot be read.
  parseQuery(question);
  const mode = forced ?? chooseMode(question);
  const team = await teamKnowledge(context, question);
  const scaffold = [
    `Mode: ${mode}. Fill in the scaffold below as your answer, in this turn.\nQuestion: ${question.trim()}`,
    isAttended(context) && memoryOf(context),
    team.text,
    fill(readPrompt(context, scaffoldPath(mode)), { QUESTION: question.trim() }),
  ]
    .filter(Boolean)
    .join("\n\n");
  return { text: scaffold, data: { mode, pages: team.pages, scaffold } };
}

function memoryOf(context: Context): string {
  const parts = MEMORY_FILES.map((file) => {
    try {
      const { heading, text } = recall(context, file, MEMORY_LIMIT);
      return text && `${heading}\n${text}`;
    } catch (error) {
      return `${file} could not be read (${oneLine(messageOf(error))}). Say so, and go on without it.`;
    }
  }).filter(Boolean);
  return parts.length === 0
    ? ""
    : joinLines("The person's memory (private: keep it out of the team's pages):", "<memory>", parts, "</memory>");
}

async function teamKnowledge(context: Context, question: string): Promise<{ text: string; pages: string[] }> {
  try {
    const home = optionalHome(context);
    if (!home) return { text: "", pages: [] };
    const { approvals } = readConfig(home);
    const bearing = await findBearing(home, question, approvals);
    const pages = [...bearing.decisions, ...bearing.constraints, ...bearing.rejected].map(({ path }) => path);
    const heading =
      pages.length === 0
        ? "The team's home has no decision or constraint that bears on this."
        : `What the team has settled, in ${home.root}. Cite the paths, and say so where you go against one.`;
    return { text: joinLines(heading, formatBearing(home, bearing, approvals)), pages };
  } catch (error) {
    const cause = oneLine(messageOf(error));
    return { text: `The team's decisions could not be read (${cause}). Say so, and go on without them.`, pages: [] };
  }
}
