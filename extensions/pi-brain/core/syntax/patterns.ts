import type { Rule as Matcher, SgNode } from "@ast-grep/napi";
import { remembered } from "../remembered.ts";
import { errorsIn, LANGUAGES, type Language, parseTree } from "./languages.ts";
import type { Source } from "./source.ts";

const METAVARIABLE = /\$(?:\$\$[A-Z_\d]*|\$?[A-Z_][A-Z_\d]*)/g;

/** The names that a pattern spells out. The parts of `a.b` stand together, unless a comment or a line's continuation comes between. */
const namesIn = remembered((pattern) =>
  (pattern.replace(METAVARIABLE, " ").match(/\w+(?:\.\w+)*/g) ?? []).map((name) => {
    const words = name.split(".");
    const together = words.reduceRight((rest, word) => `${word}\\s*(?:[/#\\\\?]|\\.\\s*(?:[/#\\\\<]|${rest}))`);
    return { words, regex: new RegExp(`\\b${together}`) };
  }),
);

/** Whether text holds every name that a pattern spells out. If not, the pattern cannot match, and nothing need be parsed. */
export function mayMatch(pattern: string, text: string): boolean {
  return namesIn(pattern).every(({ words, regex }) => words.every((word) => text.includes(word)) && regex.test(text));
}

/** `fetch($$$)` is about calls, and not about an interface that declares a method of that name. */
const MEMBER_KINDS = ["method_signature", "public_field_definition"];

const matchers = new Map<string, Matcher[]>();

/** Each way to read a pattern in a language. None if it is not code of that language. */
function matchersOf(pattern: string, language: Language): Matcher[] {
  const key = `${language.name} ${pattern}`;
  const quotesAreFree = language.family === "javascript" || language.family === "python";
  // `eval($X);` is also about an `eval` that is no statement of its own.
  const forms = [pattern, pattern.replace(/(?<=\));\s*$/, "")];
  const spellings = forms.flatMap((form) =>
    quotesAreFree ? [form, form.replaceAll('"', "'"), form.replaceAll("'", '"')] : form,
  );
  const read = (): Matcher[] =>
    [...new Set(spellings)].flatMap((spelling) => {
      const byKind = new Map<string, Matcher>();
      for (const context of language.contexts) {
        const reading = readIn(context, spelling.trim(), language);
        const kind = reading?.pattern.selector ?? "";
        if (reading && !byKind.has(kind) && !(byKind.size > 0 && MEMBER_KINDS.includes(kind))) byKind.set(kind, reading);
      }
      return [...byKind.values()];
    });
  if (!matchers.has(key)) matchers.set(key, read());
  return matchers.get(key) ?? [];
}

/** Alone, Go reads `fmt.Println(x)` as a conversion, and Java does not read `System.out` at all. In a context both do. */
function readIn(
  context: string,
  pattern: string,
  language: Language,
): { pattern: { context: string; selector: string } } | undefined {
  const [before = "", after = ""] = context.split("%");
  const plain = pattern.replace(METAVARIABLE, (name) => name.replaceAll("$", "Z"));
  const tree = parseTree(language, before + plain + after);
  if (errorsIn(tree).some((error) => !/^Z\w*$/.test(error.text()) && !error.is(";"))) return undefined;
  const node = tree
    .findAll({ rule: { regex: "." } })
    .findLast((found) => found.isNamed() && !found.is("property_identifier") && found.text() === plain);
  const selector = String(node?.kind());
  // ast-grep takes the first node of that kind in the context for the pattern.
  if (!node?.parent() || tree.find({ rule: { kind: selector } })?.id() !== node.id()) return undefined;
  const matcher = { pattern: { context: before + pattern + after, selector } };
  try {
    tree.find({ rule: matcher });
    return matcher;
  } catch {
    // ast-grep refuses some patterns that parse, such as `$$$` alone.
    return undefined;
  }
}

export function isPatternIn(pattern: string, languages: readonly Language[] = LANGUAGES): boolean {
  return languages.some((language) => matchersOf(pattern, language).length > 0);
}

/** The code that matches a pattern. Comments and strings never do. */
export function findCode(pattern: string, source: Source): SgNode[] {
  const { language, text } = source;
  if (!language || !mayMatch(pattern, text)) return [];
  // `useState($$$)` is also about `useState<string>()`.
  const callee = language.family === "javascript" ? /\b[a-z]\w*(?=\()/i.exec(pattern)?.[0] : undefined;
  const typed = callee && text.includes(`${callee}<`) ? [pattern.replace(`${callee}(`, () => `${callee}<$$$>(`)] : [];
  const any = [pattern, ...typed].flatMap((form) => matchersOf(form, language));
  if (any.length === 0) return [];
  const trees = [source.tree(language), ...(language.respell && source.respelled ? [source.respelled] : [])];
  // A macro's arguments are bare tokens to the parser. Without the `!` they are code.
  if (language.family === "rust" && /\w!\s*[([]/.test(text))
    trees.push(parseTree(language, text.replace(/(?<=\w)!(?=\s*[([])/g, " ")));
  const found = trees.flatMap((tree) => tree.findAll({ rule: { any } }));
  const byPlace = new Map(found.toReversed().map((node) => [node.range().start.index, node]));
  return [...byPlace].sort(([a], [b]) => a - b).map(([, node]) => node);
}
