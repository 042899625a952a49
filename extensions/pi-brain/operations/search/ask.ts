import { findKind } from "../../core/pages/kinds.ts";
import { count, joinLines } from "../../core/text.ts";
import { type Approvals, statusLabel } from "../../core/trust/standing.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { type Hit, search } from "../../store/catalog/search.ts";
import { readConfig } from "../../store/config.ts";
import { type Context, type Outcome, requireHome } from "../context.ts";

const MAX_HITS = 1000;

export interface AskInput {
  question: string;
  /** Each filter takes one value, or several with commas between them. */
  scope?: string;
  kind?: string;
  status?: string;
  limit?: number;
}

const valuesOf = (filter = ""): string[] =>
  filter
    .split(",")
    .map((value) => value.trim())
    .filter(Boolean);

export async function ask(
  context: Context,
  { question, scope, kind, status, limit = 10 }: AskInput,
): Promise<Outcome<{ hits: Hit[] }>> {
  const home = requireHome(context);
  const kinds = valuesOf(kind?.toLowerCase()).map((name) => findKind(name)?.name ?? name);
  const filter = { scope: valuesOf(scope), kind: kinds, status: valuesOf(status) };
  const hits = await withCatalog(home, (catalog) => search(catalog, question, Math.min(limit, MAX_HITS), filter));
  if (hits.length === 0) {
    return {
      text: `The brain has no answer to this${scope || kind || status ? " within the filters" : ""}. Try other words.`,
      data: { hits },
    };
  }
  const { approvals } = readConfig(home);
  const where = context.cwd === home.root ? "" : ` in ${home.root}`;
  const text = joinLines(
    `${count(hits.length, "hit")}${where}:`,
    hits.map((hit) => formatHit(hit, approvals)),
  );
  return { text, data: { hits } };
}

export function formatHit(hit: Hit, approvals: Approvals): string {
  return `${hit.path}:${hit.line} [${statusLabel(hit, approvals)}] ${hit.title}\n  ${hit.snippet}`;
}
