import { posix } from "node:path";
import { parse as parseToml, TomlError } from "smol-toml";
import { clip, oneLine, withoutBom } from "../text.ts";
import { type Fields, isFields, textOf } from "../yaml/values.ts";

export interface Package {
  name: string;
  /** Such as `npm` or `cargo`. */
  ecosystem: string;
  /** The file that declares it. */
  manifest: string;
  description: string;
}

interface Declared {
  name?: string | undefined;
  description?: string | undefined;
  /** Files that it runs or exports, from the manifest's folder. Some may be build output or guesses, which do not exist. */
  entries?: string[];
}

const MANIFESTS: readonly { file: RegExp; ecosystem: string; read?(text: string): Declared }[] = [
  { file: /^package\.json$/, ecosystem: "npm", read: fromJson },
  { file: /^deno\.json$/, ecosystem: "deno", read: fromJson },
  { file: /^composer\.json$/, ecosystem: "composer", read: fromJson },
  { file: /^Cargo\.toml$/, ecosystem: "cargo", read: fromToml },
  { file: /^pyproject\.toml$/, ecosystem: "python", read: fromToml },
  { file: /^setup\.py$/, ecosystem: "python", read: named(/\bname ?= ?["']([\w.-]+)/) },
  { file: /^go\.mod$/, ecosystem: "go", read: named(/^module[ \t]+"?([^\s"]+)/m) },
  { file: /^pom\.xml$/, ecosystem: "maven", read: fromPom },
  { file: /^pubspec\.yaml$/, ecosystem: "pub", read: named(/^name: *["']?(\w+)/m) },
  { file: /^mix\.exs$/, ecosystem: "mix", read: named(/\bapp: :(\w+)/) },
  { file: /^Package\.swift$/, ecosystem: "swift", read: named(/\bname: "([^"\n]{1,100})"/) },
  { file: /^build\.gradle(?:\.kts)?$/, ecosystem: "gradle" },
  { file: /^(.+)\.[cf]sproj$/, ecosystem: "dotnet" },
  { file: /^(.+)\.gemspec$/, ecosystem: "gem" },
];

const ANY_MANIFEST = new RegExp(MANIFESTS.map(({ file }) => file.source).join("|"));

export function isManifest(path: string): boolean {
  return ANY_MANIFEST.test(path.slice(path.lastIndexOf("/") + 1));
}

/** What a manifest declares. One that cannot be read still marks a package, named after its file or folder. */
export function readManifest(manifest: string, text: string, repository: string): { found: Package; entries: string[] } {
  const { dir, base } = posix.parse(manifest);
  const kind = MANIFESTS.find(({ file }) => file.test(base));
  const { name, description = "", entries = [] } = kind?.read?.(withoutBom(text)) ?? {};
  const found = {
    name: clip(oneLine(name || kind?.file.exec(base)?.[1] || posix.basename(dir) || repository), 100),
    ecosystem: kind?.ecosystem ?? "",
    manifest,
    description: clip(oneLine(description), 200),
  };
  return { found, entries: entries.map((entry) => posix.join(dir, entry)) };
}

function named(pattern: RegExp): (text: string) => Declared {
  return (text) => ({ name: pattern.exec(text)?.[1] });
}

function fromJson(text: string): Declared {
  const fields = parsed(JSON.parse, text);
  const entries = [fields.bin, fields.main, fields.module, fields.exports].flatMap((value) => textsIn(value, 3));
  // What is published is often built from the same name under `src/`.
  const sources = entries.map((entry) => entry.replace(/^(?:\.\/)?(?:dist|build|lib|out)\/(.*)\.[cm]?js$/, "src/$1.ts"));
  return { name: textOf(fields, "name"), description: textOf(fields, "description"), entries: [...entries, ...sources] };
}

/** A manifest that does not parse declares nothing. */
function parsed(parse: (text: string) => unknown, text: string): Fields {
  try {
    return [parse(text)].find(isFields) ?? {};
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof TomlError) return {};
    throw error;
  }
}

function textsIn(value: unknown, depth: number): string[] {
  if (typeof value === "string") return [value];
  return value && typeof value === "object" && depth > 0 ? Object.values(value).flatMap((item) => textsIn(item, depth - 1)) : [];
}

function fromToml(text: string): Declared {
  const fields = parsed(parseToml, text);
  const tool = tableOf(fields, "tool");
  const main = [fields.package, fields.project, tool.poetry].find(isFields) ?? {};
  // A script is written `package.module:function`.
  const modules = textsIn([main.scripts, tableOf(tool, "poetry").scripts], 2).map((script) =>
    script.replace(/:.*/, "").replaceAll(".", "/"),
  );
  const entries = modules.flatMap((name) => [`${name}.py`, `${name}/__init__.py`]).flatMap((file) => [file, `src/${file}`]);
  return { name: textOf(main, "name"), description: textOf(main, "description"), entries };
}

const tableOf = (fields: Fields, key: string): Fields => [fields[key]].find(isFields) ?? {};

function fromPom(text: string): Declared {
  // The parent's coordinates come first, and look the same.
  return named(/<artifactId>([^<]+)/)(text.slice(text.indexOf("</parent>") + 1));
}
