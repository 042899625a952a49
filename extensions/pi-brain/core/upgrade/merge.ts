import { applyPatch, structuredPatch } from "diff";
import { withLineEndsOf } from "../text.ts";

/**
 * Carries the package's change from `given` to `offered` into a file that a person may have edited.
 * `undefined` where the two touch the same lines, or where it is not known what the package once gave.
 */
export function mergeUpdate(given: string | undefined, offered: string, current: string): string | undefined {
  const plain = current.replaceAll("\r\n", "\n");
  if (plain === offered || given === offered) return current;
  if (given === undefined) return undefined;
  const merged = applyPatch(plain, structuredPatch("", "", given, offered, "", "", { context: 1 }));
  return merged === false ? undefined : withLineEndsOf(current, merged);
}
