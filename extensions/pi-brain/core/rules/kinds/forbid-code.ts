import { changedParts } from "../../syntax/changed-parts.ts";
import { languageOf } from "../../syntax/languages.ts";
import { findCode, isPatternIn, mayMatch } from "../../syntax/patterns.ts";
import type { Source } from "../../syntax/source.ts";
import { addedBy, type Occurrence, unparsable } from "./added.ts";
import { type ChangedFile, type Hit, quoted, type RuleKind } from "./kind.ts";

/** Code without what a formatter decides: spaces, the kind of quotes, and trailing commas and semicolons. */
const withoutLayout = (code: string): string =>
  code
    .replace(/\s+/g, "")
    .replaceAll("'", '"')
    .replace(/[,;](?=[)\]}]|$)/g, "");

/** What names a match while the rest of it is edited: a call up to its message, or a block up to its first bracket. */
function openingOf(code: string): string | undefined {
  const call = /^[^({]*\(\s*(["'`]).+?\1/.exec(code)?.[0];
  const opening = call ?? (/[\n{]/.test(code) ? code.replace(/[({\n].*/s, "(") : undefined);
  return opening && withoutLayout(opening);
}

function occurrences(pattern: string, source: Source): Occurrence[] {
  return findCode(pattern, source).map((node) => ({
    line: node.range().start.line + 1,
    what: `adds code matching \`${pattern}\``,
    identity: withoutLayout(node.text()),
    opening: openingOf(node.text()),
  }));
}

function narrowed(file: ChangedFile, pattern: string): ChangedFile {
  const { before, after, theirs } = file;
  return before && after && !theirs && mayMatch(pattern, after.text) ? { ...file, ...changedParts(before, after) } : file;
}

/** What other tools take for a wildcard, and ast-grep for code: `f(...)`, `f($x)`, `f($$$args)`. */
const FALSE_WILDCARD = /(?<=[(,{]\s*)(?:\.\.\.|\$\$|\$+[a-z]\w*)(?=\s*[,)}])/;

function fault(pattern: string, paths: readonly string[]): string | undefined {
  const literal = FALSE_WILDCARD.exec(pattern.replace(/(["'`]).*?\1/g, ""))?.[0];
  if (literal)
    return `In \`${pattern}\`, \`${literal}\` matches only itself. Write \`$X\`, in capitals, for any one part, and \`$$$\` for any number.`;
  const languages = [...new Set(paths.flatMap((path) => languageOf(path) ?? []))];
  if (isPatternIn(pattern, languages.length > 0 ? languages : undefined)) return undefined;
  return `\`${pattern}\` is not a whole piece of code in the language of its files. Write one expression or statement, with \`$X\` for any one part and \`$$$\` for any number.`;
}

export const forbidCode: RuleKind = {
  key: "forbid_code",
  aliases: ["forbiddencode", "forbidsyntax", "forbidast"],
  readsText: true,
  canRead: (path) => languageOf(path) !== undefined,
  explain: (patterns) => `adds code matching ${quoted(patterns)}, outside comments and strings`,
  fault,
  judge: (patterns, files) => [
    ...patterns.flatMap((pattern): Hit[] => {
      const suspect = files.find(({ after }) => after && mayMatch(pattern, after.text));
      const wayForward = suspect && fault(pattern, []);
      if (suspect && wayForward)
        return [{ path: suspect.path, line: 1, what: "could not be checked", wayForward, force: "stops", isUnchecked: true }];
      return suspect
        ? addedBy(
            files.map((file) => narrowed(file, pattern)),
            (source) => occurrences(pattern, source),
            "Do it another way.",
          )
        : [];
    }),
    ...unparsable(files, (text) => patterns.some((pattern) => mayMatch(pattern, text))),
  ],
};
