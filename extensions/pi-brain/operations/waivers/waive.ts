import { digestOf } from "../../core/digest.ts";
import { BrainError } from "../../core/errors.ts";
import { escapeMarkdown } from "../../core/markdown/write.ts";
import { formatPage } from "../../core/pages/frontmatter.ts";
import { isShared, pageId } from "../../core/pages/paths.ts";
import { globFault, normalizeGlob, splitGlobs } from "../../core/rules/globs.ts";
import { nameRule, type Rule } from "../../core/rules/rules.ts";
import { isDay } from "../../core/rules/waivers.ts";
import { clip, joinLines, localDate, oneLine, slugify } from "../../core/text.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { rulesOf } from "../../store/catalog/rules.ts";
import { pathWithin, realPath, resolvePath } from "../../store/disk/files.ts";
import { readHomeFile } from "../../store/home/files.ts";
import { findRepositories } from "../../store/repositories/links.ts";
import { applyChanges } from "../../store/write/apply.ts";
import { proposeAcceptance } from "../approval/accept.ts";
import { decideOrRequest, type Proposal } from "../approval/plan.ts";
import { type Context, type Outcome, requireHome } from "../context.ts";
import { locateByName } from "../pages/locate.ts";

export interface WaiveInput {
  constraint: string;
  glob: string;
  reason: string;
  until?: string;
}

function findConstraint(rules: readonly Rule[], path: string | undefined, typed: string): Rule {
  const rule = rules.find(({ page, binds }) => binds && page.path === path);
  if (!rule) throw new BrainError(`${typed} is not an active constraint. \`pi-brain why <path>\` lists those of a file.`);
  if (rule.globs.length === 0) throw new BrainError(`${nameRule(rule)} holds no files, so there is nothing to waive.`);
  return rule;
}

/** Records an exception to a constraint as a page of its own, which a person seals. With nobody to ask, it waits as a draft. */
export async function waive(context: Context, input: WaiveInput): Promise<Outcome> {
  const home = requireHome(context);
  const rule = findConstraint(await withCatalog(home, rulesOf), locateByName(context, home, input.constraint), input.constraint);
  const { until } = input;
  const reason = oneLine(input.reason);
  if (!reason) throw new BrainError("Say why the exception is needed.");
  if (until !== undefined && !isDay(until))
    throw new BrainError(`--until takes a day, written as 2031-04-30, and not "${until}".`);
  if (until && until < localDate(context.now()))
    throw new BrainError(`${until} is past. Give the last day on which the waiver holds.`);

  const { project, scope } = await findRepositories(home, context.cwd, context.env);
  const globs = splitGlobs(input.glob).map((typed) => {
    // A path that was completed by the shell starts from the current folder.
    const fromHere = project && pathWithin(project, resolvePath(realPath(context.cwd), typed));
    return fromHere && (/^(?:\/|\.\.?\/)/.test(typed) || !rule.constrains(typed)) && rule.constrains(fromHere)
      ? fromHere
      : normalizeGlob(typed);
  });
  const fault = globs.length === 0 ? "Name the paths that are excused." : globs.map(globFault).find(Boolean);
  if (fault) throw new BrainError(fault);

  const fields = {
    kind: "waiver",
    status: "draft",
    confidence: "low",
    waives: pageId(rule.page.path),
    // An exception in one repository is none in the others.
    ...((isShared(rule.scope) ? scope : rule.scope !== rule.page.scope) && { scope: isShared(rule.scope) ? scope : rule.scope }),
    globs,
    ...(until && { until }),
  };
  const title = clip(`Waiver of "${rule.page.title}" for ${globs.join(", ")}`, 160);
  const text = formatPage(fields, `# ${escapeMarkdown(title)}\n\n## Reason\n\n${escapeMarkdown(reason)}\n`);
  // The name follows from the content, so waivers from two branches never meet in one file.
  const name = `${slugify(rule.page.path.replace(/.*\/|\.md$/g, ""), 40)}-${digestOf(text).slice(0, 8)}`;
  const path = `wiki/${rule.page.scope}/waivers/${name}.md`;
  const before = readHomeFile(home, path);
  const data = { path, constraint: rule.page.path, globs, ...(until && { until }) };
  const known = await withCatalog(home, (catalog) => catalog.entry(path));
  if (known?.seal === "valid")
    return { text: `This waiver exists already, and is ${known.status}: ${path}. Nothing was changed.`, data };

  const propose = async (): Promise<Proposal> => {
    const acceptance = await proposeAcceptance(context, home, [{ path, before: before ?? "", text }]);
    return { ...acceptance, updates: acceptance.updates.map((update) => ({ ...update, before })) };
  };
  const outcome = await decideOrRequest(context, home, { paths: [path], wish: "approve" }, propose, () => ({
    text: `Waived ${nameRule(rule)} for ${globs.join(", ")}${until ? ` until ${until}` : ""}: ${path}`,
    data,
  }));
  if (!("queued" in outcome.data)) return outcome;
  if (before === undefined) await applyChanges(home, [{ path, before, after: text }]);
  return { ...outcome, text: joinLines(outcome.text, `The draft is ${path}. It excuses nothing until a person approves it.`) };
}
