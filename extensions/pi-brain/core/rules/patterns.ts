import type * as Re2 from "re2js";
import { messageOf } from "../errors.ts";
import { onDemand } from "../on-demand.ts";
import { remembered } from "../remembered.ts";
import { lineFinder } from "../text.ts";

/** Users' regular expressions run on RE2, in linear time, so none can hang the agent. */
const re2 = onDemand<typeof Re2>("re2js");

/** A pattern as a script would have it. Slashes alone are not enough to tell, since `/api/` is a path. */
const SCRIPT_LITERAL = /^\/(?:(.+)\/(g?i?m?|ig)(?<!\/)|((?:\^|\\b).*|.*(?:\$|\\[b(]))\/)$/;

/** In double quotes YAML reads `\b` as a backspace, where a word boundary was meant. `/eval/i` means `(?i)eval`. */
export function asMeant(written: string): string {
  const pattern = written.replaceAll("\b", "\\b");
  const [, flagged, flags, bare] = SCRIPT_LITERAL.exec(pattern) ?? [];
  return (flags?.includes("i") ? "(?i)" : "") + (flagged ?? bare ?? pattern);
}

/** Where a valid pattern is likely to say something else than its author meant. */
export function patternDoubt(pattern: string): string | undefined {
  if (/^\/[^/]*[^/\\]\/$/.test(pattern))
    return "matches its slashes too. Leave them out or, if they are meant, write each as `\\/`";
  if (/^[\w. -]+(?:, [\w. -]+)+$/.test(pattern))
    return `is one pattern. For several, write \`[${pattern}]\`; for a comma, \`\\,\``;
  if (/(?<!\\)\w\([\w'". ,]+\)(?![?*+{])/.test(pattern)) return "does not match its parentheses. Write them as `\\(` and `\\)`";
  if (/(?<!\\)\\\\[bdsw.(]/.test(pattern)) return "looks for a backslash. Outside double quotes, write one where it has two";
  return undefined;
}

/** The expression, or why it does not compile. */
const compile = remembered((pattern): Re2.RE2JS | string => {
  try {
    return re2().RE2JS.compile(pattern, re2().RE2JS.MULTILINE);
  } catch (error) {
    return messageOf(error);
  }
});

/** Why a pattern cannot be used, if it cannot. */
export function patternFault(pattern: string): string | undefined {
  const regex = compile(pattern);
  return typeof regex === "string" ? `${regex}. Use RE2 syntax, which has no lookaround or backreferences.` : undefined;
}

/** Lookaround or a backreference. Any other pattern that does not compile, such as `eval(`, was meant as plain text. */
export const needsBacktracking = (pattern: string): boolean => /\(\?<?[=!]|\\[1-9]/.test(pattern) && !!patternFault(pattern);

function regexOf(pattern: string): Re2.RE2JS {
  const regex = compile(pattern);
  return typeof regex === "string" ? regexOf(re2().RE2JS.quote(pattern)) : regex;
}

/** The plain text with which every match starts. Looking for it rules out most files without loading RE2. */
const literalStart = remembered((pattern) => {
  if (pattern.includes("|")) return "";
  const start = /^(?:\^|\\b)?((?:(?:[\w -]|\\[^\w\s])(?![*?{]))*)/.exec(pattern)?.[1] ?? "";
  return start.replace(/\\(.)/g, "$1");
});

export function matches(pattern: string, text: string): boolean {
  return text.includes(literalStart(pattern)) && regexOf(pattern).test(text);
}

/** The lines on which a match starts, each with the text of the lines that the match covers. */
export function matchingLines(pattern: string, text: string): { line: number; text: string }[] {
  if (!text.includes(literalStart(pattern))) return [];
  const found: { line: number; text: string }[] = [];
  const lineAt = lineFinder(text);
  const matcher = regexOf(pattern).matcher(text);
  const start = literalStart(pattern);
  for (let from = 0; from < text.length; ) {
    // RE2 is slow in JavaScript, so it starts where a match can.
    from = text.indexOf(start, from);
    if (from === -1 || !matcher.find(from)) break;
    const lineEnd = text.indexOf("\n", Math.max(matcher.start(), matcher.end() - 1));
    from = lineEnd === -1 ? text.length : lineEnd + 1;
    found.push({ line: lineAt(matcher.start()), text: text.slice(text.lastIndexOf("\n", matcher.start()) + 1, from).trim() });
  }
  return found;
}
