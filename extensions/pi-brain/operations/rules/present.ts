import { needsText, type Rulebook } from "../../core/rules/judge.ts";
import type { Rule } from "../../core/rules/rules.ts";
import type { ImportResolver } from "../../core/syntax/resolve.ts";
import { textIn } from "../../core/syntax/source.ts";
import { readRegular } from "../../store/rules/repository.ts";
import { type FileEdit, type FileFinding, judgeEdits, NO_HISTORY } from "./judge.ts";

/** Files are parsed this many at a time, so that a large repository's trees are never all in memory. */
const BATCH = 200;

/** A constraint as it would be once approved. */
export const asActive = (rule: Rule): Rule => ({ ...rule, binds: true });

/** The violations that files hold today. Rules about how files change, such as `frozen`, have none. */
export async function presentViolations(book: Rulebook, files: readonly Omit<FileEdit, "after">[]): Promise<FileFinding[]> {
  const rules = book.rules.map((rule) => ({ ...rule, checks: rule.checks.filter(({ kind }) => kind.readsText) }));
  const isRead = ({ places }: FileEdit): boolean =>
    places.some((place) => needsText(rules, place) || rules.some(({ binds, lost }) => binds && lost.length > 0));
  const wanted = files.filter(isRead);
  const resolvers = new Map<string, Promise<ImportResolver>>();
  const findings = new Map<unknown, FileFinding>();
  for (let start = 0; start < wanted.length; start += BATCH) {
    const edits = wanted.slice(start, start + BATCH).map((edit) => ({ ...edit, after: textIn(readRegular(edit.file)) }));
    for (const finding of await judgeEdits({ ...book, rules }, edits, NO_HISTORY, resolvers)) {
      // What is wrong with a rule itself comes up in every batch.
      const key = finding.isUnchecked && !finding.identity ? finding.rule.page.path : finding;
      if (!findings.has(key)) findings.set(key, finding);
    }
  }
  return [...findings.values()];
}
