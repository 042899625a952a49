import { posix } from "node:path";
import { globBase, normalizeGlob } from "../../rules/globs.ts";
import { isAmbient, isBuilt, isTest, isTypeScript } from "../checkout.ts";
import type { Declared } from "../drift/candidates.ts";
import type { Finder } from "../drift/finder.ts";

/** Where a new declaration goes: where its block or its page says, or beside its page's others. Anywhere else, nothing would use it. */
export function fileFor(finder: Finder, part: Declared): string | undefined {
  const { intent, checkout, areaOf, onlyFile } = finder.subject;
  if (onlyFile) return onlyFile;
  if (part.code && part.code.name !== part.name) return undefined;
  const area = part.code ? undefined : areaOf(part.origin.path);
  const all = part.is === "model" ? [...intent.models, ...intent.functions] : [...intent.functions, ...intent.models];
  const siblings = all
    .filter(({ origin }) => origin.path === part.origin.path)
    .flatMap((sibling) => finder.declarationsOf(sibling));
  const globs = area?.globs.map(normalizeGlob) ?? [];
  const paths = [
    ...siblings.map(({ path }) => path),
    ...globs.filter((glob) => !/[*?{!]/.test(glob)),
    ...globs
      .map(globBase)
      .filter((base) => posix.extname(base) === "")
      .map((base) => posix.join(base, "intent.ts")),
  ];
  const fits = (path: string): boolean =>
    isTypeScript(path) && !isTest(path) && !isBuilt(checkout.read(path) ?? "") && (part.is === "model" || !isAmbient(path));
  return (part.code ? [part.code.path] : paths).find((path) => fits(path) && (area?.covers(path) ?? true));
}
