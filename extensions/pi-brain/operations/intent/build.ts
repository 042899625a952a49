import { extname, join, relative } from "node:path";
import { BrainError } from "../../core/errors.ts";
import { isBuilt, TypeScriptWriter, typesIn } from "../../core/intent/build/typescript.ts";
import type { Intent } from "../../core/intent/parts.ts";
import { formatLeftOut } from "../../core/intent/report.ts";
import { builtPath, TARGETS, type TargetName } from "../../core/intent/targets.ts";
import { toPosix } from "../../core/pages/paths.ts";
import { count, firstLines, joinLines, withLineEndsOf } from "../../core/text.ts";
import { exists, isFolder, readText, resolvePath } from "../../store/disk/files.ts";
import { hasFile } from "../../store/home/files.ts";
import { applyChanges } from "../../store/write/apply.ts";
import { type Context, declined, type Outcome } from "../context.ts";
import { codeFolderOf, openScope, readIntent, type Scope } from "./approved.ts";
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
  const finish = (headline: string, written?: string): Outcome => ({
    text: joinLines(headline, undeclaredNote(intent, input.target), formatLeftOut(leftOut)),
    data: { path: written ?? null, ...data },
  });

  if (parts.length === 0) {
    // What was built from a page that is no longer approved must not stand as if it were.
    if (hasFile(scope.home, path)) await applyChanges(scope.home, [{ path, remove: true }]);
    return finish(`Nothing to build: no approved page of ${scope.name} has a block for ${input.target}.`);
  }
  const text = target.build(intent);
  const amounts = [...Map.groupBy(parts, ({ kind }) => kind)].map(([kind, same]) => count(same.length, kind)).join(" and ");
  if (input.out === undefined) {
    await applyChanges(scope.home, [{ path, amend: () => text, verbatim: true }]);
    return finish(`Built ${amounts} into ${path}.`, path);
  }

  const { folder, path: out } = destination(scope, input.out, target.file);
  const before = readText(codeFile(scope.home, folder, out));
  const after = withLineEndsOf(before ?? "", text);
  if (before === after) return finish(`${out} in ${folder} is up to date.`, out);
  const losesWork = before !== undefined && (input.target === "tests" || !isBuilt(before));
  const agreed = await writeCode(context, scope, {
    folder,
    edits: [{ path: out, before, after }],
    title: `${before === undefined ? "Write" : "Replace"} ${out} in ${folder}?`,
    notes: losesWork
      ? ["Whatever people wrote in this file is replaced. `sync-code --apply` would patch it in place instead."]
      : [],
    log: `build: ${scope.name} ${input.target} into ${out}`,
  });
  return agreed ? finish(`Built ${amounts} into ${out} in ${folder}.`, out) : declined();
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

function undeclaredNote(intent: Intent, target: TargetName): string | undefined {
  const names =
    target === "tests"
      ? []
      : [
          ...new TypeScriptWriter(intent)
            .undeclared([...intent.models, ...(target === "types" ? intent.functions : [])].flatMap(typesIn))
            .keys(),
        ];
  return names.length > 0
    ? `No approved block declares ${firstLines(names, 10).join(", ")}, so any value fits there.`
    : undefined;
}
