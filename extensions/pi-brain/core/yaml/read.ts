import {
  boolCoreTag,
  constructFromEvents,
  EVENT_ID,
  type Event,
  FAILSAFE_SCHEMA,
  getScalarValue,
  nullCoreTag,
  parseEvents,
  Schema,
  YAMLException,
} from "js-yaml";
import { ParseError } from "../errors.ts";
import { lineFinder } from "../text.ts";
import { type Fields, isFields } from "./values.ts";

const SCHEMA = new Schema([...FAILSAFE_SCHEMA.tags, nullCoreTag, boolCoreTag]);
const MAX_LENGTH = 1_000_000;
const MAX_DEPTH = 32;
const MAX_VALUES = 100_000;

interface Scalar {
  value: string;
  /** The range in the source, quotes included. */
  start: number;
  end: number;
}

/** Where a top-level key stands in the source. */
export interface KeyPlace {
  name: string;
  start: number;
  /** The 1-based line in the file. */
  line: number;
  /** The value, if it is one scalar on one line. */
  scalar?: Scalar;
  /** Every one-line scalar under the key. */
  scalars: Scalar[];
}

export interface YamlMap {
  fields: Fields;
  keys: KeyPlace[];
}

/** Parses a YAML map that starts on `firstLine` of its file. */
export function parseYamlMap(source: string, firstLine = 1): YamlMap {
  if (source.length > MAX_LENGTH)
    throw new ParseError("The YAML is over the limit of 1,000,000 characters. Shorten it.", firstLine);
  try {
    const events = parseEvents(source, { maxDepth: MAX_DEPTH });
    const fields = constructFromEvents(events, { source, schema: SCHEMA })[0] ?? {};
    if (!isFields(fields))
      throw typingFault(source, firstLine) ?? new ParseError("The YAML is not a map. Write one `key: value` a line.", firstLine);
    if (events.some((event) => event.type === EVENT_ID.ALIAS)) refuseExplosion(fields, firstLine);
    return { fields, keys: placeKeys(source, events, firstLine) };
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const line = firstLine + (error.mark?.line ?? 0);
    const fault = typingFault(source, firstLine);
    if (fault && fault.line <= line) throw fault;
    const advice = error.reason.includes("duplicate")
      ? "Keep one of the two lines."
      : "Fix that line; a value that holds `: ` or starts with `*`, `[` or `@` needs quotes.";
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

function placeKeys(source: string, events: readonly Event[], firstLine: number): KeyPlace[] {
  const keys: KeyPlace[] = [];
  const lineAt = lineFinder(source);
  const topLevel = 2;
  let depth = 0;
  let expectsKey = true;
  for (const event of events) {
    if (event.type === EVENT_ID.POP) {
      if (--depth === 0) break;
      continue;
    }
    if (event.type === EVENT_ID.SCALAR && event.valueStart !== -1) {
      const quote = Number(/["']/.test(source[event.valueStart - 1] ?? ""));
      const scalar = { value: getScalarValue(source, event), start: event.valueStart - quote, end: event.valueEnd + quote };
      const key = keys.at(-1);
      if (depth === topLevel && expectsKey) {
        keys.push({ name: scalar.value, start: scalar.start, line: firstLine - 1 + lineAt(scalar.start), scalars: [] });
      } else if (key && !source.slice(scalar.start, scalar.end).includes("\n")) {
        key.scalars.push(scalar);
        if (depth === topLevel) key.scalar = scalar;
      }
    }
    if (depth === topLevel) expectsKey = !expectsKey;
    if (event.type !== EVENT_ID.SCALAR && event.type !== EVENT_ID.ALIAS) depth++;
  }
  return keys;
}

export function findKey({ keys }: YamlMap, name: string): KeyPlace | undefined {
  return keys.find((key) => key.name === name) ?? keys.find((key) => key.name.toLowerCase() === name);
}
