import { decidersOf } from "../../core/approval/dates.ts";
import { BrainError } from "../../core/errors.ts";
import { readPeriod } from "../../core/history/period.ts";
import { findKind, KINDS } from "../../core/pages/kinds.ts";
import { statusesOf } from "../../core/search/statuses.ts";
import type { Catalog } from "../../store/catalog/catalog.ts";
import type { Filter } from "../../store/catalog/text-index.ts";

/** What `list` and `ask` narrow pages by. Scope, kind and status take one value, or several with commas between them. */
export interface Filters {
  scope?: string | undefined;
  kind?: string;
  status?: string;
  since?: string;
  until?: string;
  /** Part of the name of someone who decided or approved. */
  by?: string;
}

export const isFiltered = ({ scope, kind, status, since, until, by }: Filters): boolean =>
  Boolean(scope ?? kind ?? status ?? since ?? until ?? by);

const valuesOf = (filter = ""): string[] => filter.split(",").flatMap((value) => value.trim() || []);
const folded = (name: string): string => name.trim().normalize("NFC").toLowerCase();

export function readFilters(catalog: Catalog, { scope, kind, status, by, ...dates }: Filters): Filter {
  return {
    scope: valuesOf(scope),
    kind: valuesOf(kind?.toLowerCase()).map((name) => kindOf(catalog, name)),
    status: status ? statusesOf(valuesOf(status), catalog.statuses()) : [],
    period: readPeriod(dates),
    // An empty list would allow every page.
    path: by ? ["", ...decidedBy(catalog, folded(by))] : [],
  };
}

function kindOf(catalog: Catalog, name: string): string {
  const kind =
    findKind(name)?.name ??
    (["source", "inbox"].includes(name) ? name : catalog.counts().find((known) => known.kind === name)?.kind);
  if (!kind)
    throw new BrainError(`There is no kind "${name}". Use one of: ${KINDS.map((known) => known.name).join(", ")}, source.`);
  return kind;
}

function decidedBy(catalog: Catalog, name: string): string[] {
  const pages = catalog.entries(
    ...["approved", "deciders", "decision-makers"].map((withKey) => ({ type: "page", withKey }) as const),
  );
  return pages
    .filter(({ fields }) => decidersOf(fields).some((decider) => folded(decider).includes(name)))
    .map(({ path }) => path);
}
