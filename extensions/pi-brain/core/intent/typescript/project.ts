import { posix } from "node:path";
import type {
  CompilerHost,
  CompilerOptions,
  Node,
  ParsedCommandLine,
  ResolvedModuleFull,
  SourceFile,
  StringLiteralLike,
} from "typescript6";
import { globMatcher, type PathMatcher } from "../../rules/globs.ts";
import { type Checkout, type Disk, isCode, isCompiled } from "../checkout.ts";
import type { Origin } from "../parts.ts";
import { parse } from "./compiler.ts";
import { packageOf } from "./module.ts";
import { ts } from "./syntax.ts";

const LIBRARY = posix.dirname(ts.getDefaultLibFilePath({}).replaceAll("\\", "/"));

/** The compiler's own declarations are the same for every project. */
const libraryFiles = new Map<string, SourceFile>();

export const libraryText = (name: string): string => ts.sys.readFile(posix.join(LIBRARY, name)) ?? "";

export function librarySource(name: string): SourceFile {
  const file = posix.join(LIBRARY, posix.basename(name));
  const source = libraryFiles.get(file) ?? parse(file, libraryText(posix.basename(name)));
  libraryFiles.set(file, source);
  return source;
}

export const isLibrary = ({ fileName }: SourceFile): boolean => fileName.startsWith(`${LIBRARY}/`);

/** Finds a module wherever any of TypeScript's settings would, so that one program can hold all of a monorepo. */
export const RESOLUTION: CompilerOptions = {
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  allowImportingTsExtensions: true,
  resolveJsonModule: true,
  allowJs: true,
  noEmit: true,
  skipLibCheck: true,
  libReplacement: false,
};

/** Parsed files, shared by a checkout and the patched versions of it. */
const parsedFiles = new WeakMap<Disk, Map<string, SourceFile>>();
const projects = new WeakMap<Checkout, Project>();

const DECLARED =
  /(?:\b(?:interface|type|class|enum|namespace|function|const|let|var|as)(?:\s|\*|\/\*.*?\*\/)+|\bexports\.|@typedef\s+(?:\{[^@]{0,5000}?\}\s+(?=[\w$]+\s*(?:\*|-|$)))?)(?=([\p{ID_Start}$_][\p{ID_Continue}$]*))/gmu;

/** A checkout as the compiler sees it: its files, its settings, and where its imports lead. */
export class Project {
  readonly checkout: Checkout;
  /** The paths of the code that people wrote. A compiler's output says what the code was, and not what it is. */
  readonly paths: readonly string[];
  readonly #known: Set<string>;
  readonly #parsed: Map<string, SourceFile>;
  readonly #settings = new Map<string, CompilerOptions | undefined>();
  /** What each tsconfig.json takes in from outside its folder. */
  readonly #outside = new Map<CompilerOptions | undefined, PathMatcher>();
  readonly #resolved = new Map<string, ResolvedModuleFull | undefined>();
  readonly #packageFiles = ts.createModuleResolutionCache("/", (name) => name).getPackageJsonInfoCache();
  readonly #caches = new Map<CompilerOptions | undefined, Resolver>();
  #names: Map<string, string[]> | undefined;
  #dependencies: Set<string> | undefined;
  #workspace: Map<string, string> | undefined;
  #manifestList: { path: string; manifest: Manifest }[] | undefined;

  static of(checkout: Checkout): Project {
    const project = projects.get(checkout) ?? new Project(checkout);
    projects.set(checkout, project);
    return project;
  }

