import { posix } from "node:path";
import { type Disk, isAmbient, isTest, isTypeScript } from "../checkout.ts";
import { declarationsIn } from "./module.ts";
import { librarySource, libraryText, type Project } from "./project.ts";

export const LANGUAGE = "lib.esnext.d.ts";
const BROWSER = "lib.dom.d.ts";

/** A `declare global`, or an addition to a package's types, as Fastify's plugins and Express's middleware make. */
const AUGMENTS = /^\s*(?:export\s+)?declare\s+(?:global\b|module\s+["'])/m;
const IMPORT = /\b(?:from|import|require)\s*\(?\s*["']([^"'\n]+)["']/g;
const REFERENCE = /^\/\/\/\s*<reference\s+(path|types)=["']([^"']+)/gm;
const RUNNER = /jest|vitest|mocha|chai|jasmine/;
const MAY_NEED_NODE = /\b(?:from|import|require)\s*\(?\s*["'][^.]|\b(?:process|Buffer|NodeJS|set(?:Timeout|Interval))\b/;
/** A name where a type stands, or a global that is called or read. */
const NAME = /(?:[:<|&]|\b(?:new|extends|as))\s*([A-Z]\w+)|(?<![.\w])(fetch|document|window|Response|URL)[.(]/g;

/** Whether a file's declarations can reach code that does not import it. */
export const isGlobal = (text: string): boolean => AUGMENTS.test(text) || !/^\s*(?:import|export)\b/m.test(text);

interface Links {
  imported: string[];
  referenced: string[];
  augments: boolean;
}

/** A package's files are the same for a checkout and the patched versions of it. */
const packageLinks = new WeakMap<Disk, Map<string, Links>>();

function linksOf(project: Project, file: string): Links {
  const cache = packageLinks.get(project.checkout.disk) ?? new Map<string, Links>();
  packageLinks.set(project.checkout.disk, cache);
  const known = cache.get(file);
  if (known) return known;
  const text = project.read(file) ?? "";
  const links = {
    imported: [...text.matchAll(IMPORT)].flatMap(([, specifier = ""]) => project.typedFile(specifier, file) ?? []),
    referenced: [...text.slice(0, 20_000).matchAll(REFERENCE)].flatMap(([, kind, name = ""]) =>
      kind === "path" ? posix.join(posix.dirname(file), name) : (project.typesPackage(name, file) ?? []),
    ),
    augments: AUGMENTS.test(text),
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
  const reach = (first: readonly string[]): void => {
    const pending = new Set(first);
    for (const file of pending) {
      if (reached.has(file)) continue;
      reached.add(file);
      const { imported, referenced, augments } = linksOf(project, file);
      for (const each of augments ? [file, ...referenced] : referenced) files.add(each);
      for (const each of [...imported, ...referenced]) pending.add(each);
    }
  };
  const own = (): string[] => [...reached].filter((file) => project.pathOf(file));
  reach(starts);

  // In a monorepo, each project has global declarations of its own.
  const settings = new Map(own().map((file) => [project.settingsOf(file), file]));
  const declaring = project.paths
    .filter((path) => isTypeScript(path) && (!isTest(path) || isAmbient(path)) && isGlobal(project.checkout.read(path) ?? ""))
    .map((path) => project.fileOf(path))
    .filter((file) => settings.has(project.settingsOf(file)));
  for (const file of declaring) files.add(file);
  reach(declaring);

  // Node's and the browser's declarations take longer to load than most code does.
  const names = platformNames(project, own());
  const usesNode = names.length > 0 || own().some((file) => MAY_NEED_NODE.test(project.read(file) ?? ""));
  const types = [...settings].flatMap(([options, file]) =>
    ["node", ...(options?.types ?? [])]
      .filter((name) => name !== "*" && !RUNNER.test(name))
      .flatMap((name) => project.typesPackage(name, file) ?? []),
  );
  if (usesNode) for (const file of types) files.add(file);
  // Nothing need import `@types/multer` for `Express.Multer.File` to be there.
  const unasked = usesNode
    ? [...project.dependencies()].filter((name) => /^@types\/(?!node$)/.test(name) && !RUNNER.test(name))
    : [];
  const entries = unasked.flatMap((name) => project.typesPackage(name.slice("@types/".length), starts[0] ?? "") ?? []);
  reach(entries.filter((file) => AUGMENTS.test(project.read(file) ?? "")));
  return names.length > 0 ? files.add(librarySource(BROWSER).fileName) : files;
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

/** The browser's names that some files seem to use, and that they neither import nor declare. */
function platformNames(project: Project, files: readonly string[]): string[] {
  const isBrowsers = (name: string): boolean => {
    languageNames ??= new Set(namesIn(LANGUAGE));
    if (languageNames.has(name)) return false;
    const declared = /^(?:interface|type|declare (?:var|function)) (\w+)/gm;
    browserNames ??= new Set(Array.from(libraryText(BROWSER).matchAll(declared), ([, each = ""]) => each));
    return browserNames.has(name);
  };
  return files.flatMap((file) => {
    const text = project.read(file) ?? "";
    const isBound = (name: string): boolean =>
      new RegExp(`\\b(?:import\\s[^;"']*|(?:interface|type|class|enum|const|function)\\s+)\\b${name}\\b`).test(text);
    const used = new Set(Array.from(text.matchAll(NAME), ([, type, value = ""]) => type ?? value));
    return [...used].filter((name) => isBrowsers(name) && !isBound(name));
  });
}
