import { RE2JS } from "re2js";
import { messageOf } from "../errors.ts";
import { lineFinder, plainText } from "../text.ts";

/** Why a pattern cannot be used, if it cannot. Users' patterns run on RE2, in linear time, so none can hang the agent. */
export function patternFault(pattern: string): string | undefined {
  try {
    RE2JS.compile(pattern);
  } catch (error) {
    return messageOf(error);
  }
}

const compiled = new Map<string, RE2JS>();

/** To fail safe, a pattern that does not compile matches as plain text. */
function regexOf(pattern: string): RE2JS {
  const regex = compiled.get(pattern) ?? RE2JS.compile(patternFault(pattern) ? RE2JS.quote(pattern) : pattern, RE2JS.MULTILINE);
  compiled.set(pattern, regex);
  return regex;
}

export function matches(pattern: string, text: string): boolean {
  return regexOf(pattern).test(text);
}

/** The line of the first match in `after` on a line that `before` did not have. Moving or indenting a line adds nothing. */
export function addedMatch(pattern: string, before: string, after: string): number | undefined {
  const added = matchingLines(pattern, after);
  if (added.length === 0) return undefined;
  const old = Map.groupBy(matchingLines(pattern, before), ({ text }) => text);
  return added.find(({ text }) => old.get(text)?.pop() === undefined)?.line;
}

function matchingLines(pattern: string, file: string): { line: number; text: string }[] {
  const text = plainText(file);
  if (!matches(pattern, text)) return [];
  const found: { line: number; text: string }[] = [];
  const lineAt = lineFinder(text);
  const matcher = regexOf(pattern).matcher(text);
  for (let from = 0; from < text.length && matcher.find(from); ) {
    const lineEnd = text.indexOf("\n", Math.max(matcher.start(), matcher.end() - 1));
    from = lineEnd === -1 ? text.length : lineEnd + 1;
    found.push({ line: lineAt(matcher.start()), text: text.slice(text.lastIndexOf("\n", matcher.start()) + 1, from).trim() });
  }
  return found;
}
