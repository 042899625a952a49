import { formatPageLine, sealFault } from "../../core/approval/standing.ts";
import { KINDS } from "../../core/pages/kinds.ts";
import { count, firstLines, joinLines } from "../../core/text.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { type Listed, pagesByDate } from "../../store/catalog/text-index.ts";
import { readConfig } from "../../store/home/config.ts";
import type { Home } from "../../store/home/home.ts";
import type { Context, Outcome } from "../context.ts";
import { nearestHome } from "../home/personal.ts";
import { readAsOf } from "./as-of.ts";
import { type Filters, isFiltered, readFilters } from "./filters.ts";

/** Each line costs a model tokens. */
const MAX_LINES_FOR_AGENT = 40;
const VIEWS = KINDS.filter(({ layer }) => layer === "view").map(({ name }) => name);

/** A page has `seal` only where its claim of approval does not count. */
type Listing = Outcome<{ pages: (Omit<Listed, "seal"> & Partial<Listed>)[] }>;

export function list(context: Context, { at, ...filters }: Filters & { at?: string }): Promise<Listing> {
  return readAsOf(context, nearestHome(context), at, (home) => listPages(context, home, filters));
}

async function listPages({ actor }: Context, home: Home, filters: Filters): Promise<Listing> {
  const { approvals } = readConfig(home);
  const found = await withCatalog(home, (catalog) => pagesByDate(catalog, readFilters(catalog, filters)));
  // The index and the state pages only list the others.
  const pages = filters.kind ? found : found.filter(({ kind }) => !VIEWS.includes(kind));
  const lines = pages.map((page) => `${page.date || "undated   "} ${formatPageLine(page, approvals)}`);
  return {
    text:
      pages.length === 0
        ? `No page ${isFiltered(filters) ? "matches the filters" : "is in the home"}.`
        : joinLines(
            `${count(pages.length, "page")}, the newest first:`,
            actor === "person" ? lines : firstLines(lines, MAX_LINES_FOR_AGENT, "narrow the filters"),
          ),
    data: { pages: pages.map(({ seal, ...page }) => (sealFault({ seal }, approvals) ? { ...page, seal } : page)) },
  };
}
