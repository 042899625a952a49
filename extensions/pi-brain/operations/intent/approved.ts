import { basename, join } from "node:path";
import { holdsTrue, sealFault, statusLabel } from "../../core/approval/standing.ts";
import { describePage } from "../../core/catalog/describe.ts";
import { digestOf } from "../../core/digest.ts";
import { BrainError } from "../../core/errors.ts";
import { readBlocks } from "../../core/intent/blocks.ts";
import type { Checkout } from "../../core/intent/checkout.ts";
import type { Area } from "../../core/intent/drift/findings.ts";
import type { Intent } from "../../core/intent/parts.ts";
import { type ApprovedPage, blockLabel, type LeftOut, selectIntent } from "../../core/intent/select.ts";
import type { Target } from "../../core/intent/targets.ts";
import type { Entry } from "../../core/pages/entry.ts";
import { classOf } from "../../core/pages/kinds.ts";
import { governedKind, placeOf } from "../../core/pages/paths.ts";
import { globMatcher } from "../../core/rules/globs.ts";
import { codePathOf } from "../../core/rules/rules.ts";
import { listOf } from "../../core/yaml/values.ts";
import type { Catalog } from "../../store/catalog/catalog.ts";
import { resolverOf } from "../../store/catalog/links.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { pathWithin, readBytes } from "../../store/disk/files.ts";
import { readConfig } from "../../store/home/config.ts";
import { hasFile } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import { openCheckout } from "../../store/intent/checkout.ts";
import { findRepositories, type Repositories, requireKnownScope } from "../../store/repositories/links.ts";
import { type Context, requireHome } from "../context.ts";
import { checkScope } from "../pages/locate.ts";

/** A scope that exists, and where code is on this machine. */
export interface Scope {
  home: Home;
  name: string;
  repositories: Repositories;
}

export interface ApprovedIntent {
  intent: Intent;
  leftOut: LeftOut[];
  areaOf(page: string): Area | undefined;
}

export async function openScope(context: Context, typed: string): Promise<Scope> {
  const home = requireHome(context);
  const name = checkScope(typed);
  const repositories = await findRepositories(home, context.cwd, context.env);
  if (name !== "brain") requireKnownScope(repositories, name);
  return { home, name, repositories };
}

/** The folder of a scope's code, or `undefined` if it has no repository. A checkout that is missing is an error. */
export function codeFolderOf(scope: Scope): string | undefined {
  const { name, repositories } = scope;
  const folder = repositories.folders.get(name);
  if (folder || !hasRepository(scope)) return folder;
  throw new BrainError(`The checkout of ${name} is not on this machine. Clone it, then run \`pi-brain link ${name} <dir>\`.`);
}

/** A bare name under `active_repos` is not enough: that is also how a scope with no code yet is declared. */
function hasRepository({ home, name, repositories }: Scope): boolean {
  return (
    repositories.declared.has(name) ||
    hasFile(home, `sources/repos/${name}.md`) ||
    readConfig(home).activeRepos.some((entry) => entry !== name && basename(entry) === name)
  );
}

/** What a scope's approved pages ask of one target, and which blocks were left out. */
export function readIntent({ home, name }: Scope, target: Target): Promise<ApprovedIntent> {
  const { approvals } = readConfig(home);
  return withCatalog(home, (catalog) => {
    const pages: ApprovedPage[] = [];
    const unapproved: LeftOut[] = [];
    const areas = new Map<string, Area | undefined>();
    for (const { path } of catalog.summaries({ type: "page", scope: name })) {
      const text = readBytes(join(home.root, path))?.toString() ?? "";
      const blocks = readBlocks(path, text, target.blocks);
      const page = blocks.length > 0 && entryOf(catalog, path, text);
      if (!page) continue;
      if (holdsTrue(page, approvals)) {
        pages.push({ path, blocks, outranks: page.kind === "record" ? basisOf(catalog, page) : new Set() });
        areas.set(path, areaOfPage(page));
      } else {
        const reason = `${governedKind(path, page.kind) ? "its page is not approved and in force" : "its page is no commitment or record"} (${statusLabel(page, approvals)})`;
        // A page that claims approval, or that cannot be read, may be meant to bind. Passing over it would turn its drift into a pass.
        const isClaimed = sealFault(page, approvals) && (page.seal === "broken" || classOf(page.status) !== "past");
        const isUnreadable = page.status === "" && governedKind(path, page.kind) !== undefined;
        const isBroken = !placeOf(path).suggestion && (Boolean(isClaimed) || isUnreadable);
        unapproved.push(
          ...blocks.map((block) => ({ ...block.origin, name: blockLabel(block), reason, ...(isBroken && { isBroken }) })),
        );
      }
    }
    const { intent, leftOut } = selectIntent(name, pages);
    return { intent, leftOut: [...leftOut, ...unapproved], areaOf: (page) => areas.get(page) };
  });
}

/** A page's `implemented_in`, if it names any code. */
export function areaOfPage({ fields }: Entry): Area | undefined {
  const globs = listOf(fields, "implemented_in")
    .filter((entry) => !entry.includes("://"))
    .map(codePathOf);
  return globs.length > 0 ? { globs, covers: globMatcher(globs) } : undefined;
}

export const checkoutOfScope = ({ home }: Scope, folder: string): Checkout =>
  openCheckout(folder, (file) => belongsToHome(home, file));

/** Whether a file is the home's own, as it can be in a repository that holds its home. */
export function belongsToHome({ root }: Home, file: string): boolean {
  return /^(?:(?:wiki|sources|log|\.brain)\/|brain\.config\.yml$)/i.test(pathWithin(root, file) ?? "");
}

/** The seal must be that of the text which is built, even if the file changed a moment ago. */
function entryOf(catalog: Catalog, path: string, text: string): Entry {
  const entry = catalog.entry(path);
  return entry?.digest === digestOf(text) ? entry : describePage(path, text);
}

/** The commitments that a record came from: its `decided_by`, and the PRD and the ADR of a bet among them. */
function basisOf(catalog: Catalog, record: Entry): Set<string> {
  const basis = new Map([[record.path, record]]);
  for (const { path, links } of basis.values()) {
    for (const link of links.filter(({ kind }) => ["decided_by", "prd", "adr"].includes(kind))) {
      const found = catalog.entry(resolverOf(catalog)(path, link) ?? "");
      if (found && found.kind !== "record" && !basis.has(found.path)) basis.set(found.path, found);
    }
  }
  basis.delete(record.path);
  return new Set(basis.keys());
}
