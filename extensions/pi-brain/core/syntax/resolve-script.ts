import { isBuiltin } from "node:module";
import { posix } from "node:path";
import type * as Jsonc from "jsonc-parser";
import { BrainError } from "../errors.ts";
import { onDemand } from "../on-demand.ts";
import { remembered } from "../remembered.ts";
import { withoutBom } from "../text.ts";
import { type Fields, isFields, listOf, textOf, type Value } from "../yaml/values.ts";
import { foldersAbove, foldersWith, type RepositoryFiles, type Target } from "./repository.ts";

const jsonc = onDemand<typeof Jsonc>("jsonc-parser");

const EXTENSIONS = [".ts", ".tsx", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".d.ts", ".json"];
const MAX_EXTENDS = 10;

/** The part of a tsconfig that says where imports lead, with folders from the repository's root. */
interface Aliases {
  baseUrl?: string;
  paths?: { map: Fields; folder: string };
}

/** The files that a path in an import may mean, in the order in which they are tried. */
function spellingsOf(path: string): string[] {
  const compiledFrom = /\.[cm]?jsx?$/.test(path) ? ["ts", "tsx"].map((ending) => path.replace(/jsx?$/, ending)) : [];
  return [
    path,
    ...compiledFrom,
    ...EXTENSIONS.map((ending) => path + ending),
    ...EXTENSIONS.map((ending) => posix.join(path, `index${ending}`)),
  ];
}

/** `@/`, `~/` and `$lib/` are no package. Where only a bundler or a generated config knows them, they lead to the usual places. */
function byConvention(root: string, specifier: string): string[] {
  const tail = /^(?:(?:@@?|~~?)\/|\$(?=lib(?:\/|$)))(.+)/.exec(specifier)?.[1];
  return tail ? ["src", "app", "."].map((folder) => posix.join(root, folder, tail)) : [];
}

const textsIn = (value: Value | undefined): string[] =>
  typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(textsIn);

/** Looks a name up in tsconfig's `paths`, or in a package's `exports` or `imports`. The longest key wins, and may hold one `*`. */
function lookUp(map: Value | undefined, name: string): string[] {
  if (!isFields(map)) return [];
  if (Object.hasOwn(map, name)) return textsIn(map[name]);
  const [best] = Object.keys(map)
    .map((key) => key.split("*"))
    .filter(([start = "", end]) => end !== undefined && name.startsWith(start) && name.slice(start.length).endsWith(end))
    .sort(([a = ""], [b = ""]) => b.length - a.length);
  const [start = "", end = ""] = best ?? [];
  const star = name.slice(start.length, name.length - end.length);
  return best ? textsIn(map[best.join("*")]).map((target) => target.replaceAll("*", () => star)) : [];
}

/**
 * Follows the imports of JavaScript and TypeScript. It needs no `node_modules`, which a CI job that only checks rules does not have.
 * Throws a `BrainError` if a config that decides the answer cannot be read.
 */