  private constructor(checkout: Checkout) {
    this.checkout = checkout;
    this.paths = checkout.paths.filter((path) => isCode(path) && !isCompiled(path));
    this.#known = new Set(checkout.paths);
    this.#parsed = parsedFiles.get(checkout.disk) ?? new Map();
    parsedFiles.set(checkout.disk, this.#parsed);
  }

  fileOf(path: string): string {
    return posix.join(this.checkout.root, path);
  }

  /** A file's path in the checkout, unless it is a package's or the compiler's. */
  pathOf(file: string): string | undefined {
    const root = `${this.checkout.root.replace(/\/$/, "")}/`;
    const path = file.startsWith(root) ? file.slice(root.length) : undefined;
    return path && !/(?:^|\/)node_modules\//.test(path) ? path : undefined;
  }

  placeOf(node: Node): Origin | undefined {
    const source = node.getSourceFile();
    const path = this.pathOf(source.fileName);
    const { name = node }: Node & { name?: Node } = node;
    return path ? { path, line: source.getLineAndCharacterOfPosition(name.getStart()).line + 1 } : undefined;
  }

  /** A program adds imports of its own to a file, for helpers and JSX. So programs that differ in those each have a `variant`. */
  source(file: string, variant = ""): SourceFile | undefined {
    if (file.startsWith(`${LIBRARY}/`)) return librarySource(file);
    const key = this.pathOf(file) ? file + variant : file;
    const known = this.#parsed.get(key);
    if (known && !this.pathOf(file)) return known;
    const text = this.read(file);
    if (text === undefined) return undefined;
    const source = known?.text === text ? known : parse(file, text);
    this.#parsed.set(key, source);
    return source;
  }

  read(file: string): string | undefined {
    const path = this.pathOf(file);
    return path ? this.checkout.read(path) : this.checkout.disk.readFile(file);
  }

  sources(paths: readonly string[]): SourceFile[] {
    return paths.flatMap((path) => this.source(this.fileOf(path)) ?? []);
  }

  /** The files that may declare each name. One pass over their text spares parsing all the others. */
  get names(): ReadonlyMap<string, readonly string[]> {
    if (this.#names) return this.#names;
    this.#names = new Map();
    for (const path of this.paths) {
      for (const [, name = ""] of (this.checkout.read(path) ?? "").matchAll(DECLARED)) {
        const paths = this.#names.get(name);
        if (!paths) this.#names.set(name, [path]);
        else if (paths.at(-1) !== path) paths.push(path);
      }
    }
    return this.#names;
  }

  pathsMatching(pattern: RegExp): string[] {
    return this.paths.filter((path) => pattern.test(this.checkout.read(path) ?? ""));
  }

  /** The settings of the nearest tsconfig.json. Where that only lists others, as Nx and Vite have it, those of the first. */
  settingsOf(file: string): CompilerOptions | undefined {
    const folder = posix.dirname(file);
    if (this.#settings.has(folder)) return this.#settings.get(folder);
    const config = ["tsconfig.json", "jsconfig.json"].map((name) => posix.join(folder, name)).find((each) => this.#exists(each));
    const settings = config ? this.#readSettings(config) : folder === posix.dirname(folder) ? undefined : this.settingsOf(folder);
    this.#settings.set(folder, settings);
    return settings;
  }

  /** Whether the project that has these settings has a file, though nothing imports it. */
  takesIn(settings: CompilerOptions | undefined, file: string): boolean {
    return this.settingsOf(file) === settings || this.#outside.get(settings)?.(this.pathOf(file) ?? "") === true;
  }

  resolve(specifier: string, from: string): ResolvedModuleFull | undefined {
    const key = `${posix.dirname(from)}\0${specifier}`;
    if (!this.#resolved.has(key)) this.#resolved.set(key, this.#resolve(specifier, from));
    return this.#resolved.get(key);
  }

  /** Where an import leads, unless that is a package's JavaScript, which has no types. */
  typedFile(specifier: string, from: string): string | undefined {
    const found = this.resolve(specifier, from);
    return found && this.#isTyped(found) ? found.resolvedFileName : undefined;
  }

  /** The first file of a package that `types` or a `/// <reference types>` names. */
  typesPackage(name: string, from: string): string | undefined {
    const options = { ...RESOLUTION, typeRoots: (this.pathOf(from) && this.settingsOf(from)?.typeRoots) || [] };
    return ts.resolveTypeReferenceDirective(name, from, options, this.#files).resolvedTypeReferenceDirective?.resolvedFileName;
  }

  /** The file that an import leads to. */
  imported(specifier: StringLiteralLike): SourceFile | undefined {
    const file = this.resolve(specifier.text, specifier.getSourceFile().fileName)?.resolvedFileName;
    return file === undefined ? undefined : this.source(file);
  }

  /** The package that an import needs and that is not installed, if so. */
  missingPackage(specifier: string, from: string): string | undefined {
    const name = packageOf(specifier);
    if (!name || !this.dependencies().has(name) || this.resolve(specifier, from)) return undefined;
    const isInstalled = ts.findConfigFile(posix.dirname(from), (file) => this.#exists(file), `node_modules/${name}/package.json`);
    return isInstalled ? undefined : name;
  }

  /** The packages that the checkout's manifests ask for. */
  dependencies(): Set<string> {
    this.#dependencies ??= new Set(
      this.#manifests().flatMap(({ manifest }) => Object.keys({ ...manifest.dependencies, ...manifest.devDependencies })),
    );
    return this.#dependencies;
  }

  /** Without `followsImports`, a program starts with its root files alone. */
  host(followsImports: boolean, variant?: string): CompilerHost {
    return {
      ...this.#files,
      getSourceFile: (file) => this.source(file, variant),
      getDefaultLibFileName: (options) => posix.join(LIBRARY, ts.getDefaultLibFileName(options)),
      getDefaultLibLocation: () => LIBRARY,
      getCurrentDirectory: () => this.checkout.root,
      getCanonicalFileName: (file) => file,
      useCaseSensitiveFileNames: () => true,
      getNewLine: () => "\n",
      writeFile() {},
      resolveModuleNameLiterals: (specifiers, from) =>
        specifiers.map((specifier) => ({
          resolvedModule: followsImports ? this.resolve(specifier.text, from) : undefined,
        })),
    };
  }

  get #files(): Disk {
    return { ...this.checkout.disk, fileExists: (file) => this.#exists(file), readFile: (file) => this.read(file) };
  }

  #isTyped({ resolvedFileName, extension }: ResolvedModuleFull): boolean {
    return this.pathOf(resolvedFileName) !== undefined || /tsx?$|json$/.test(extension);
  }

  #exists(file: string): boolean {
    return this.#known.has(this.pathOf(file) ?? "") || this.checkout.disk.fileExists(file);
  }

  #readSettings(config: string): CompilerOptions | undefined {
    const host = { ...this.#files, useCaseSensitiveFileNames: true, getCurrentDirectory: () => this.checkout.root };
    const read = (file: string): ParsedCommandLine | undefined =>
      ts.getParsedCommandLineOfConfigFile(
        file,
        {},
        {
          ...host,
          // No folder is walked: each pattern of `include` stands for the files that it would find.
          readDirectory: (folder, _extensions, _excludes, includes) =>
            includes.map((each) =>
              posix.join(posix.isAbsolute(each) ? "" : folder, /\.\w+$/.test(each) ? each : `${each}/**/*.ts`),
            ),
          onUnRecoverableConfigFileDiagnostic() {},
        },
      );
    const parsed = read(config);
    const [first] = parsed?.raw?.files?.length === 0 ? (parsed?.projectReferences ?? []) : [];
    const { options, fileNames = [] } = ((first?.path.endsWith(".json") && read(first.path)) || parsed) ?? {};
    const outside = fileNames.filter((file) => !file.startsWith(`${posix.dirname(config)}/`));
    if (options) this.#outside.set(options, globMatcher(outside.flatMap((file) => this.pathOf(file) ?? [])));
    return options;
  }

  #resolve(specifier: string, from: string): ResolvedModuleFull | undefined {
    const isOwn = this.pathOf(from) !== undefined;
    const settings = isOwn ? this.settingsOf(from) : undefined;
    const resolver = this.#caches.get(settings) ?? this.#resolver(settings);
    this.#caches.set(settings, resolver);
    const found = resolver(specifier, from);
    // A package of this monorepo is read from its source, since its built output may be old or absent.
    const name = isOwn ? packageOf(specifier) : undefined;
    this.#workspace ??= new Map(
      this.#manifests().map(({ path, manifest }) => [manifest.name ?? "", this.fileOf(posix.dirname(path))]),
    );
    const folder = name && this.#workspace.get(name);
    const path = found && this.pathOf(found.resolvedFileName);
    if (!folder || (path && !isCompiled(path))) return found;
    const subpath = specifier.slice(name.length);
    return resolver(`${folder}/src${subpath}`, from) ?? found ?? resolver(folder + subpath, from);
  }

  #resolver(settings: CompilerOptions | undefined): Resolver {
    const files = this.#files;
    // Older projects import paths that a package's `exports` do not list.
    const ways = [ts.ModuleResolutionKind.Bundler, ts.ModuleResolutionKind.Node10].map((moduleResolution) => {
      const options = { ...settings, ...RESOLUTION, moduleResolution };
      return { options, cache: ts.createModuleResolutionCache(this.checkout.root, (name) => name, options, this.#packageFiles) };
    });
    return (specifier, from) => {
      let untyped: ResolvedModuleFull | undefined;
      for (const { options, cache } of ways) {
        const found = ts.resolveModuleName(specifier, from, options, files, cache).resolvedModule;
        if (found && this.#isTyped(found)) return found;
        untyped ??= found;
      }
      return untyped;
    };
  }

  #manifests(): { path: string; manifest: Manifest }[] {
    this.#manifestList ??= this.checkout.paths
      .filter((path) => posix.basename(path) === "package.json")
      .map((path) => ({ path, manifest: ts.parseConfigFileTextToJson(path, this.checkout.read(path) ?? "").config ?? {} }));
    return this.#manifestList;
  }
}

type Resolver = (specifier: string, from: string) => ResolvedModuleFull | undefined;

interface Manifest {
  name?: string;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
}
