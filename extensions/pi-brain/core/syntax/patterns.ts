import type { Rule as Matcher, SgNode } from "@ast-grep/napi";
import { errorsIn, LANGUAGES, type Language, parseTree } from "./languages.ts";
import type { Source } from "./source.ts";

const METAVARIABLE = /\$(?:\$\$[A-Z_\d]*|\$?[A-Z_][A-Z_\d]*)/g;

const words = new Map<string, string[]>();

/** Whether text holds every name that a pattern spells out. If not, the pattern cannot match, and nothing need be parsed. */
export function mayMatch(pattern: string, text: string): boolean {
  const needed = words.get(pattern) ?? pattern.replace(METAVARIABLE, " ").match(/\w+/g) ?? [];
  words.set(pattern, needed);
  return needed.every((word) => text.includes(word));
}

const matchers = new Map<string, Matcher[]>();

/** Each way to read a pattern in a language. None if it is not code of that language. */
function matchersOf(pattern: string, language: Language): Matcher[] {
  const key = `${language.name} ${pattern}`;
  const quotesAreFree = language.family === "javascript" || language.family === "python";
  const spellings = quotesAreFree ? [pattern, pattern.replaceAll('"', "'"), pattern.replaceAll("'", '"')] : [pattern];
  const read = (): Matcher[] =>
    [...new Set(spellings)].flatMap((spelling) =>
      language.contexts.flatMap((context) => readIn(context, spelling.trim(), language)),
    );
  if (!matchers.has(key)) matchers.set(key, read());
  return matchers.get(key) ?? [];
}

/** Alone, Go reads `fmt.Println(x)` as a conversion, and Java does not read `System.out` at all. In a context both do. */
function readIn(context: string, pattern: string, language: Language): Matcher[] {
  const [before = "", after = ""] = context.split("%");
  const plain = pattern.replace(METAVARIABLE, (name) => name.replaceAll("$", "Z"));
  const tree = parseTree(language, before + plain + after);
  if (errorsIn(tree).some((error) => !/^Z\w*$/.test(error.text()) && !error.is(";"))) return [];
  const node = tree.findAll({ rule: { regex: "." } }).findLast((found) => found.isNamed() && found.text() === plain);
  const selector = String(node?.kind());
  // ast-grep takes the first node of that kind in the context for the pattern.
  if (!node?.parent() || tree.find({ rule: { kind: selector } })?.id() !== node.id()) return [];
  const matcher = { pattern: { context: before + pattern + after, selector } };
  try {
    tree.find({ rule: matcher });
    return [matcher];
  } catch {
    // ast-grep refuses some patterns that parse, such as `$$$` alone.
    return [];
  }
}

export function isPatternIn(pattern: string, languages: readonly Language[] = LANGUAGES): boolean {
  return languages.some((language) => matchersOf(pattern, language).length > 0);
}

/** The code that matches a pattern. Comments and strings never do. */
export function findCode(pattern: string, source: Source): SgNode[] {
  const { language, text } = source;
  const any = language && mayMatch(pattern, text) ? matchersOf(pattern, language) : [];
  if (!language || any.length === 0) return [];
  const trees = [source.tree(language)];
  // A macro's arguments are bare tokens to the parser. Without the `!` they are code.
  if (language.family === "rust" && /\w!\s*[([]/.test(text))
    trees.push(parseTree(language, text.replace(/(?<=\w)!(?=\s*[([])/g, " ")));
  const found = trees.flatMap((tree) => tree.findAll({ rule: { any } }));
  const byPlace = new Map(found.toReversed().map((node) => [node.range().start.index, node]));
  return [...byPlace].sort(([a], [b]) => a - b).map(([, node]) => node);
}
