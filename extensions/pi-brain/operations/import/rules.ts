import { join } from "node:path";
import { type Change, createFile, freePath } from "../../core/edits.ts";
import { fingerprint } from "../../core/import/provenance.ts";
import { isRuleFile } from "../../core/import/rule-files.ts";
import { withPathsForLinks } from "../../core/import/rule-links.ts";
import { type StatedRule, statedRules } from "../../core/import/stated-rules.ts";
import type { Entry } from "../../core/pages/entry.ts";
import { formatPage } from "../../core/pages/frontmatter.ts";
import { globBase } from "../../core/rules/globs.ts";
import { markedLines, type Place, placesIn } from "../../core/secrets/notice.ts";
import { redact } from "../../core/secrets/redact.ts";
import { localDate, slugify } from "../../core/text.ts";
import { textOf } from "../../core/yaml/values.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { exists, realPath } from "../../store/disk/files.ts";
import { hasFile } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import { readPageText } from "../../store/sources/read.ts";
import type { Context } from "../context.ts";
import { teamsOwn } from "./find.ts";

export interface RulesPlan {
  /** `from` is such as `AGENTS.md:12`. */
  drafts: { path: string; from: string; title: string }[];
  changes: Change[];
  /** How many of the rules the home has already. */
  unchanged: number;
  /** Where the drafts' originals hold secrets, which the drafts do not. */
  redacted: Place[];
}

/** Turns the rules in a repository's AGENTS.md, CLAUDE.md and their like into draft constraints, each of them once. */
export async function planRules(
  context: Context,
  home: Home,
  root: string,
  tracked: readonly string[],
  scope: string,
): Promise<RulesPlan> {
  const constraints = hasFile(home, "wiki")
    ? await withCatalog(home, (catalog) => catalog.entries({ kind: "constraint", scope }))
    : [];
  const known = ruleIds(constraints);
  const seen = new Set<string>();
  const plan: RulesPlan = { drafts: [], changes: [], unchanged: 0, redacted: [] };
  const isTaken = (path: string): boolean => plan.drafts.some((draft) => draft.path === path) || hasFile(home, path);
  for (const file of teamsOwn(tracked).filter(isRuleFile)) {
    const { rules, content } = await readRules(root, file);
    for (const rule of rules) {
      if (seen.has(rule.id)) continue;
      seen.add(rule.id);
      if (known.has(rule.id)) {
        plan.unchanged++;
        continue;
      }
      const path = freePath(`wiki/${scope}/constraints/${slugify(rule.title, 56) || "rule"}`, isTaken);
      const from = `${file}:${rule.line}`;
      const statement = withPathsForLinks(rule.statement, file);
      plan.drafts.push({ path, from, title: rule.title });
      plan.changes.push(createFile(path, draftOf({ ...rule, statement }, from, content, localDate(context.now()))));
      if (markedLines(rule.statement).length > 0) plan.redacted.push(...placesIn(file, [rule.line]));
    }
  }
  return plan;
}

/** A draft's `import_id` is its rule's fingerprint, then its file's. */
export function ruleIds(constraints: readonly Pick<Entry, "fields">[]): Set<string | undefined> {
  return new Set(constraints.map(({ fields }) => textOf(fields, "import_id").split("-")[0]));
}

/** A file's rules, and its fingerprint. A symlink has none: it repeats another file, or leads out of the repository. */
export async function readRules(root: string, file: string): Promise<{ rules: StatedRule[]; content: string }> {
  const read = realPath(join(root, file)) === join(realPath(root), file) ? readPageText(root, file) : undefined;
  const text = read && "text" in read ? read.text : "";
  const hasPath = (glob: string): boolean => /[/.]/.test(glob) && exists(join(root, globBase(glob)));
  return { rules: statedRules(file, (await redact(text)).text, hasPath), content: fingerprint(text) };
}

/** The paths go under `applies_to`. Under `globs`, they would stop every change to those files. */
function draftOf({ title, statement, severity, globs, id }: StatedRule, from: string, content: string, created: string): string {
  const header = {
    kind: "constraint",
    status: "draft",
    confidence: "low",
    severity,
    created,
    ...(globs.length > 0 && { applies_to: globs }),
    imported_from: from,
    import_id: `${id}-${content}`,
  };
  return formatPage(
    header,
    `# ${title}\n\n## Statement\n\n${statement}\n\n## Rationale\n\nThe team's instructions for agents state it, at \`${from}\`.\n`,
  );
}
