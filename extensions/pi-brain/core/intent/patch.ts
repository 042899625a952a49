import { posix } from "node:path";
import type { Edit } from "../edits.ts";
import { relativeTo } from "../markdown/write.ts";
import { applySplices, type Splice, withLineEndsOf } from "../text.ts";
import { isTypeScript, withFiles } from "./checkout.ts";
import { Finder } from "./drift/finder.ts";
import type { Drift, Findings, Fix, Subject } from "./drift/findings.ts";
import { addImport } from "./drift/splices.ts";
import type { Target } from "./targets.ts";
import { isExported, type Space } from "./typescript/module.ts";
import { parse } from "./typescript/syntax.ts";

export interface Patch {
  edits: (Edit & { after: string })[];
  /** The drift that the edits leave. */
  remaining: Drift[];
}

/** Names one drift across runs, wherever its line has moved. */
export const identityOf = ({ kind, name, field, message }: Drift): string => JSON.stringify([kind, name, field, message]);
const subjectOf = ({ name, field }: Drift): string => JSON.stringify([name, field]);

/** Works out the edits that bring code in line, and checks them by comparing again. */
export function planPatch(subject: Subject, { compare }: Target, findings: Findings, isWanted: (drift: Drift) => boolean): Patch {
  const known = new Set(findings.drift.map(subjectOf));
  const attempt = (drifts: readonly Drift[]): Patch => {
    const files = patchFiles(
      subject,
      drifts.flatMap(({ fix }) => (typeof fix === "string" ? [] : [fix])),
    );
    const edits = [...files]
      .map(([path, after]) => ({ path, before: subject.checkout.read(path), after }))
      .filter(({ before, after }) => before !== after);
    return {
      edits,
      remaining:
        edits.length === 0 ? findings.drift : compare({ ...subject, checkout: withFiles(subject.checkout, files) }).drift,
    };
  };
  const first = attempt(findings.drift.filter(isWanted));
  // A base type or a shared schema may be right for one block and wrong for another. Mending it would only move the drift.
  const harmed = first.remaining.filter((drift) => !known.has(subjectOf(drift)));
  if (harmed.length === 0) return first;

  const fields = new Set(harmed.map(({ field }) => field));
  const second = attempt(compare(subject).drift.filter((drift) => isWanted(drift) && !fields.has(drift.field)));
  const result = second.remaining.every((drift) => known.has(subjectOf(drift)))
    ? second
    : { edits: [], remaining: findings.drift };
  const shared = `the same code must also suit ${harmed[0]?.name}`;
  return { ...result, remaining: result.remaining.map((drift) => (fields.has(drift.field) ? { ...drift, fix: shared } : drift)) };
}

function patchFiles(subject: Subject, fixes: readonly Fix[]): Map<string, string> {
  const files = new Map<string, string>();
  const uses = new Map<string, Set<string>>();
  for (const [path, own] of Map.groupBy(fixes, (fix) => fix.path)) {
    const before = subject.checkout.read(path);
    const textual = own.filter((fix) => "splices" in fix);
    const structural = own.filter((fix) => "mutate" in fix);
    for (const fix of structural) fix.mutate();
    // Two models that inherit one wrong field ask for the same splice.
    const splices = new Map(textual.flatMap((fix) => fix.splices).map((splice) => [JSON.stringify(splice), splice]));
    const after = structural[0]?.document.rewritten() ?? splice(before ?? "", [...splices.values()]);
    const text = before === undefined ? ((textual[0]?.opening ?? "") + after).trimStart() : after;
    if (isTypeScript(path) && parse({ path, text }).errors.length > parse({ path, text: before ?? "" }).errors.length) continue;
    files.set(path, text);
    uses.set(path, new Set(textual.flatMap((fix) => fix.uses ?? [])));
  }
  if ([...uses.values()].every(({ size }) => size === 0)) return files;

  const finder = new Finder({ ...subject, checkout: withFiles(subject.checkout, files) });
  for (const [path, names] of uses) {
    const module = finder.codebase.module(path);
    if (module)
      files.set(
        path,
        splice(
          module.source.text,
          [...names].flatMap((name) => importOf(finder, module, name)),
        ),
      );
  }
  return files;
}

/** An insertion goes before a removal that starts at the same place, or it would be lost in it. */
function splice(text: string, splices: readonly Splice[]): string {
  const adapted = splices.map((each) => ({ ...each, text: withLineEndsOf(text, each.text) }));
  return applySplices(
    text,
    adapted.toSorted((a, b) => a.end - b.end),
  );
}

/** The import that a module lacks for a type which a fix has named in it. */
function importOf(finder: Finder, module: Space, name: string): Splice[] {
  const [declaration] = module.declarations.has(name) || module.imports.has(name) ? [] : (finder.typeNamed(name) ?? []);
  if (!declaration || declaration.space.parent || declaration.space === module || !isExported(declaration)) return [];
  const relatives = [...module.imports.values()].flatMap(({ from }) => (from?.startsWith(".") ? [posix.extname(from)] : []));
  // With no import to copy, `.js` is the one ending that every module setting resolves.
  const ending = relatives.length === 0 ? ".js" : (relatives.find((extension) => /^\.[jt]s$/.test(extension)) ?? "");
  const target = relativeTo(module.source.path, declaration.space.source.path).replace(/^(?!\.\.\/)/, "./");
  const specifier =
    ending === ".ts" ? target : target.replace(/(?:\.d)?\.([cm]?)tsx?$/, (_, kind: string) => (kind ? `.${kind}js` : ending));
  return [addImport(module, declaration.name === name ? name : `${declaration.name} as ${name}`, specifier)];
}
