import { ParseError, tryParse } from "../errors.ts";
import { claimsApproval, classOf } from "../pages/kinds.ts";
import { placeOf } from "../pages/paths.ts";
import { plainText } from "../text.ts";
import { parseYamlMap } from "../yaml/read.ts";
import type { Fields, Value } from "../yaml/values.ts";
import { keyMeantBy } from "./settings.ts";

/** No list of texts, so a rule with this as a setting stops what it cannot judge. */
const LOST: Value = { unreadable: true };

/**
 * What can be read of a constraint whose header as a whole cannot, so that a slip in one line does not switch it off.
 * Gives `undefined` for a page that is no constraint. `text` is absent if the file could not be read at all.
 */
export function salvageConstraint(path: string, text: string | undefined): Fields | undefined {
  const plain = plainText(text ?? "").replaceAll("\r", "\n");
  const [, header = plain, closing] = /^---[ \t]*\n(.*?)(?:^(---|\.\.\.)[ \t]*$|(?![\s\S]))/ms.exec(plain) ?? [];
  const wordsOf = (key: string): string[] =>
    [...header.matchAll(new RegExp(`^[ \\t]*${key}[\\s:："']+(\\w+)`, "gim"))].map(([, word = ""]) => word.toLowerCase());
  const statuses = wordsOf("status");
  const isShelved = placeOf(path).shelf === "constraints" && !/\/(?:readme|index)\.md$/i.test(path);
  if (!isShelved && (header.includes("```") || !wordsOf("kind").includes("constraint"))) return undefined;

  // It is in force if either side of a merge says so, or if nothing says and it may have been approved.
  const classes = statuses.flatMap((status) => classOf(status) ?? []);
  const isActive = classes.length > 0 ? classes.includes("in force") : plain.includes("sha256:") || !/^#+ \S/m.test(plain);
  if (!isActive && classes.length === 0) return undefined;
  const status = isActive ? "active" : (statuses.find(claimsApproval) ?? "draft");
  const fields: Fields = closing ? {} : { globs: LOST };
  const entries = header.replace(/^(?:<{7}|={7}|>{7}|\|{7}).*\n?/gm, "").split(/^(?=[^\s#\]}-])/m);
  for (const entry of closing ? entries : []) {
    const parsed = tryParse(() => parseYamlMap(entry).fields);
    const mentioned = [...entry.matchAll(/^(?:[ \t]+([\w-]+):|([\w-]+))/gm)].map(
      ([, nested, own]) => [nested ?? own ?? "", LOST] as const,
    );
    for (const [written, value] of parsed instanceof ParseError ? mentioned : Object.entries(parsed)) {
      const key = keyMeantBy(written);
      if (key === undefined) continue;
      const isDisputed = key in fields && JSON.stringify(fields[key]) !== JSON.stringify(value);
      fields[key] = isDisputed ? LOST : value;
    }
  }
  return { ...fields, kind: "constraint", status };
}
