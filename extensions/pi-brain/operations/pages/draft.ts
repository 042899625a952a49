import { describePage } from "../../core/catalog/describe.ts";
import { createFile, type Edit, freePath } from "../../core/edits.ts";
import { BrainError, inFile } from "../../core/errors.ts";
import { repositoryNamedBy } from "../../core/gates/home-write.ts";
import { logLine } from "../../core/home/log.ts";
import { findItem, resolveItem } from "../../core/inbox/items.ts";
import { linkTo } from "../../core/markdown/write.ts";
import { sourceOf } from "../../core/notes/note.ts";
import { type Draft, formatDraft } from "../../core/pages/draft.ts";
import type { Entry } from "../../core/pages/entry.ts";
import { findKind, KINDS, type Kind, kindOnShelf, needsApproval } from "../../core/pages/kinds.ts";
import { pageId } from "../../core/pages/paths.ts";
import { formatProblem } from "../../core/problems.ts";
import { redact, redactionNotice } from "../../core/secrets/redact.ts";
import { clip, joinLines, localDate, oneLine, slugify } from "../../core/text.ts";
import { listOf } from "../../core/yaml/values.ts";
import { readInbox } from "../../store/branches/read.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { readConfig } from "../../store/home/config.ts";
import { hasFile } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import { readResource } from "../../store/home/resources.ts";
import { findRepositories } from "../../store/repositories/links.ts";
import { applyChanges } from "../../store/write/apply.ts";
import { type Context, type Outcome, requireHome } from "../context.ts";
import { constraintLines, precedentWarnings } from "../precedents/advice.ts";
import { checkScope } from "./locate.ts";

export function requireKind(name: string): Kind {
  const word = name.trim().toLowerCase();
  const kind = findKind(word) ?? kindOnShelf(word);
  if (kind && kind.name !== "meta") return kind;
  throw new BrainError(
    `There is no kind "${name}". Use one of: ${KINDS.filter((known) => known.name !== "meta")
      .map((known) => known.aliases?.[0] ?? known.name)
      .join(", ")}.`,
  );
}

function pathFor(home: Home, scope: string, { kind, title, suggestion }: Draft): string {
  if (kind.layer === "view") {
    const path = `wiki/${scope}/${kind.name === "project" ? "index" : kind.name}.md`;
    if (hasFile(home, path)) throw new BrainError(`${path} exists already. Edit it instead.`);
    return path;
  }
  const shelf = suggestion && !kind.shelf?.startsWith("ai-suggestions") ? `ai-suggestions/${kind.shelf ?? ""}` : kind.shelf;
  const stem = `wiki/${scope}/${shelf ?? ""}/${slugify(title) || "untitled"}`.replace(/\/+/g, "/");
  // A suggestion also needs its name on the shelf that it will move to.
  return freePath(stem, (path) => hasFile(home, path) || hasFile(home, path.replace("/ai-suggestions/", "/")));
}

/** A new page on its shelf, under a name that is free. */
export function planDraft(context: Context, home: Home, scope: string, draft: Draft): Edit & { after: string } {
  const template = readResource(home, `templates/pages/${draft.kind.template}.md`);
  const path = pathFor(home, scope, draft);
  const source = draft.kind.name === "note" && { source: sourceOf(context.actor) };
  const after = inFile(path, () =>
    formatDraft(template, { ...draft, fields: { ...draft.fields, ...source, created: localDate(context.now()) } }),
  );
  return { ...createFile(path, after), after };
}

/** The draft record of a delivered commitment. */
export function planRecord(context: Context, home: Home, commitment: Entry): Edit {
  const authorized = listOf(commitment.fields, "authorizes");
  const fields = { decided_by: pageId(commitment.path), ...(authorized.length > 0 && { implemented_in: authorized }) };
  const scope = commitment.scope || "org";
  const origin = `What was delivered under ${linkTo(`wiki/${scope}/records/page.md`, commitment)}.`;
  return planDraft(context, home, scope, {
    kind: requireKind("record"),
    title: commitment.title.replace(/^(?:ADR|PRD|Bet|Epic) [—–-] /, ""),
    context: origin,
    fields,
    suggestion: false,
  });
}

export interface DraftInput {
  kind: string;
  scope?: string;
  title?: string;
  body?: string;
  /** The id of an inbox item, which the page takes over. */
  from?: string;
  suggest?: boolean;
}

export async function draft(context: Context, input: DraftInput): Promise<Outcome<{ path: string; warnings: string[] }>> {
  const home = requireHome(context);
  const kind = requireKind(input.kind);
  const item = input.from === undefined ? undefined : findItem(readInbox(home), input.from);
  if (item?.resolved !== undefined)
    throw new BrainError(`${item.id} was already resolved (${item.resolved}). Draft the page without \`from\`.`);
  const typedTitle = input.title ?? (item && clip(oneLine(item.summary), 80));
  if (!typedTitle) throw new BrainError("Missing the title. Give one, or the id of an inbox item as `from`.");
  const scope = checkScope(input.scope ?? item?.scope ?? (await findRepositories(home, context.cwd, context.env)).scope ?? "org");
  // The file's name is made from the title.
  const title = await redact(typedTitle);
  const unattended = context.actor === "background" || (context.actor === "autonomous" && needsApproval(kind));
  if (unattended && kind.layer === "view")
    throw new BrainError("Background work makes only suggestions. Draft one of kind ai-suggestion.");
  const suggestion = Boolean(input.suggest) || unattended || kind.statuses[0] === "suggested";

  let page = { path: "", after: "" };
  const { secrets } = await applyChanges(home, () => {
    const edit = planDraft(context, home, scope, {
      kind,
      title: title.text,
      body: input.body,
      context: item?.summary,
      fields: {},
      suggestion,
    });
    if (context.actor !== "person" && repositoryNamedBy(describePage(edit.path, edit.after)))
      throw new BrainError(
        "Only a person says where a scope's code is. Leave out `repo_path` and `repo_url`, and ask them to run `pi-brain link`.",
      );
    page = edit;
    const closing = item ? [resolveItem(item.id, localDate(context.now()), `drafted ${edit.path}`)] : [];
    return [edit, ...closing, logLine(context.now(), `draft: ${edit.path}`)];
  });
  const { path, after } = page;
  const entry = describePage(path, after);
  const { warnings, constraints } = await withCatalog(home, (catalog) => ({
    warnings: precedentWarnings(catalog, entry, after, readConfig(home).approvals),
    constraints: needsApproval(kind) ? constraintLines(catalog, [scope], 12) : [],
  }));
  const ask = context.actor === "person" ? `run \`pi-brain accept ${path}\`` : "call brain_propose";
  const text = joinLines(
    `Drafted ${path}${context.cwd === home.root ? "" : ` in ${home.root}`}${item ? `, and closed ${item.id}` : ""}.`,
    redactionNotice(secrets + title.secrets),
    warnings,
    entry.problems.map(formatProblem),
    constraints,
    needsApproval(kind) && `It is not approved. When it is ready, ${ask}.`,
  );
  return { text, data: { path, warnings } };
}
