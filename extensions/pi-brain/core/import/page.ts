import { ParseError, tryParse } from "../errors.ts";
import type { Relocation } from "../links/resolve.ts";
import { rewriteLinks } from "../links/rewrite.ts";
import type { FieldChanges } from "../yaml/write.ts";
import { type Original, titleKey, withHeaderAsText, withOurKeys } from "./original.ts";
import { type Imported, withImportId } from "./provenance.ts";

/** A file as a page of the home, not yet sealed. Only our keys, and links that would go astray, differ from the original. */
export function importedPage(
  original: Original,
  keys: FieldChanges,
  relocation: Relocation,
  { place, content }: Pick<Imported, "place" | "content">,
): { text: string; remark: string | undefined } {
  const convert = (from: Original): ReturnType<typeof importedPage> => {
    const relinked = rewriteLinks(relocation, from.path, from.text);
    const keyed = withOurKeys(relinked, from, { ...titleKey(from), ...keys, import_id: undefined });
    return { text: withImportId(keyed, place, content), remark: from.remark };
  };
  // Anchors and the like make a header that can be read, but not changed.
  const page = tryParse(() => convert(original));
  return page instanceof ParseError ? convert(withHeaderAsText(original.path, original.text)) : page;
}
