import { describePage } from "../../core/catalog/describe.ts";
import type { Edit } from "../../core/edits.ts";
import { BrainError } from "../../core/errors.ts";
import { repositoryNamedBy } from "../../core/gates/home-write.ts";
import { logLine } from "../../core/home/log.ts";
import { late } from "../../core/late.ts";
import { headingsOf } from "../../core/markdown/headings.ts";
import type { Draft } from "../../core/pages/draft.ts";
import { parsePage } from "../../core/pages/frontmatter.ts";
import { type Kind, needsApproval } from "../../core/pages/kinds.ts";
import { emptySections } from "../../core/pages/template.ts";
import { formatProblem } from "../../core/problems.ts";
import { clip, joinLines, oneLine } from "../../core/text.ts";
import type { Fields } from "../../core/yaml/values.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { isFolder, resolvePath } from "../../store/disk/files.ts";
import { readHomeFile } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import { findRepositories } from "../../store/repositories/links.ts";
import { applyChanges } from "../../store/write/apply.ts";
import { type Context, type Outcome, requireHome } from "../context.ts";
import { mayShare } from "../inbox/harvest.ts";
import { findAnyItem } from "../inbox/items.ts";
import { keysOf, pathFor, planDraft, requireKind, templateOf } from "../pages/draft.ts";
import { checkScope } from "../pages/locate.ts";
import { ownDraftAt, rememberDraft } from "../pages/own-drafts.ts";
import { withHomePaths } from "../pages/readable-paths.ts";
import { constraintLines } from "../precedents/advice.ts";
import { precedentWarnings } from "../precedents/warnings.ts";
import { redactionReport, redactorFor } from "../secrets/keep.ts";

export interface DraftInput {
  kind: string;
  scope?: string;
  title?: string;
  body?: string;
  fields?: Fields;
  /** The id of an inbox item, which the page takes over, or a file of the scope's code, which it describes. */
  from?: string;
  suggest?: boolean;
  keep_secrets?: boolean;
}

export interface Drafted {
  path: string;
  warnings: string[];
  /** The header keys of its kind, and the sections that are still to be written. */
  keys: string[];
  empty: string[];
  needsApproval: boolean;
  /** It drew no warning, has no problem, and has its main section. */
  isSound: boolean;
}

/** Whether `from` is a path, here or in the scope's repository. An item's id is one word of letters, digits and hyphens. */
async function namesCode({ cwd, env }: Context, home: Home, from: string, scope: string | undefined): Promise<boolean> {
  if (/[./\\]/.test(from) || isFolder(resolvePath(cwd, from))) return true;
  const repositories = await findRepositories(home, cwd, env);
  const folder = repositories.folders.get(scope ?? repositories.scope ?? "");
  return folder !== undefined && isFolder(resolvePath(folder, from));
}

