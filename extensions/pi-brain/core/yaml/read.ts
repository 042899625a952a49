import { boolCoreTag, FAILSAFE_SCHEMA, loadAll, nullCoreTag, Schema, YAMLException } from "js-yaml";
import { ParseError } from "../errors.ts";
import { lineFinder } from "../text.ts";
import { type Key, keyIn } from "./key.ts";
import { type Fields, isFields } from "./values.ts";

const SCHEMA = new Schema([...FAILSAFE_SCHEMA.tags, nullCoreTag, boolCoreTag]);
const MAX_LENGTH = 1_000_000;
const MAX_DEPTH = 32;
const MAX_VALUES = 100_000;

export interface YamlMap {
  fields: Fields;
  keys: Key[];
}

/** Parses a YAML map that starts on `firstLine` of its file. js-yaml reads it, being ten times as fast as `yaml`. */
export function parseYamlMap(source: string, firstLine = 1): YamlMap {
  if (source.length > MAX_LENGTH)
    throw new ParseError("The YAML is over the limit of 1,000,000 characters. Shorten it.", firstLine);
  try {
    const fields = loadAll(source, { schema: SCHEMA, maxDepth: MAX_DEPTH })[0] ?? {};
    if (!isFields(fields))
      throw typingFault(source, firstLine) ?? new ParseError("The YAML is not a map. Write one `key: value` a line.", firstLine);
    if (source.includes("*") && source.includes("&")) refuseExplosion(fields, firstLine);
    return { fields, keys: Object.entries(fields).map(([name, value]) => keyIn(source, firstLine, name, value)) };
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const line = firstLine + (error.mark?.line ?? 0);
    const fault = typingFault(source, firstLine);
    if (fault && fault.line <= line) throw fault;
    const advice = error.reason.includes("duplicate")
      ? "Keep one of the two lines."
      : "Fix that line; a value that holds `: ` or starts with `*`, `!`, `[` or `@` needs quotes.";
    throw new ParseError(`Invalid YAML: ${error.reason}. ${advice}`, line);
  }
}

/** Slips that are hard to see, and that the parser reports a line late and in its own terms. */
const TYPING_FAULTS: readonly [RegExp, string][] = [
  [/^[\w.-]+:[^\S \t\r\n]/m, "a no-break or wide space follows the colon. Type a plain space."],
  [/^[\w.-]+：/m, "the colon is a full-width one. Type `: `."],
  [/^[\w.-]+:\S/m, "no space follows the colon. Write `key: value`."],
  [/^\t+\S/m, "a tab indents the line. Indent with spaces."],
  [/^```/m, "a Markdown fence came along with the text. Delete the ``` lines."],
];

function typingFault(source: string, firstLine: number): ParseError | undefined {
  for (const [pattern, message] of TYPING_FAULTS) {
    const at = source.search(pattern);
    if (at !== -1) return new ParseError(`Invalid YAML: ${message}`, firstLine - 1 + lineFinder(source)(at));
  }
  return undefined;
}

/** Aliases let a few lines stand for billions of values, or for a cycle. */
function refuseExplosion(fields: Fields, line: number): void {
  let values = 0;
  let characters = 0;
  const visit = (value: unknown, depth: number): void => {
    if (typeof value === "string") characters += value.length;
    if (++values > MAX_VALUES || depth > MAX_DEPTH || characters > MAX_LENGTH) {
      throw new ParseError(
        "YAML aliases expand past the limit of 100,000 values, 1,000,000 characters or 32 levels. Remove them.",
        line,
      );
    }
    if (typeof value === "object" && value !== null) for (const child of Object.entries(value).flat()) visit(child, depth + 1);
  };
  visit(fields, 0);
}

export function findKey({ keys }: YamlMap, name: string): Key | undefined {
  return keys.find((key) => key.name === name) ?? keys.find((key) => key.name.toLowerCase() === name);
}
