import { posix } from "node:path";
import { errorsIn, LANGUAGES, languageOf, parseTree } from "../syntax/languages.ts";
import { Source } from "../syntax/source.ts";
import { clip, oneLine } from "../text.ts";
import { fieldOf, isFields, textOf, type Value } from "../yaml/values.ts";
import { expandBraces, globBase } from "./globs.ts";
import type { Surroundings } from "./kinds/kind.ts";
import { matches } from "./patterns.ts";
import type { Rule } from "./rules.ts";
import { Settings } from "./settings.ts";

interface Example {
  text: string;
  /** The file that it stands in, where that matters. */
  path: string;
}

const SHAPE = "`examples` holds two lists, `bad` and `good`. Each entry is a text in single quotes, or has `path` and `code`.";

/** A path for each language that a rule's globs cover. */
export function samplePaths({ globs }: Rule): string[] {
  const included = globs.filter((glob) => !glob.startsWith("!")).flatMap(expandBraces);
  const samples = included.flatMap((glob) => {
    if (/[^/]\.\w+$/.test(glob)) return glob.replaceAll("**/", "").replace(/\*+/g, "example");
    return LANGUAGES.map(({ extensions }) => posix.join(globBase(glob), `example.${extensions[0]}`));
  });
  return [...Map.groupBy(samples, languageOf).values()].flatMap(([first]) => first ?? []);
}

function exampleIn(value: Value): Example | undefined {
  if (typeof value === "string") return { text: value, path: "" };
  const text = isFields(value) && (textOf(value, "code") || textOf(value, "text"));
  return text ? { text, path: textOf(value, "path") || textOf(value, "file") } : undefined;
}

/** The example as a whole file, in each way that it parses. */
function asFiles(text: string, path: string): Source[] {
  const language = languageOf(path);
  if (!language) return [];
  const contexts = language.family === "javascript" ? [...language.contexts, "async function* f() {%\n}"] : language.contexts;
  const files = contexts.map(
    (context) =>
      new Source(
        path,
        context.replace("%", () => text),
      ),
  );
  return files.filter((file) => file.faultLine === undefined || errorsIn(parseTree(language, file.text)).length === 0);
}

/** Whether the rule stops an example, or `undefined` if that cannot be told since it is not code. */
async function stops(rule: Rule, { text, path }: Example, surroundings: Surroundings): Promise<boolean | undefined> {
  if (rule.commands.some((pattern) => matches(pattern, text))) return true;
  const readers = rule.checks.filter(({ kind }) => kind.readsText);
  // For a rule that reads no text, an example is a path.
  if (readers.length === 0) return rule.constrains(path || text);
  if (path && !rule.constrains(path)) return false;
  let wasRead = false;
  for (const { kind, values } of readers) {
    for (const sample of path ? [path] : samplePaths(rule)) {
      const sources = kind.canRead ? (kind.canRead(sample) ? asFiles(text, sample) : []) : [new Source(sample, text)];
      for (const after of sources) {
        wasRead = true;
        const hits = await kind.judge(values, [{ path: sample, after }], surroundings);
        if (hits.some(({ isUnchecked }) => !isUnchecked)) return true;
      }
    }
  }
  return wasRead ? false : undefined;
}

/** The examples of a constraint that it does not treat as they say. `missed` is a bad one that it lets through. */
export async function failedExamples(rule: Rule, surroundings: Surroundings): Promise<{ message: string; missed?: true }[]> {
  const failures: { message: string; missed?: true }[] = [];
  for (const lists of new Settings(rule.page.fields).raw("examples")) {
    if (!isFields(lists) || Object.keys(lists).some((key) => !/^(?:bad|good)$/i.test(key))) return [{ message: SHAPE }];
    for (const verdict of ["bad", "good"]) {
      for (const value of [fieldOf(lists, verdict) ?? []].flat()) {
        const example = exampleIn(value);
        if (!example) return [{ message: SHAPE }];
        const named = `its ${verdict} example \`${clip(oneLine(example.text), 80)}\``;
        const isStopped = await stops(rule, example, surroundings);
        if (isStopped === undefined)
          failures.push({ message: `${named} is not whole code in a language of its files. Complete it.` });
        else if (isStopped && verdict === "good") failures.push({ message: `it stops ${named}. Mend the rule or the example.` });
        else if (!isStopped && verdict === "bad")
          failures.push({ message: `it lets ${named} through. Mend the rule or the example.`, missed: true });
      }
    }
  }
  return failures;
}
