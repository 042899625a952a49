import { join } from "node:path";
import { parseEnv } from "node:util";
import { formatPageLine } from "../../core/approval/standing.ts";
import { BrainError } from "../../core/errors.ts";
import { isPage } from "../../core/pages/paths.ts";
import { firstLines, joinLines } from "../../core/text.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { readBytes } from "../../store/disk/files.ts";
import { readConfig } from "../../store/home/config.ts";
import { type Context, type Outcome, requireHome } from "../context.ts";
import { formatItemLine, readOpenItems } from "../inbox/items.ts";
import { checkScope, locate } from "../pages/locate.ts";
import { constraintLines } from "../precedents/advice.ts";

const MODES = ["pitch", "record", "epic", "bet"] as const;

type ShapeInput = { scope: string; idea: string } & { [Flag in (typeof MODES)[number] | "rfc" | "auto"]?: boolean };

const handOff = (skill: string, request: string): Outcome => ({ text: "", data: {}, handoff: { skill, request } });

export async function shape(context: Context, input: ShapeInput): Promise<Outcome> {
  const home = requireHome(context);
  const scope = checkScope(input.scope);
  const modes = MODES.filter((mode) => input[mode]);
  if (modes.length > 1) throw new BrainError(`Choose one of ${modes.map((mode) => `--${mode}`).join(" and ")}.`);
  const page = /^\S{1,250}$/.test(input.idea) ? locate(context, home, input.idea) : undefined;
  const localFirst = parseEnv(readBytes(join(home.root, ".env"))?.toString() ?? "").LOCAL_FIRST?.toLowerCase() !== "false";
  const constraints = await withCatalog(home, (catalog) => constraintLines(catalog, [scope], 30));
  return handOff(
    "brain-shape",
    joinLines(
      `Scope: ${scope}`,
      `Mode: ${[modes[0] ?? "full", input.rfc && "rfc", input.auto && "auto"].filter(Boolean).join(", ")}`,
      `LOCAL_FIRST: ${localFirst}`,
      constraints.length > 0 ? constraints : "The scope has no active constraints.",
      page && isPage(page) ? `Pitch: read ${page}` : `Pitch: ${input.idea}`,
    ),
  );
}

export async function resume(context: Context, { slug = "" }: { slug?: string }): Promise<Outcome> {
  const home = requireHome(context);
  const { approvals } = readConfig(home);
  const unfinished = await withCatalog(home, (catalog) =>
    catalog
      .summaries({ type: "page", status: ["draft", "suggested"] }, { kind: "bet", status: "accepted" })
      .filter(({ kind }) => kind !== "note"),
  );
  const lines = [
    ...unfinished.map((page) => formatPageLine(page, approvals)),
    ...readOpenItems(home).map((item) => `inbox item ${formatItemLine(item, 160)}`),
  ];
  const named = slug.length < 250 && slug !== "" ? locate(context, home, slug) : undefined;
  const matching = named ? [named] : lines.filter((line) => line.toLowerCase().includes(slug.toLowerCase()));
  if (lines.length === 0 && !named)
    return { text: "There is no draft, suggestion, open bet or inbox item to continue.", data: {} };
  const heading = matching.length === 0 ? `Nothing is named "${slug}". Unfinished work:` : "Unfinished work:";
  return handOff(
    "brain-continue",
    joinLines(
      heading,
      firstLines(
        (matching.length > 0 ? matching : lines).map((line) => `- ${line}`),
        25,
      ),
    ),
  );
}

export function investigate(context: Context, { question }: { question: string }): Outcome {
  requireHome(context);
  return handOff("brain-investigate", question);
}
