import { join } from "node:path";
import { formatDiff } from "../../core/diff.ts";
import type { Edit } from "../../core/edits.ts";
import { BrainError, StaleError } from "../../core/errors.ts";
import { logLine } from "../../core/home/log.ts";
import { formatFindings, isStopping, withoutRepeats } from "../../core/rules/findings.ts";
import type { Finding } from "../../core/rules/judge.ts";
import { nameRule } from "../../core/rules/rules.ts";
import { joinLines } from "../../core/text.ts";
import { grant } from "../../store/approval/grants.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { rulesOf } from "../../store/catalog/rules.ts";
import { pathWithin, readText, realPath } from "../../store/disk/files.ts";
import type { Home } from "../../store/home/home.ts";
import { scopedFilesOf } from "../../store/repositories/links.ts";
import { applyChanges } from "../../store/write/apply.ts";
import { replaceFiles } from "../../store/write/code.ts";
import { type Context, requirePerson } from "../context.ts";
import { rulebookOf } from "../rules/judge.ts";
import { judgeStep } from "../rules/unfinished.ts";
import { belongsToHome, type Scope } from "./approved.ts";

export interface CodeChange {
  /** The repository. The edits' paths are from here. */
  folder: string;
  edits: readonly (Edit & { after: string })[];
  title: string;
  notes?: readonly string[];
  log: string;
}

/** The file that a path of a repository names. Refused if a write to it would land outside the repository's own code. */
export function codeFile(home: Home, folder: string, path: string): string {
  const file = realPath(join(folder, path));
  const inside = pathWithin(folder, file);
  if (!inside || /(?:^|\/)\.(?:git|pi)(?:\/|$)/i.test(inside) || belongsToHome(home, file))
    throw new BrainError(
      `${path} is outside the code in ${folder}. Nothing was written. Name a path within it, such as src/intent.`,
    );
  return file;
}

/** Shows a change to a scope's code in one dialog, and makes it on a yes. No yes covers text that a constraint forbids. */
export async function writeCode(
  context: Context,
  { home, repositories }: Scope,
  { folder, edits, title, notes = [], log }: CodeChange,
): Promise<boolean> {
  const rules = await withCatalog(home, rulesOf);
  const files = edits.map((edit) => {
    const file = codeFile(home, folder, edit.path);
    return {
      ...edit,
      file,
      places: [...new Set([file, join(folder, edit.path)])].flatMap((spelling) => scopedFilesOf(repositories, spelling)),
    };
  });
  const stale = files.find(({ file, before }) => readText(file) !== before);
  if (stale) throw new StaleError(stale.path);

  const planned = new Map(files.map(({ file, after }) => [file, after]));
  const findings = withoutRepeats(await judgeStep(rulebookOf(context, home, rules), files, { planned })).filter(
    ({ allowedBy }) => !allowedBy,
  );
  const listed = (some: readonly Finding[]): string => formatFindings(some, ({ path, line }) => `${path}:${line}: the change`);
  if (findings.some(isStopping)) {
    const next = "Nothing was changed. Revise the intent or the constraint, so that they agree.";
    throw new BrainError(joinLines(listed(findings.filter(isStopping)), next));
  }
  const guards = findings
    .filter(({ force }) => force === "asks")
    .map(
      ({ path, rule }) =>
        `${path} is under the constraint ${nameRule(rule)}, and no commitment covers it. Your yes allows this change.`,
    );
  const warnings = listed(findings.filter(({ force }) => force !== "asks"));
  const body = [joinLines(guards, warnings, notes), ...edits.map(formatDiff)].filter(Boolean).join("\n\n");
  if (!(await requirePerson(context, `Changing the code in ${folder}`).confirm(title, body))) return false;

  const granted = await grant(files.map(({ file }) => file));
  await applyChanges(home, () => {
    // Under the home's lock, so that two runs cannot both patch one file.
    replaceFiles(files, folder);
    return [...granted, logLine(context.now(), log)];
  });
  return true;
}