/** `report` is the start of the text: what was done, without the advice on what to do next. */
export async function draft(context: Context, input: DraftInput): Promise<Outcome<Drafted> & { report: string }> {
  const home = requireHome(context);
  const kind = requireKind(input.kind);
  const file = input.from && (await namesCode(context, home, input.from, input.scope)) ? input.from : undefined;
  const { item, isHarvest, close } = input.from === undefined || file ? {} : findAnyItem(context, home, input.from);
  const typedTitle = input.title ?? (item && clip(oneLine(item.summary), 80));
  if (!typedTitle) throw new BrainError("Missing the title. Give one, or the id of an inbox item as `from`.");
  const scope = checkScope(input.scope ?? item?.scope ?? (await findRepositories(home, context.cwd, context.env)).scope ?? "org");
  // The file's name is made from the title.
  const title = await redactorFor(context, input.keep_secrets)(typedTitle);
  const unattended = context.actor === "background" || (context.actor === "autonomous" && needsApproval(kind));
  if (unattended && kind.layer === "view")
    throw new BrainError("Background work makes only suggestions. Draft one of kind ai-suggestion.");
  if (item && isHarvest && !(await mayShare(context, item))) throw new BrainError("The person said no, so nothing was drafted.");
  const code = file
    ? await (await late(() => import("../intent/from-code.ts"))).draftFromCode(context, scope, kind, file)
    : undefined;
  const wanted: Draft = {
    kind,
    title: title.text,
    body: [input.body && withHomePaths(context, home, input.body), code?.blocks].filter(Boolean).join("\n\n"),
    context: item?.summary,
    fields: {
      ...(code && { implemented_in: [code.path] }),
      ...JSON.parse(withHomePaths(context, home, JSON.stringify(input.fields ?? {}))),
    },
    suggestion: Boolean(input.suggest) || unattended || kind.statuses[0] === "suggested",
  };

  let page: Edit & { after: string } = { path: "", before: undefined, after: "" };
  const { secrets, redacted } = await applyChanges(home, async () => {
    page = planDraftOrRedraft(context, home, scope, wanted);
    if (item?.resolved !== undefined && !item.resolved.endsWith(`drafted ${page.path}`))
      throw new BrainError(`${item.id} was already resolved (${item.resolved}). Draft the page without \`from\`.`);
    if (context.actor !== "person" && repositoryNamedBy(describePage(page.path, page.after)))
      throw new BrainError(
        "Only a person says where a scope's code is. Leave out `repo_path` and `repo_url`, and ask them to run `pi-brain link`.",
      );
    const closing = close ? [close(`drafted ${page.path}`)] : [];
    return [{ ...page, verbatim: input.keep_secrets === true }, ...closing, logLine(context.now(), `draft: ${page.path}`)];
  });
  const written = { ...page, after: readHomeFile(home, page.path) ?? page.after };
  if (context.conversation) await applyChanges(home, rememberDraft(context, written));
  const { text, data } = await adviceOn(context, home, kind, written);
  const effect = kind.name === "constraint" ? await effectOf(context, home, written) : [];
  const where = context.actor === "person" && context.cwd !== home.root ? ` in ${home.root}` : "";
  const headline = `${page.before ? "Updated your draft" : "Drafted"} ${page.path}${where}${item ? `, and closed ${item.id}` : ""}.`;
  const report = joinLines(headline, code?.notes, redactionReport(context, secrets + title.secrets, redacted), effect);
  return {
    report,
    text: joinLines(report, text),
    data: { ...data, ...(code && { left_out: code.leftOut }) },
  };
}

/** An agent that drafts a title again means the same page. Its body and its kind's keys stay unless they are given anew. */
function planDraftOrRedraft(context: Context, home: Home, scope: string, wanted: Draft): Edit & { after: string } {
  const path = pathFor(home, scope, wanted, (taken) => ownDraftAt(context, home, taken) !== undefined);
  const before = ownDraftAt(context, home, path);
  if (before === undefined) return planDraft(context, home, scope, wanted, path);
  const { fields, body } = parsePage(before);
  const keys = keysOf(home, wanted.kind);
  const inherited = Object.fromEntries(Object.entries(fields).filter(([key]) => keys.includes(key)));
  const kept = wanted.body ? {} : { body: body.slice(headingsOf(body)[0]?.from), context: undefined };
  return { ...planDraft(context, home, scope, { ...wanted, inherited, ...kept }, path), before };
}

/** What the author of a new draft should know before they ask for its approval. */
async function adviceOn(
  context: Context,
  home: Home,
  kind: Kind,
  { path, after }: { path: string; after: string },
): Promise<Outcome<Drafted>> {
  const entry = describePage(path, after);
  const warnings = await precedentWarnings(home, entry, after);
  const constraints = await withCatalog(home, (catalog) =>
    needsApproval(kind) ? constraintLines(catalog, [entry.scope], 12, context.transcript?.()) : [],
  );
  const [keys, empty] = [keysOf(home, kind), emptySections(templateOf(home, kind), after)];
  const withChoices = (key: string): string => (kind.choices?.[key] ? `${key} (${kind.choices[key].join("|")})` : key);
  const text = joinLines(
    warnings,
    entry.problems.map(formatProblem),
    empty.length > 0 && `Empty sections: ${empty.join(", ")}.`,
    `Header keys: ${keys.map(withChoices).join(", ")}.`,
    constraints,
  );
  const isSound = warnings.length === 0 && entry.problems.length === 0 && !empty.includes(kind.mainSection ?? "");
  return { text, data: { path, warnings, keys, empty, needsApproval: needsApproval(kind), isSound } };
}

/** What a constraint will stop once it is approved, or why it cannot be. */
async function effectOf(context: Context, home: Home, { path, after }: { path: string; after: string }): Promise<string[]> {
  const page = { ...describePage(path, after), status: "active" };
  if (page.problems.length > 0) return [];
  const { previewRules } = await late(() => import("../rules/vet.ts"));
  return previewRules(context, home, [{ page, text: after }]).catch((error: unknown) => {
    if (error instanceof BrainError) return [error.message];
    throw error;
  });
}
