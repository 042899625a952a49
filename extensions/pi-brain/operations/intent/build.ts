import { extname, join, relative } from "node:path";
import { BrainError } from "../../core/errors.ts";
import { TypeScriptWriter } from "../../core/intent/build/typescript.ts";
import { checkoutOf, isBuilt } from "../../core/intent/checkout.ts";
import { NO_SCHEMA } from "../../core/intent/drift/document.ts";
import { holdsWork } from "../../core/intent/drift/test-calls.ts";
import { testsDrift } from "../../core/intent/drift/tests.ts";
import { type Intent, typesIn } from "../../core/intent/parts.ts";
import { patchFiles } from "../../core/intent/patch/plan.ts";
import { formatLeftOut } from "../../core/intent/report.ts";
import { builtPath, TARGETS, type TargetName } from "../../core/intent/targets.ts";
import { hasOnlyDeclarations } from "../../core/intent/typescript/module.ts";
import { toPosix } from "../../core/pages/paths.ts";
import { count, firstLines, joinLines, withLineEndsOf } from "../../core/text.ts";
import { exists, isFolder, readText, resolvePath } from "../../store/disk/files.ts";
import { hasFile, readHomeFile } from "../../store/home/files.ts";
import { applyChanges } from "../../store/write/apply.ts";
import { type Context, declined, type Outcome } from "../context.ts";
import { checkoutOfScope, codeFolderOf, openScope, readIntent, type Scope } from "./approved.ts";
import { codeFile, writeCode } from "./write-code.ts";

export interface BuildInput {
  scope: string;
  target: TargetName;
  /** A file or a folder in the scope's repository. */
  out?: string;
}

export async function build(context: Context, input: BuildInput): Promise<Outcome> {
  const scope = await openScope(context, input.scope);
  const target = TARGETS[input.target];
  const { intent, leftOut } = await readIntent(scope, target);
  const parts = target.parts(intent).map(({ is, name, origin }) => ({ kind: is, name, ...origin }));
  const path = builtPath(scope.name, input.target);
  const data = { built: parts, left_out: leftOut.map(({ isBroken, ...item }) => item) };
  const finish = (headline: string, written?: string, note?: string): Outcome => ({
    text: joinLines(headline, note, formatLeftOut(leftOut)),
    data: { path: written ?? null, ...data },
  });

  if (parts.length === 0) {
    // What was built from a page that is no longer approved must not stand as if it were.
    if (hasFile(scope.home, path)) await applyChanges(scope.home, [{ path, remove: true }]);
    return finish(`Nothing to build: no approved page of ${scope.name} has a block for ${input.target}.`);
  }
  const repository = scope.repositories.folders.get(scope.name);
  const text = target.build(intent, repository && input.target === "tests" ? checkoutOfScope(scope, repository) : undefined);
  const note = openTypesNote(intent, input.target, text);
  const amounts = [...Map.groupBy(parts, ({ kind }) => kind)].map(([kind, same]) => count(same.length, kind)).join(" and ");
  if (input.out === undefined) {
    const after = input.target === "tests" ? withTestsKept(intent, path, readHomeFile(scope.home, path), text) : text;
    await applyChanges(scope.home, [{ path, amend: () => after, verbatim: true }]);
    return finish(`Built ${amounts} into ${path}.`, path, note);
  }

  const { folder, path: out } = destination(scope, input.out, target.file);
  const before = readText(codeFile(scope.home, folder, out));
  const after = input.target === "tests" ? withTestsKept(intent, out, before, text) : withLineEndsOf(before ?? "", text);
  if (before === after) return finish(`${out} in ${folder} is up to date.`, out, note);
  if (
    before?.trim() &&
    input.target !== "tests" &&
    !(isBuilt(before) && (input.target !== "types" || hasOnlyDeclarations(before)))
  )
    throw new BrainError(
      `${out} has code that people wrote, and building would erase it. Name another file, or patch this one with \`sync-code ${scope.name} ${input.target} --apply\`.`,
    );
  const agreed = await writeCode(context, scope, {
    folder,
    edits: [{ path: out, before, after }],
    title: `${before === undefined ? "Write" : "Change"} ${out} in ${folder}?`,
    log: `build: ${scope.name} ${input.target} into ${out}`,
  });
  return agreed ? finish(`Built ${amounts} into ${out} in ${folder}.`, out, note) : declined();
}

/** Once somebody has written a test in the file, building only adds the cases that it lacks. */
function withTestsKept(intent: Intent, path: string, before: string | undefined, built: string): string {
  if (!before?.trim() || !holdsWork(path, before)) return withLineEndsOf(before ?? "", built);
  const subject = { intent, checkout: checkoutOf(new Map([[path, before]])), areaOf: () => undefined, onlyFile: path };
  const fixes = testsDrift(subject).drift.flatMap(({ fix }) => (typeof fix === "string" ? [] : fix));
  return patchFiles(subject, fixes).get(path) ?? before;
}

/** `--out` names a file if it has an extension, and otherwise the folder for the target's own file name. */
function destination(scope: Scope, out: string, name: string): { folder: string; path: string } {
  const folder = codeFolderOf(scope);
  if (!folder)
    throw new BrainError(
      `${scope.name} has no repository to write into. Run \`pi-brain link ${scope.name} <dir>\`, or leave out --out.`,
    );
  const named = resolvePath(folder, toPosix(out));
  const namesFolder = exists(named) ? isFolder(named) : extname(named) === "" || /[\\/]$/.test(out);
  return { folder, path: toPosix(relative(folder, namesFolder ? join(named, name) : named)) };
}

/** Names the types in whose place the built file takes any value. */
function openTypesNote(intent: Intent, target: TargetName, text: string): string | undefined {
  const undeclared = new TypeScriptWriter(intent).undeclared([...intent.models, ...intent.functions].flatMap(typesIn));
  const unsaid = Array.from(text.matchAll(new RegExp(`"\\$comment": "${NO_SCHEMA} (.*)"`, "g")), ([, type = ""]) => type);
  const names = [...new Set(target === "types" ? undeclared.keys() : unsaid)];
  const lead = target === "types" ? "No approved block declares" : "No approved block declares, or JSON cannot hold,";
  return names.length > 0 ? `${lead} ${firstLines(names, 10).join(", ")}, so any value fits there.` : undefined;
}
