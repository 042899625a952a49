import { basename, join } from "node:path";
import { parseEnv } from "node:util";
import { formatPageLine } from "../../core/approval/standing.ts";
import { BrainError } from "../../core/errors.ts";
import type { Summary } from "../../core/pages/entry.ts";
import { findKind, needsApproval } from "../../core/pages/kinds.ts";
import { isPage } from "../../core/pages/paths.ts";
import { firstLines, joinLines } from "../../core/text.ts";
import type { Catalog } from "../../store/catalog/catalog.ts";
import { graphOf } from "../../store/catalog/links.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { readBytes } from "../../store/disk/files.ts";
import { findRepositoryRoot } from "../../store/git/main-checkout.ts";
import { readConfig } from "../../store/home/config.ts";
import { findRepositories } from "../../store/repositories/links.ts";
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
  const code = (await findRepositories(home, context.cwd, context.env)).folders.get(scope);
  return handOff(
    "brain-shape",
    joinLines(
      `Scope: ${scope}`,
      `Mode: ${[modes[0] ?? "full", input.rfc && "rfc", input.auto && "auto"].filter(Boolean).join(", ")}`,
      `LOCAL_FIRST: ${localFirst}`,
      `Pages are committed in ${findRepositoryRoot(home.root) ?? home.root}${code ? `, and code in ${code}` : ""}.`,
      constraints.length > 0 ? constraints : "The scope has no active constraints.",
      page && isPage(page) ? `Pitch: read ${page}, and give it as \`related\` of the first page.` : `Pitch: ${input.idea}`,
    ),
  );
}

/** Drafts, suggestions and open bets. A pitch or an RFC stays a draft for ever, so it ends when a commitment takes it up. */
function unfinishedPages(catalog: Catalog): Summary[] {
  const commitments = catalog.pageSummaries().filter(({ kind }) => needsApproval(findKind(kind)));
  const paths = new Set(commitments.map(({ path }) => path));
  const linked = new Set(graphOf(catalog).edges.flatMap(({ source, target }) => (paths.has(source) ? [target] : [])));
  const nameOf = ({ scope, path }: Summary): string => `${scope}/${basename(path)}`;
  const names = new Set(commitments.map(nameOf));
  const isTakenUp = (page: Summary): boolean =>
    ["pitch", "rfc"].includes(page.kind) && (linked.has(page.path) || names.has(nameOf(page)));
  return catalog
    .summaries({ type: "page", status: ["draft", "suggested"] }, { kind: "bet", status: "accepted" })
    .filter((page) => page.kind !== "note" && !isTakenUp(page));
}

export async function resume(context: Context, { slug = "" }: { slug?: string }): Promise<Outcome> {
  const home = requireHome(context);
  const { approvals } = readConfig(home);
  const { scope } = await findRepositories(home, context.cwd, context.env);
  const { unfinished, constraints } = await withCatalog(home, (catalog) => {
    const unfinished = unfinishedPages(catalog);
    const scopes = scope ? [scope] : ["org", ...unfinished.map((page) => page.scope)];
    return { unfinished, constraints: constraintLines(catalog, scopes, 30) };
  });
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
      constraints.length > 0 ? constraints : "There are no active constraints.",
    ),
  );
}

export function investigate(context: Context, { question }: { question: string }): Outcome {
  requireHome(context);
  return handOff("brain-investigate", question);
}
