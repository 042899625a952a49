import { posix } from "node:path";
import { type Disk, isAmbient, isTest, isTypeScript } from "../checkout.ts";
import { declarationsIn, packageOf } from "./module.ts";
import { librarySource, libraryText, type Project } from "./project.ts";
import { ts } from "./syntax.ts";

export const LANGUAGE = "lib.esnext.d.ts";
const BROWSER = "lib.dom.d.ts";

/** A `declare global`, or an addition to a package's types, as Fastify's plugins and Express's middleware make. */
const AUGMENTS = /(?:^|[;}]|\*\/)[ \t]*(?:export\s+)?declare\s+(?:global\b|module\s+["'])/m;
const IMPORT = /\b(?:from|import|require)\s*\(?\s*["']([^"'\n]+)["']/g;
const REFERENCE = /^\/\/\/\s*<reference\s+(path|types)=["']([^"']+)/gm;
const NAMESPACE = /^(?:export as|declare) namespace (\w+)/m;
const RUNNER = /jest|vitest|mocha|chai|jasmine/;
const MAY_NEED_NODE = /\b(?:from|import|require)\s*\(?\s*["'][^.]|\b(?:process|Buffer|NodeJS|set(?:Timeout|Interval))\b/;
/** A name where a type stands, or a global that is called or read. */
const NAME = /(?:[:<|&]|\b(?:new|extends|as))\s*([A-Z]\w+)|(?<![.\w])(fetch|document|window|Response|URL)[.(]/g;

/** Whether a file's declarations can reach code that does not import it. */
export function isGlobal(project: Project, file: string): boolean {
  const text = isTypeScript(file) ? project.read(file) : undefined;
  if (text === undefined) return false;
  if (AUGMENTS.test(text) || !/^(?:import|export)\b/m.test(text)) return true;
  // The `export` may be one of a namespace, which makes no module of the file.
  const source = isAmbient(file) && project.pathOf(file) ? project.source(file) : undefined;
  return source !== undefined && !ts.isExternalModule(source);
}

interface Links {
  specifiers: string[];
  imported: string[];
  referenced: string[];
  isGlobal: boolean;
}

/** A package's files are the same for a checkout and the patched versions of it. */
const packageLinks = new WeakMap<Disk, Map<string, Links>>();

function linksOf(project: Project, file: string): Links {
  const cache = packageLinks.get(project.checkout.disk) ?? new Map<string, Links>();
  packageLinks.set(project.checkout.disk, cache);
  const known = cache.get(file);
  if (known) return known;
  const text = project.read(file) ?? "";
  const specifiers = Array.from(text.matchAll(IMPORT), ([, specifier = ""]) => specifier);
  const links = {
    specifiers,
    imported: specifiers.flatMap((specifier) => project.typedFile(specifier, file) ?? []),
    referenced: [...text.slice(0, 20_000).matchAll(REFERENCE)].flatMap(([, kind, name = ""]) =>
      kind === "path" ? posix.join(posix.dirname(file), name) : (project.typesPackage(name, file) ?? []),
    ),
    isGlobal: isGlobal(project, file),
  };
  if (!project.pathOf(file)) cache.set(file, links);
  return links;
}

/**
 * The files that the checker must have from its start, since no import leads it to what they declare.
 * All that `starts` import is searched for them as text, which is far quicker than parsing it.
 */
export function globalsFor(project: Project, starts: readonly string[]): Set<string> {
  const files = new Set([librarySource(LANGUAGE).fileName]);
  const reached = new Set<string>();
  /** The packages that the repository's own files among those import. */
  const packages = new Set<string | undefined>();
  const reach = (first: readonly string[]): void => {
    const pending = new Set(first);
    for (const file of pending) {
      if (reached.has(file)) continue;
      reached.add(file);
      const links = linksOf(project, file);
      for (const each of links.isGlobal ? [file, ...links.referenced] : links.referenced) files.add(each);
      for (const each of [...links.imported, ...links.referenced]) pending.add(each);
      for (const each of project.pathOf(file) ? links.specifiers : []) packages.add(packageOf(each));
    }
  };
  const own = (): string[] => [...reached].filter((file) => project.pathOf(file));
  reach(starts);

  // In a monorepo, each project has global declarations of its own.
  const settings = new Map(own().map((file) => [project.settingsOf(file), file]));
  const declaring = project.paths
    .filter((path) => !isTest(path) || isAmbient(path))
    .map((path) => project.fileOf(path))
    .filter((file) => isGlobal(project, file) && [...settings.keys()].some((each) => project.takesIn(each, file)));
  reach(declaring);

  // A plugin such as `@fastify/jwt` adds to its host's types, whichever file imports it.
  const plugins = [...project.dependencies()].filter(
    (name) => !name.startsWith("@types/") && name.split(/[@/-]/).some((word) => packages.has(word)),
  );
  reach([...settings.values()].flatMap((file) => plugins.flatMap((name) => project.typedFile(name, file) ?? [])));

  // Node's and the browser's declarations take longer to load than most code does.
  const names = platformNames(project, own());
  const usesNode = names.length > 0 || own().some((file) => MAY_NEED_NODE.test(project.read(file) ?? ""));
  const types = [...settings].flatMap(([options, file]) =>
    ["node", ...(options?.types ?? [])]
      .filter((name) => name !== "*" && !RUNNER.test(name))
      .flatMap((name) => project.typesPackage(name, file) ?? []),
  );
  if (usesNode) for (const file of types) files.add(file);
  // Nothing need import `@types/multer` for `Express.Multer.File` to be there, nor `@types/geojson` for `GeoJSON.Point`.
  const isUsed = (namespace: string): boolean => {
    const use = new RegExp(`[:<|&=,] ?${namespace}\\.[\\w.]*[A-Z]|extends ${namespace}\\.`);
    return own().some((file) => use.test(project.read(file) ?? "") && !binds(project.read(file) ?? "", namespace));
  };
  const unasked = [...project.dependencies()]
    .filter((name) => /^@types\/(?!node$)/.test(name) && !RUNNER.test(name))
    .flatMap((name) => project.typesPackage(name.slice("@types/".length), starts[0] ?? "") ?? [])
    .filter((file) => {
      const text = project.read(file) ?? "";
      const [, namespace] = NAMESPACE.exec(text) ?? [];
      return (usesNode && AUGMENTS.test(text)) || (namespace !== undefined && isUsed(namespace));
    });
  for (const file of unasked) files.add(file);
  reach(unasked);

  // A server's own global `Comment` would merge with the browser's, which its settings keep out.
  const isKeptOut = (file: string): boolean =>
    project.settingsOf(file)?.lib?.includes(BROWSER) === false &&
    (project.source(file)?.statements ?? []).flatMap(declarationsIn).some(({ name }) => isBrowsers(name));
  return names.length > 0 && !declaring.some(isKeptOut) ? files.add(librarySource(BROWSER).fileName) : files;
}

let languageNames: Set<string> | undefined;
let browserNames: Set<string> | undefined;

function namesIn(library: string): string[] {
  const { statements, libReferenceDirectives } = librarySource(library);
  return [
    ...statements.flatMap(declarationsIn).map(({ name }) => name),
    ...libReferenceDirectives.flatMap(({ fileName }) => namesIn(`lib.${fileName}.d.ts`)),
  ];
}

function isBrowsers(name: string): boolean {
  languageNames ??= new Set(namesIn(LANGUAGE));
  if (languageNames.has(name)) return false;
  const declared = /^(?:interface|type|declare (?:var|function)) (\w+)/gm;
  browserNames ??= new Set(Array.from(libraryText(BROWSER).matchAll(declared), ([, each = ""]) => each));
  return browserNames.has(name);
}

/** Whether a file seems to import or declare a name. */
const binds = (text: string, name: string): boolean =>
  new RegExp(`\\b(?:import\\s[^;"']*|(?:interface|type|class|enum|const|function)\\s+)\\b${name}\\b`).test(text);

/** The browser's names that some files seem to use, and that they neither import nor declare. */
function platformNames(project: Project, files: readonly string[]): string[] {
  return files.flatMap((file) => {
    const text = project.read(file) ?? "";
    const used = new Set(Array.from(text.matchAll(NAME), ([, type, value = ""]) => type ?? value));
    return [...used].filter((name) => isBrowsers(name) && !binds(text, name));
  });
}
