import { posix } from "node:path";
import { globBase, normalizeGlob } from "../../rules/globs.ts";
import { isBuilt, typesIn } from "../build/typescript.ts";
import { type Checkout, isAmbient, isScript, isTest, isTypeScript } from "../checkout.ts";
import { formatPlace } from "../parts.ts";
import { isExported } from "../typescript/module.ts";
import { type Declared, type Finder, spellingsOf } from "./finder.ts";
import type { Findings } from "./findings.ts";
import { append } from "./splices.ts";

/** Exports that have no declaration to compare: passed on from a package, or destructured. */
const UNTYPED_EXPORT = /\bexport (?:type )?\{([^{}]{0,5000})\} from ["'][^.]|\bexport const \{([^{}]{0,5000})\}/g;
const SCRIPT_EXPORT = /\bexport (?:async )?(?:function\*?|const) ([\w$]+)|\bexports\.([\w$]+) =/g;

/** Reports the models and functions that nothing declares. One that may be there unseen is unchecked, and not missing. */
export function reportMissing(finder: Finder, parts: readonly Declared[], findings: Findings): void {
  const { checkout, areaOf } = finder.subject;
  const untyped = parts.length > 0 ? untypedExports(checkout) : undefined;
  for (const part of parts) {
    const notes = findings.about(part);
    const area = areaOf(part.origin.path);
    const what = part.is === "model" ? "type" : "export";
    const broken = spellingsOf(part)
      .flatMap((name) => finder.codebase.modulesNaming(name, area?.covers))
      .find(({ fault }) => fault);
    const exporter = untyped
      ?.get(part.name)
      ?.find((path) => (area?.covers(path) ?? true) && (part.is === "function" || isTypeScript(path)));
    const elsewhere = area && finder.search(part).find(([declaration]) => isExported(declaration));
    if (broken?.fault) {
      notes.unchecked(null, broken.fault, { path: broken.source.path, line: 1 });
    } else if (elsewhere) {
      const message = `no such ${what} under \`implemented_in\`, though there is one at ${formatPlace(finder.placeOf(elsewhere))}`;
      notes.drift("missing_in_code", null, message, "move it, or add its file to `implemented_in`");
    } else if (exporter) {
      notes.unchecked(null, "it is exported here, with no TypeScript declaration in the repository", { path: exporter, line: 1 });
    } else {
      const path = fileFor(finder, part);
      const source = { path: path ?? "", text: (path && checkout.read(path)) ?? "" };
      const form = isBuilt(source.text) || isAmbient(source.path) ? "declared" : "stub";
      const code = part.is === "model" ? finder.writer.model(part) : finder.writer.function(part, form);
      const fix = path
        ? finder.fix(source, append(source, code), typesIn(part))
        : "`implemented_in` names no TypeScript file to add it to";
      notes.drift("missing_in_code", null, `the code has no such ${what}${area ? " under `implemented_in`" : ""}`, fix);
    }
  }
}

/** The files that export each such name. */
function untypedExports({ paths, skim }: Checkout): Map<string, string[]> {
  const files = new Map<string, string[]>();
  for (const path of paths.filter(
    (each) => (isTypeScript(each) || isScript(each)) && !isTest(each) && !/(?:^|\/)(?:dist|build)\//.test(each),
  )) {
    for (const [, list, other] of skim(path)?.matchAll(isScript(path) ? SCRIPT_EXPORT : UNTYPED_EXPORT) ?? []) {
      for (const name of (list ?? other ?? "").split(",").map((entry) => entry.trim().split(/\s/).at(-1) ?? ""))
        files.set(name, [...(files.get(name) ?? []), path]);
    }
  }
  return files;
}

/** Where a new declaration goes: beside those of its page, in a file that the page names, or in a new one. */
function fileFor(finder: Finder, part: Declared): string | undefined {
  const { intent, checkout, areaOf, onlyFile } = finder.subject;
  if (onlyFile) return onlyFile;
  const area = areaOf(part.origin.path);
  const all = part.is === "model" ? [...intent.models, ...intent.functions] : [...intent.functions, ...intent.models];
  const siblings = all.filter(({ origin }) => origin.path === part.origin.path).flatMap((sibling) => finder.groupsOf(sibling));
  const globs = area?.globs.map(normalizeGlob) ?? [checkout.paths.some((path) => path.startsWith("src/")) ? "src" : ""];
  return [
    ...siblings.map(([{ space }]) => space.source.path),
    ...globs.filter((glob) => !/[*?{!]/.test(glob)),
    ...checkout.paths.filter((path) => path.endsWith("generated.ts") && isBuilt(checkout.read(path) ?? "")),
    ...globs
      .map(globBase)
      .filter((base) => posix.extname(base) === "")
      .map((base) => posix.join(base, "intent.ts")),
  ].find((path) => isTypeScript(path) && !isTest(path) && (area?.covers(path) ?? true));
}
