import { contentOf, type Imported } from "../../core/import/provenance.ts";
import { isFurniture, isNumbered, looksLikeAdr } from "../../core/import/recognise.ts";
import type { Entry } from "../../core/pages/entry.ts";
import { redact } from "../../core/secrets/redact.ts";
import { originalsOf, toOriginal } from "../../store/import/originals.ts";
import { readPageText } from "../../store/sources/read.ts";
import { readRules, ruleIds } from "./rules.ts";

/** Whether an original differs from what was imported, when it is read as an import reads it. */
export async function hasChanged(root: string, { from, content }: Imported): Promise<boolean> {
  const read = readPageText(root, from);
  if ("cause" in read) return false;
  const holds = (text: string): boolean =>
    [true, false].some((withSidecar) => contentOf(toOriginal(root, from, text, withSidecar)) === content);
  return !holds(read.text) && !holds((await redact(read.text)).text);
}

/** Those of these files that an import would take. Where the known ADRs have no numbers, a new one needs none. */
export function newAdrs(root: string, paths: readonly string[], known: readonly Imported[]): string[] {
  const needsForm = known.filter(({ from }) => isNumbered(from)).length * 2 > known.length;
  return originalsOf(root, paths)
    .filter((original) => !isFurniture(original) && (!needsForm || isNumbered(original.path) || looksLikeAdr(original)))
    .map(({ path }) => path);
}

export async function hasNewRules(root: string, file: string, constraints: readonly Pick<Entry, "fields">[]): Promise<boolean> {
  const known = ruleIds(constraints);
  return (await readRules(root, file)).rules.some(({ id }) => !known.has(id));
}
