import { ParseError, tryParse } from "../errors.ts";
import { type CodeBlock, codeBlocksOf } from "../markdown/blocks.ts";
import type { Page } from "../pages/frontmatter.ts";
import { classOf } from "../pages/kinds.ts";
import { errorAt, type Problem, warningAt } from "../problems.ts";
import { clip, lineFinder } from "../text.ts";
import { offsetFinder } from "../yaml/places.ts";
import { parseYamlMap } from "../yaml/read.ts";
import { fieldOf, wordOf } from "../yaml/values.ts";
import { BLOCK_TYPES, type Block, type BlockType, type Origin, type Remark } from "./parts.ts";
import { BlockReader } from "./schema.ts";

const MAX_REMARKS = 20;

type Reading = Pick<Block, "parts" | "faults" | "doubts">;

/** A page's intent blocks. One inside another fence, a quote or a list is an example, and not among them. */
export function readBlocks(path: string, text: string, types: readonly BlockType[] = BLOCK_TYPES): Block[] {
  if (!/(?:```|~~~)[ \t]*intent:/i.test(text)) return [];
  return codeBlocksOf(text)
    .filter(({ info, nested }) => !nested && /^intent:/i.test(info))
    .flatMap((fence) => readBlock(path, fence, types) ?? []);
}

/** One of an unknown type may be meant as any of `types`. */
function readBlock(path: string, { info, content, line }: CodeBlock, types: readonly BlockType[]): Block | undefined {
  const [, typed = "", name = ""] = /^intent:([^:]*):?(.*)/i.exec(info) ?? [];
  const type = BLOCK_TYPES.find((known) => known === typed.toLowerCase());
  if (type && !types.includes(type)) return undefined;
  const origin = { path, line };
  const refuse = (message: string): Block => ({ type, name, origin, ...failure({ line, message }) });
  if (!type) return refuse(`Unknown intent block type \`${clip(typed, 40)}\`. Use one of: ${BLOCK_TYPES.join(", ")}.`);
  if (!/^[\p{L}_][\p{L}\p{N}\p{M}_-]{0,199}$/u.test(name))
    return refuse(`The block needs a name of letters, digits, _ and -, as in \`intent:${type}:order_item\`.`);

  const strict = readContent(type, name, origin, content);
  const reading = strict.faults.length === 0 ? strict : readContent(type, name, origin, withProseQuoted(content));
  return { type, name, origin, ...reading };
}

const failure = (fault: Remark): Reading => ({ parts: [], faults: [fault], doubts: [] });

function readContent(type: BlockType, name: string, origin: Origin, content: string): Reading {
  const yaml = tryParse(() => parseYamlMap(content, origin.line + 1));
  if (yaml instanceof ParseError) return failure({ line: yaml.line, message: yaml.message });
  const offsetOf = offsetFinder(content, yaml.fields);
  const lineAt = lineFinder(content);
  const reader = new BlockReader(origin, (holder, key) => {
    const isWhole = holder === yaml.fields && !Object.hasOwn(holder, key ?? "");
    return origin.line + (isWhole ? 0 : lineAt(offsetOf(holder, key)));
  });
  const parts = reader.read(type, name, yaml.fields);
  return { parts, faults: reader.faults.slice(0, MAX_REMARKS), doubts: reader.doubts.slice(0, MAX_REMARKS) };
}

/** A key that takes text, or a list's entry that is no map and no list, and then the rest of its line. */
const VALUE =
  /^( *(?:- )?(?:name|type|returns|request|response|description): +| *- +(?![\w-]+:(?: (?!.*: )|$)|\{|\[.*\]$))([^\s|>].*)$/gm;
/** What YAML takes for something other than text. */
const NOT_PROSE = /^(?:[[{*&!%@`"']|null$)|: |:$/;

/** Older homes take the rest of a line as its value, as in `type: "a" | "b"` or `description: Note: in cents`. YAML does not. */
function withProseQuoted(content: string): string {
  return content.replace(VALUE, (whole, lead: string, rest: string) => {
    const value = rest.trim();
    const isQuoted = /^(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')(?: +#.*)?$/.test(value);
    return isQuoted || !NOT_PROSE.test(value) ? whole : lead + JSON.stringify(value);
  });
}

/** A block that cannot be built is an error once a person has sealed it, unless its page is past. */
export function blockProblems(path: string, { fields }: Page, text: string): Problem[] {
  const report = fieldOf(fields, "approved") && classOf(wordOf(fields, "status")) !== "past" ? errorAt : warningAt;
  return readBlocks(path, text).flatMap(({ name, faults, doubts }) => {
    const lead = `Intent block${name && ` ${clip(name, 60)}`}`;
    return [
      ...faults.map(({ line, message }) => report(path, line, `${lead}: ${message}`)),
      ...doubts.map(({ line, message }) => warningAt(path, line, `${lead}: ${message}`)),
    ];
  });
}
