import { join, posix } from "node:path";
import { dateOf } from "../../core/approval/dates.ts";
import { approvalOf } from "../../core/approval/seal.ts";
import { formatPageLine, holdsTrue, statusLabel } from "../../core/approval/standing.ts";
import { describePage } from "../../core/catalog/describe.ts";
import { readDate } from "../../core/dates.ts";
import { freePath } from "../../core/edits.ts";
import { BrainError } from "../../core/errors.ts";
import { readBlocks } from "../../core/intent/blocks.ts";
import type { Part } from "../../core/intent/parts.ts";
import { formatFinding } from "../../core/intent/report.ts";
import type { TargetName } from "../../core/intent/targets.ts";
import { bodyOf } from "../../core/markdown/split.ts";
import { fenced } from "../../core/markdown/write.ts";
import type { Entry } from "../../core/pages/entry.ts";
import { formatPage } from "../../core/pages/frontmatter.ts";
import { classOf, findKind } from "../../core/pages/kinds.ts";
import { pageId, placeOf } from "../../core/pages/paths.ts";
import { firstLines, joinLines } from "../../core/text.ts";
import { textOf } from "../../core/yaml/values.ts";
import type { Catalog } from "../../store/catalog/catalog.ts";
import { graphOf } from "../../store/catalog/links.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { readConfig } from "../../store/home/config.ts";
import { hasFile } from "../../store/home/files.ts";
import { search } from "../../store/search/search.ts";
import { type Context, type Outcome, requireHome } from "../context.ts";
import { findDriftedRecords } from "../grooming/record-drift.ts";
import { locate, readPage } from "../pages/locate.ts";
import { openScope, type Scope } from "./approved.ts";
import { compare } from "./diff.ts";

const MAX_EVIDENCE = 8;
const TARGET_OF: Readonly<Record<Part["is"], TargetName>> = {
  model: "types",
  function: "types",
  endpoint: "openapi",
  behavior: "tests",
  invariant: "tests",
};

/** Gathers what bears on an approved page, and hands the drafting of its revision to the model. */
export async function revise(context: Context, input: { scope: string; page?: string }): Promise<Outcome> {
  const home = requireHome(context);
  // With one word, that word is the page.
  const typed =
    input.page === undefined ? input.scope : (locate(context, home, `wiki/${input.scope}/${input.page}`) ?? input.page);
  const { path, text } = readPage(context, home, typed);
  const scope = await openScope(context, input.page === undefined ? placeOf(path).scope || "org" : input.scope);
  const page = describePage(path, text);
  const { approvals } = readConfig(home);
  if (input.page !== undefined && placeOf(path).scope !== scope.name)
    throw new BrainError(`${path} is not in the scope ${scope.name}. Name its own scope.`);
  if (!holdsTrue(page, approvals))
    throw new BrainError(
      `${path} is not approved and in force (${statusLabel(page, approvals)}), so it needs no revision. Edit a draft itself; supersede a past page.`,
    );

  const changed = page.kind === "record" ? await findDriftedRecords([page], scope.repositories) : [];
  const drift = [...changed.map(({ cause }) => `- ${cause}`), ...(await driftOf(scope, path, text))];
  const { hits } = await search(home, `${page.title} ${page.gist}`, { limit: 30 });
  const { evidence, draft } = await withCatalog(home, (catalog) => ({
    evidence: newerEvidence(catalog, page, hits).map((hit) => `- ${formatPageLine(hit, approvals)}`),
    draft: draftPath(catalog, page),
  }));
  const request = joinLines(
    `Revise ${path}. The home is ${home.root}.`,
    `Write the revision to ${join(home.root, draft)}${hasFile(home, draft) ? ", which holds an earlier draft of it: read that first" : ""}.`,
    `Its header:\n${formatPage({ kind: page.kind, status: "suggested", confidence: "low", ai_suggestion: true, target: pageId(path) }, "").trim()}`,
    drift.length > 0
      ? [`Drift, in ${scope.repositories.folders.get(scope.name) ?? "the built output"}:`, ...firstLines(drift, 30)]
      : "No drift was found.",
    evidence.length > 0 ? ["Evidence that may be newer than the approval:", ...evidence] : "No newer evidence was found.",
    `The approved text:\n${fenced(bodyOf(text).trim(), "markdown")}`,
  );
  return { text: `Revising ${path} into ${draft}.`, data: { path, draft }, handoff: { skill: "brain-revise", request } };
}

/** The page's own drift, in each target that it has blocks for. What stops a comparison is evidence too. */
async function driftOf(scope: Scope, path: string, text: string): Promise<string[]> {
  const kinds = new Set(readBlocks(path, text).flatMap(({ parts }) => parts.map(({ is }) => is)));
  const lines: string[] = [];
  for (const target of new Set([...kinds].map((kind) => TARGET_OF[kind]))) {
    try {
      const { drift, unchecked } = (await compare(scope, target)).findings;
      lines.push(
        ...[...drift, ...unchecked].filter(({ intent }) => intent.path === path).map((found) => `- ${formatFinding(found)}`),
      );
    } catch (error) {
      if (!(error instanceof BrainError)) throw error;
      lines.push(`- ${target} could not be compared: ${error.message}`);
    }
  }
  return lines;
}

/** What links to the page or is found by its title, less what is known to be older than its approval. */
function newerEvidence(catalog: Catalog, page: Entry, found: readonly Entry[]): Entry[] {
  const since = approvalOf(page.fields)?.at.slice(0, 10) || dateOf(page.fields);
  const linking = graphOf(catalog)
    .edges.filter(({ target }) => target === page.path)
    .map(({ source }) => source);
  const paths = new Set([...linking, ...found.map(({ path }) => path)]);
  return [...paths]
    .flatMap((path) => catalog.entry(path) ?? [])
    .filter((entry) => entry.path !== page.path && !placeOf(entry.path).suggestion && findKind(entry.kind)?.layer !== "view")
    .filter((entry) => classOf(entry.status) !== "past" && (lastWordOf(entry) || since) >= since)
    .slice(0, MAX_EVIDENCE);
}

/** An approved page is as old as its decision. Any other says what was known when it was last changed. */
const lastWordOf = ({ fields, seal }: Entry): string =>
  (seal === "none" && readDate(textOf(fields, "updated"))) || dateOf(fields);

/** A PRD and its ADR often share a slug, so a name is reused only for a waiting draft of the same page. */
function draftPath(catalog: Catalog, { path, scope }: Entry): string {
  return freePath(`wiki/${scope}/ai-suggestions/revisions/${posix.basename(path, ".md")}`, (candidate) => {
    const other = catalog.entry(candidate);
    return other !== undefined && (other.seal !== "none" || ![path, pageId(path)].includes(textOf(other.fields, "target")));
  });
}
