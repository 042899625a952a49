import type { Fields, Value } from "../yaml/values.ts";
import { globFault, splitGlobs } from "./globs.ts";
import { guard, RULE_KINDS } from "./kinds/all.ts";
import { asMeant, needsBacktracking } from "./patterns.ts";

const KEYS: readonly { key: string; aliases: readonly string[] }[] = [
  guard,
  ...RULE_KINDS,
  { key: "commands", aliases: ["forbidcommands", "forbiddencommands"] },
  { key: "examples", aliases: [] },
  { key: "severity", aliases: [] },
  { key: "scope", aliases: [] },
];

/** Whether two words differ by at most one letter that was added, dropped or changed, or by two that were swapped. */
function isOneSlipApart(a: string, b: string): boolean {
  let start = 0;
  while (start < a.length && a[start] === b[start]) start++;
  const [x, y] = [a.slice(start), b.slice(start)];
  return x.slice(1) === y.slice(1) || x === y.slice(1) || x.slice(1) === y || x === `${y[1]}${y[0]}${y.slice(2)}`;
}

const meanings = new Map<string, string | undefined>();

/** The key of a constraint that a header key is, or was meant to be: `forbids` → `forbid`, `paths` → `globs`. */
export function keyMeantBy(written: string): string | undefined {
  const bare = (key: string): string => key.toLowerCase().replace(/[-_ ]/g, "");
  const word = bare(written);
  if (!meanings.has(word)) {
    const near = KEYS.find(({ key, aliases }) => aliases.includes(word) || (word !== "score" && isOneSlipApart(word, bare(key))));
    meanings.set(word, near?.key);
  }
  return meanings.get(word);
}

const SWITCH_WORDS: Readonly<Record<string, boolean>> = {
  true: true,
  yes: true,
  on: true,
  false: false,
  no: false,
  off: false,
};

const isExpression = (key: string): boolean => key === "forbid" || key === "commands";

/** A block of lines, after `|`, is a list. A word processor's quotes are quotes. */
function entriesOf(key: string, value: Value): Value[] {
  const isBlock = typeof value === "string" && key !== "forbid_code" && /\S\n/.test(value);
  const items = isBlock ? value.trim().split(/\s*\n\s*/) : [value].flat().filter((item) => item !== null);
  return items.map((item) => (typeof item === "string" ? item.replace(/^[‘“]([^‘“’”]*\w[^‘“’”]*)[’”]$/, "$1") : item));
}

/** A constraint's header as its author meant it. A misspelt key is refused at approval, but still holds on a page that is active. */
export class Settings {
  readonly #values = new Map<string, Value[]>();

  constructor(fields: Fields) {
    for (const [written, value] of Object.entries(fields)) {
      const key = keyMeantBy(written);
      if (key) this.#values.set(key, [...this.raw(key), ...entriesOf(key, value)]);
    }
  }

  raw(key: string): Value[] {
    return this.#values.get(key) ?? [];
  }

  /** The entries of a key. For a switch that is on, one entry. */
  list(key: string): string[] {
    if (isSwitch(key)) return this.raw(key).some((value) => SWITCH_WORDS[String(value).toLowerCase()]) ? ["true"] : [];
    const texts = this.raw(key).flatMap((value) => (typeof value === "string" && value !== "" ? value : []));
    if (key === "globs") return texts.flatMap(splitGlobs);
    // A tab alone is an expression.
    return isExpression(key) ? texts.map(asMeant) : texts.filter((text) => text.trim() !== "");
  }

  /** Whether a key holds something whose meaning cannot be told. */
  isLost(key: string): boolean {
    if (isSwitch(key)) return this.raw(key).some((value) => SWITCH_WORDS[String(value).toLowerCase()] === undefined);
    if (this.raw(key).some((value) => typeof value !== "string")) return true;
    if (key === "globs") return this.list(key).some(globFault);
    return isExpression(key) && this.list(key).some(needsBacktracking);
  }
}

export const isSwitch = (key: string): boolean => RULE_KINDS.some((kind) => kind.key === key && kind.isSwitch);

/** The keys that say what a constraint holds. */
export const RULE_KEYS = [guard.key, ...RULE_KINDS.map(({ key }) => key), "commands"];
