import { toPosix } from "../pages/paths.ts";
import { remembered } from "../remembered.ts";
import { escapeRegExp } from "../text.ts";

export type PathMatcher = (path: string) => boolean;

const MAX_ALTERNATIVES = 1000;

/** `./src\api/` → `src/api` */
export function normalizeGlob(glob: string): string {
  return toPosix(glob.trim().replace(/\\([[\]()])/g, "$1"))
    .normalize("NFC")
    .replace(/^(!?)\.?\//, "$1")
    .replace(/\/$/, "");
}

/** Several globs that were typed as one entry: `src/**, lib/**` → `src/**` and `lib/**`. */
export function splitGlobs(entry: string): string[] {
  const byComma = entry.split(/[,;](?![^{]*\})/);
  const parts = byComma.flatMap((part) => (/\*\S*\s+\S*\*/.test(part) ? part.split(/\s+(?![^{]*\})/) : part));
  // A file's own name may hold a comma.
  const literal = byComma.length > 1 && !entry.includes("*") && !entry.includes(", ") ? [entry] : [];
  return [...literal, ...parts].map((part) => part.trim()).filter(Boolean);
}

/** `*` stays in one folder, `**` crosses folders, an entry whose last name has no star covers all below it, and `!` excludes. */
export function globMatcher(globs: readonly string[]): PathMatcher {
  const all = globs.flatMap(splitGlobs).map((glob) => normalizeGlob(glob.replace(/\*[\\/]$/, "*/**")));
  const included = all.filter((glob) => glob !== "" && !glob.startsWith("!")).map(matcherOf);
  const excluded = all.filter((glob) => /^!./.test(glob)).map((glob) => matcherOf(glob.slice(1)));
  if (included.length === 0) return () => false;
  return (path) => {
    const normal = path.normalize("NFC");
    return included.some((matches) => matches(normal)) && !excluded.some((matches) => matches(normal));
  };
}

const matcherOf = remembered((glob): PathMatcher => {
  if (glob === "." || glob === "**") return () => true;
  const prefix = glob.slice(0, glob.search(/\/\*\*$|[*?[{]|$/));
  let compiled: RegExp[] | undefined;
  // Compiling is the slow part, and most globs are ruled out by their first folder.
  return (path) => {
    if (!path.startsWith(prefix)) return false;
    compiled ??= [...new Set([glob, ...expandBraces(glob)])].map(compile);
    return compiled.some((regex) => regex.test(`${path}/`));
  };
});

/** `*.{ts,tsx}` → `*.ts` and `*.tsx`. Stops once it is past the limit, which `globFault` reports. */
export function expandBraces(glob: string): string[] {
  const done: string[] = [];
  const open = [glob];
  for (let next = open.pop(); next !== undefined && done.length <= MAX_ALTERNATIVES; next = open.pop()) {
    const found = /\{([^{}]*)\}/.exec(next);
    if (!found) done.push(next);
    const [head, tail] = found ? [next.slice(0, found.index), next.slice(found.index + found[0].length)] : [];
    for (const choice of choicesIn(found?.[1]).toReversed()) open.push(`${head}${choice}${tail}`);
  }
  return done;
}

function choicesIn(list: string | undefined): string[] {
  const [from = 0, to = -1] =
    /^(\d{1,3})\.\.(\d{1,3})$/
      .exec(list ?? "")
      ?.slice(1)
      .map(Number) ?? [];
  if (from <= to) return Array.from({ length: to - from + 1 }, (_, step) => String(from + step));
  return list?.split(",").map((choice) => choice.trim()) ?? [];
}

/**
 * A regular expression for a path with `/` after it. The usual translation backtracks for ever on `*a*a*a*a*b`.
 * Here what lies between two stars is taken at its first occurrence and never tried again, which gives the same answers.
 */
function compile(glob: string): RegExp {
  let groups = 0;
  const join = ([first = "", ...rest]: string[], gap: string): string => {
    const last = rest.pop();
    const middle = rest.map((piece) => `(?=(?<g${++groups}>${gap}*?${piece}))\\k<g${groups}>`);
    return last === undefined ? first : `${first}${middle.join("")}${gap}*${last}`;
  };
  // As people mean it, `src/**.ts` crosses folders too.
  const names = glob.replace(/(^|\/)\*\*(?=[^/*])/g, "$1**/*").split("/");
  if (!names.at(-1)?.includes("*")) names.push("**");
  const runs = [""];
  for (const name of names) {
    if (name === "**") runs.push("");
    else runs.push(`${runs.pop()}${join(name.split(/\*+/).map(translate), "[^/]")}/`);
  }
  return new RegExp(`^${join(runs, "(?:[^/]+/)")}$`);
}

/** Brackets are a choice of characters, as in `*.[jt]s`, or part of a name, as in a router's `[id]` and `[...slug]`. */
function translate(text: string): string {
  return text.replace(/\[+\.\.\.[^\]]*\]+|\[\[[^\]]*\]\]|\[([^[\]]+)\]|./gs, (token, choice?: string) => {
    if (token === "?") return "[^/]";
    const hasBackwardRange = [...(choice ?? "").matchAll(/(.)-(.)/g)].some(([, from = "", to = ""]) => from > to);
    if (!choice || hasBackwardRange) return escapeRegExp(token);
    return `(?:${escapeRegExp(token)}|(?!/)[${choice.replace(/^!/, "^")}])`;
  });
}

/** Why a glob cannot match what its author meant, if that can be told from the glob alone. */
export function globFault(glob: string): string | undefined {
  if (/^!?(?:(?:\.\.|~|[a-z]:)\/|.*\/\.\.\/)/i.test(normalizeGlob(glob)))
    return `\`${glob}\` is outside the repository. Write it from the repository's root.`;
  if (glob.split("{").length !== glob.split("}").length)
    return `\`${glob}\` has half a pair of braces. Put the whole glob in single quotes.`;
  if (/\||^!?\^|\.\*\$$/.test(glob)) return `\`${glob}\` is not a glob that pi-brain reads. Use \`*\`, \`**\` and \`{a,b}\`.`;
  return expandBraces(glob).length > MAX_ALTERNATIVES
    ? `\`${glob}\` is over the limit of 1,000 alternatives. Use \`*\`.`
    : undefined;
}

/** The folder or file under which all of a glob's matches lie: `src/api/*.ts` → `src/api`. "" for the whole tree. */
export function globBase(glob: string): string {
  const parts = normalizeGlob(glob).split("/");
  const wild = parts.findIndex((part) => /[*?[{]|^\.\.$/.test(part));
  return parts.slice(0, wild === -1 ? undefined : wild).join("/");
}
