import { BrainError } from "../../core/errors.ts";
import { optionName, type Param, type Params, type Signature, typedParams, usageOf } from "./params.ts";

const isOption = (word: string): boolean => /^--(?:[a-z][\w-]*(?:=|$)|$)/i.test(word);
const isText = ([, { position }]: [string, Param]): boolean => position === "rest" || position === "verbatim";

/** The job whose verb the words start with. `tend resolve` wins over `tend`. */
export function findJob<Found extends Signature>(jobs: readonly Found[], words: readonly string[]): Found | undefined {
  return (
    jobs.find(({ verb }) => verb === `${words[0]} ${words[1]}`) ??
    jobs.find(({ verb }) => verb !== undefined && verb === words[0])
  );
}

/** A job's input from the words that follow its verb. `common` are the door's own options, which its usage leaves out. */
export function readWords(job: Signature, words: readonly string[], common: Params = {}): Record<string, unknown> {
  const params = [...typedParams(job), ...Object.entries(common)];
  const options = Object.fromEntries(
    params.map(([name, { type }]) => [optionName(name), { type: type === "flag" ? "boolean" : "string" } as const]),
  );
  const isSentence = (word: string): boolean => /\s/.test(word) && !Object.hasOwn(options, word.slice(2, word.indexOf("=")));
  // A note such as "- buy clay" or "--force is banned" is text, so only real options reach the parser.
  // An import of node:util would load all that it offers, at the start of every command.
  const { tokens } = process.getBuiltinModule("node:util").parseArgs({
    args: words.map((word, index) => (isOption(word) && !isSentence(word) ? word : `${index}`)),
    options,
    strict: false,
    tokens: true,
  });
  const fail = (cause: string): never => {
    throw new BrainError(`${cause} Usage: ${usageOf(job)}`);
  };

  const input: Record<string, unknown> = {};
  const positionals: string[] = [];
  for (const token of tokens) {
    if (token.kind === "positional") positionals.push(words[token.index] ?? "");
    if (token.kind !== "option") continue;
    const [name, { type }] =
      params.find(([known]) => optionName(known) === token.name) ??
      fail(
        `Unknown option ${token.rawName}.${params.some(isText) ? " If it is part of the text, put the whole text in quotes." : ""}`,
      );
    if (type === "flag") input[name] = token.value !== "false";
    else if (token.value === undefined || (!token.inlineValue && isOption(token.value))) fail(`${token.rawName} needs a value.`);
    else {
      const value = token.inlineValue ? token.value : words[token.index + 1];
      input[name] = type === "list" ? [input[name] ?? [], value].flat() : value;
    }
  }
  for (const entry of params.filter(([name, { position }]) => position && !(name in input))) {
    const [name, { type }] = entry;
    input[name] = type === "list" ? positionals.splice(0) : isText(entry) ? positionals.splice(0).join(" ") : positionals.shift();
  }
  return positionals.length > 0 ? fail(`Unexpected "${positionals[0]}".`) : input;
}

/** A job's input from a slash command's line. Free text keeps its quotes, spaces and line breaks. */
export function readLine(job: Signature, line: string): Record<string, unknown> {
  const params = typedParams(job);
  const found = [...line.matchAll(/(--[\w-]+=)?(?:"([^"\n]*)"|'([^'\n]*)')(?=\s|$)|\S+/g)];
  const words = found.map(([whole, option = "", double, single]) =>
    (double ?? single) === undefined ? whole : option + (double ?? single),
  );
  const text = params.find(isText);
  if (!text) return readWords(job, words);

  /** How many words a known option takes up. */
  const widthAt = (index: number): number => {
    const [, name, inline] = /^--([\w-]+)(=?)/.exec(found[index]?.[0] ?? "") ?? [];
    const param = params.find(([known]) => optionName(known) === name)?.[1];
    return param ? (param.type === "flag" || inline ? 1 : 2) : 0;
  };
  let start = 0;
  for (let leading = params.filter(([, { position }]) => position === "word").length; start < words.length; ) {
    if (widthAt(start) === 0 && leading-- === 0) break;
    start += widthAt(start) || 1;
  }
  let end = words.length;
  while (text[1].position === "rest" && end > start) {
    const width = [1, 2].find((size) => end - size >= start && widthAt(end - size) === size);
    if (!width) break;
    end -= width;
  }
  const input = readWords(job, [...words.slice(0, start), ...words.slice(end)]);
  return start < end ? { ...input, [text[0]]: line.slice(found[start]?.index, found[end]?.index).trim() } : input;
}
