import type * as Re2 from "re2js";
import { messageOf } from "../errors.ts";
import { onDemand } from "../on-demand.ts";
import { remembered } from "../remembered.ts";
import { lineFinder } from "../text.ts";

/** Users' regular expressions run on RE2, in linear time, so none can hang the agent. */
const re2 = onDemand<typeof Re2>("re2js");

/** In double quotes YAML reads `\b` as a backspace, where a word boundary was meant. */
export const asMeant = (pattern: string): string => pattern.replaceAll("\b", "\\b");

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