export function scriptResolver(repository: RepositoryFiles): (from: string, specifier: string) => Target {
  const parsed = remembered((path): Fields | undefined => {
    const errors: Jsonc.ParseError[] = [];
    const text = withoutBom(repository.read(path) ?? "");
    const value: unknown = text.trim() ? jsonc().parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) : {};
    return errors.length > 0 ? undefined : isFields(value) ? value : {};
  });
  const json = (path: string): Fields => {
    const fields = parsed(path);
    if (!fields) throw new BrainError(`${path} is not valid JSON`);
    return fields;
  };

  const packageFolder = remembered((name): string | undefined => {
    const named = foldersWith(repository, "package.json").filter(
      (folder) => parsed(posix.join(folder, "package.json"))?.name === name,
    );
    // A test's stand-in for a package is not the package.
    return named.find((folder) => !/(?:^|\/)_*(?:fixtures?|mocks?|testdata|node_modules)_*(?:\/|$)/.test(folder));
  });
  const splitPackage = (specifier: string): [folder: string | undefined, subpath: string] => {
    const [, name = "", subpath = ""] = /^((?:@[^/]*\/)?[^/]*)(.*)/s.exec(specifier) ?? [];
    return [packageFolder(name), `.${subpath}`];
  };

  const configAt = (path: string): string | undefined =>
    [path, `${path}.json`, posix.join(path, "tsconfig.json")].find(repository.isFile);
  const aliasesIn = (config: string, depth = 0): Aliases => {
    const folder = posix.dirname(config);
    const inherited = listOf(json(config), "extends").map((name) => {
      const [root = posix.join("node_modules", name), subpath] = name.startsWith(".") ? [folder, name] : splitPackage(name);
      const parent = configAt(root.startsWith("node_modules/") ? root : posix.join(root, subpath));
      return parent && depth < MAX_EXTENDS ? aliasesIn(parent, depth + 1) : {};
    });
    const { compilerOptions: options } = json(config);
    const { baseUrl, paths } = isFields(options) ? options : ({} satisfies Fields);
    return Object.assign(
      {},
      ...inherited,
      typeof baseUrl === "string" && { baseUrl: posix.join(folder, baseUrl) },
      isFields(paths) && { paths: { map: paths, folder } },
    );
  };
  const nearest = (from: string, ...names: string[]): string | undefined =>
    foldersAbove(from)
      .flatMap((folder) => names.map((name) => posix.join(folder, name)))
      .find(repository.isFile);
  const aliasesFor = remembered((folder): Aliases[] => {
    const config = nearest(`${folder}/file`, "tsconfig.json", "jsconfig.json");
    if (!config) return [];
    // A root config often only refers to those that hold the options.
    const referred = [json(config).references ?? []]
      .flat()
      .flatMap(
        (reference) => (isFields(reference) && configAt(posix.join(posix.dirname(config), textOf(reference, "path")))) || [],
      );
    return [config, ...referred].map((path) => aliasesIn(path));
  });

  /** `declared` paths are the repository's own even before the file exists. The others are only if it does. */
  const candidatesFor = (from: string, specifier: string): { declared: string[]; possible: string[] } => {
    const under = (folder: string, paths: string[]): string[] => paths.map((path) => posix.join(folder, path));
    if (/^\.\.?(?:\/|$)/.test(specifier)) return { declared: under(posix.dirname(from), [specifier]), possible: [] };
    const configs = aliasesFor(posix.dirname(from));
    const mapped = (keep: (key: string) => boolean): string[] =>
      configs.flatMap(({ baseUrl, paths }) =>
        paths
          ? under(
              baseUrl ?? paths.folder,
              lookUp(Object.fromEntries(Object.entries(paths.map).filter(([key]) => keep(key))), specifier),
            )
          : [],
      );
    const declared = mapped((key) => key !== "*");
    const own = specifier.startsWith("#") ? nearest(from, "package.json") : undefined;
    if (own) declared.push(...under(posix.dirname(own), lookUp(json(own).imports, specifier)));
    const [folder, subpath] = splitPackage(specifier);
    if (folder !== undefined && declared.length === 0) {
      const { exports, main } = json(posix.join(folder, "package.json"));
      const hasSubpaths = isFields(exports) && Object.keys(exports).some((key) => key.startsWith("."));
      const entries = lookUp(hasSubpaths ? exports : { ".": exports ?? main ?? null }, subpath);
      // What a package exports is often built, and rules are about its source.
      const sources = entries.map((entry) =>
        entry.replace(/^(?:\.\/)?(?:dist|build|lib|out)\//, "src/").replace(/\.d\.[cm]?ts$/, ""),
      );
      declared.push(...under(folder, [...sources, ...entries, `src/${subpath}`, subpath]));
    }
    return {
      declared,
      possible: [
        ...mapped((key) => key === "*"),
        ...configs.flatMap(({ baseUrl }) => (baseUrl ? under(baseUrl, [specifier]) : [])),
        ...(declared.length === 0 ? byConvention(posix.dirname(nearest(from, "package.json") ?? "."), specifier) : []),
      ],
    };
  };

  return (from, written) => {
    const specifier = written.replace(/\?.*/s, "");
    const bare = specifier.replace(/^node:/, "");
    if (isBuiltin(specifier) && specifier !== bare)
      return { names: isBuiltin(bare) ? [specifier, bare] : [specifier], paths: [] };
    const { declared, possible } = candidatesFor(from, specifier);
    const inside = (paths: string[]): string[] =>
      paths.map((path) => path.replace(/\/$/, "")).filter((path) => !path.startsWith("../"));
    const found = inside([...declared, ...possible])
      .flatMap(spellingsOf)
      .find(repository.isFile);
    const names = specifier.startsWith(".") ? [] : isBuiltin(specifier) ? [`node:${specifier}`, specifier] : [specifier];
    return { names, paths: found ? [found] : inside(declared).flatMap(spellingsOf) };
  };
}
