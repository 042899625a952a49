import { isApproved } from "../../core/approval/standing.ts";
import type { Entry } from "../../core/pages/entry.ts";
import { isShared } from "../../core/pages/paths.ts";
import { findPrecedents, formatPrecedent, type Kin } from "../../core/precedents/precedents.ts";
import { keyTerms, proposalOf } from "../../core/precedents/stance.ts";
import { readable } from "../../core/search/prose.ts";
import type { Catalog } from "../../store/catalog/catalog.ts";
import { resolverOf } from "../../store/catalog/links.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { hasModel } from "../../store/embedding/model.ts";
import { readConfig } from "../../store/home/config.ts";
import { readHomeBytes } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import { search } from "../../store/search/search.ts";

const MAX_WARNINGS = 5;
const MAX_KIN = 20;

const rejections = (catalog: Catalog): Entry[] =>
  catalog
    .entries({ type: "page", status: "rejected" }, { type: "page", kind: "decision" })
    .filter(({ seal, status }) => seal !== "none" && status !== "superseded");

/** A line for each earlier rejection that a page runs into. */
export async function precedentWarnings(home: Home, page: Entry, text: string): Promise<string[]> {
  const { approvals } = readConfig(home);
  const earlier = await withCatalog(home, (catalog) => {
    const superseded = page.links.filter(({ kind }) => kind === "supersedes").map((link) => resolverOf(catalog)(page.path, link));
    return catalog
      .remember(rejections)
      .filter((other) => other.path !== page.path && !superseded.includes(other.path) && isApproved(other, approvals))
      .filter(({ scope }) => scope === page.scope || isShared(scope) || isShared(page.scope));
  });
  const kin =
    hasModel() && earlier.some(({ status }) => status === "rejected") ? await rejectedKin(home, page.title, text) : undefined;
  return findPrecedents(page.title, text, earlier, kin).slice(0, MAX_WARNINGS).map(formatPrecedent);
}

/** The rejected pages that are nearest in meaning to what a draft proposes. */
export async function rejectedKin(home: Home, title: string, text: string): Promise<Map<string, Kin>> {
  const proposal = [...(keyTerms(title).length > 0 ? [`${title}.`] : []), ...proposalOf(text).map(readable)].join(" ");
  const { hits } = await search(home, proposal, { status: ["rejected"], limit: MAX_KIN, asTyped: true });
  return new Map(
    hits.flatMap(({ path, evidence: { similarity } }) =>
      similarity === undefined ? [] : [[path, { similarity, text: readHomeBytes(home, path)?.toString() ?? "" }] as const],
    ),
  );
}
