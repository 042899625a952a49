import type { CompilerOptions, Diagnostic } from "typescript6";
import { type Checkout, isAmbient, isCode, isTest, isTypeScript, withFiles } from "../checkout.ts";
import type { Origin } from "../parts.ts";
import { isGlobal } from "./globals.ts";
import { Project, RESOLUTION } from "./project.ts";
import { ts } from "./syntax.ts";

export interface TypeFault extends Origin {
  message: string;
  /** The same for one error before and after a patch, wherever its line has moved. */
  identity: string;
}

/** A test runner that is not installed: its module, or its global functions. */
const UNKNOWN_RUNNER = /^Cannot find (?:name '(?:describe|it|test)'|module '(?:vitest|@jest\/globals|node:test)')/;

/** Files with typed code in them that only their framework's own tool can check. */
const COMPONENT = /\.(?:vue|svelte|astro)$/;

/** Says whether changes to a checkout add a type error, under the checkout's own settings. */
export class TypeCheck {
  readonly #project: Project;
  readonly #before = new Map<string, TypeFault[]>();
  #importers: Map<string, string[]> | undefined;
  readonly #missing = new Map<string, string>();

  constructor(checkout: Checkout) {
    this.#project = Project.of(checkout);
  }

  /** Why these files cannot be written safely, if they cannot. */
  objection(files: ReadonlyMap<string, string>): string | undefined {
    const changed = [...files.keys()].filter(isCode);
    if (changed.length === 0) return undefined;
    const reached = this.#affectedBy(changed);
    const component = reached.find((path) => COMPONENT.test(path));
    if (component) return `the patch cannot be type-checked, since ${component} uses this code, and is not TypeScript`;
    const affected = reached.filter((path) => files.has(path) || this.#isChecked(path));
    const blind = affected.find((path) => this.#missing.has(path) && !isTest(path));
    if (blind)
      return `the patch cannot be type-checked, since ${blind} needs ${this.#missing.get(blind)}, which is not installed`;

    const unseen = affected.filter((path) => !this.#before.has(path));
    const earlier = Map.groupBy(typeErrors(this.#project.checkout, unseen), ({ path }) => path);
    for (const path of unseen) this.#before.set(path, earlier.get(path) ?? []);
    const known = Map.groupBy(
      affected.flatMap((path) => this.#before.get(path) ?? []),
      ({ identity }) => identity,
    );
    const added = typeErrors(withFiles(this.#project.checkout, files), affected).find(
      ({ identity, path, message }) => !known.get(identity)?.pop() && !(isTest(path) && UNKNOWN_RUNNER.test(message)),
    );
    return added && `the patch would add a type error at ${added.path}:${added.line}: ${added.message.replace(/\.$/, "")}`;
  }

  #isChecked(path: string): boolean {
    const project = this.#project;
    return Boolean(
      isTypeScript(path) ||
        project.settingsOf(project.fileOf(path))?.checkJs ||
        project.checkout.read(path)?.includes("@ts-check"),
    );
  }

  /** The files, and all that import them however indirectly. A global declaration can reach any file. */
  #affectedBy(changed: readonly string[]): string[] {
    const project = this.#project;
    const importers = this.#importersByPath();
    const affected = new Set(changed);
    for (const path of affected) {
      const users = isGlobal(project, project.fileOf(path)) ? project.paths : importers.get(path);
      for (const other of users ?? []) affected.add(other);
    }
    return [...affected];
  }

  #importersByPath(): Map<string, string[]> {
    if (this.#importers) return this.#importers;
    const project = this.#project;
    const edges = [...project.paths, ...project.checkout.paths.filter((path) => COMPONENT.test(path))].flatMap((path) =>
      ts.preProcessFile(project.checkout.read(path) ?? "", true, true).importedFiles.map(({ fileName: specifier }) => {
        const missing = project.missingPackage(specifier, project.fileOf(path));
        if (missing) this.#missing.set(path, missing);
        return { path, target: project.pathOf(project.resolve(specifier, project.fileOf(path))?.resolvedFileName ?? "") ?? "" };
      }),
    );
    this.#importers = new Map(
      [...Map.groupBy(edges, ({ target }) => target)].map(([target, found]) => [target, found.map(({ path }) => path)]),
    );
    return this.#importers;
  }
}

/** The errors in some files, each under the settings of its own tsconfig.json. */
function typeErrors(checkout: Checkout, paths: readonly string[]): TypeFault[] {
  const project = Project.of(checkout);
  const shared = project.paths.filter((path) => isAmbient(path) || isGlobal(project, project.fileOf(path)));
  return [...Map.groupBy(paths, (path) => project.settingsOf(project.fileOf(path)))].flatMap(([settings, own]) => {
    const ambient = shared.filter((path) => project.takesIn(settings, project.fileOf(path)));
    const rootNames = [...own, ...ambient].map((path) => project.fileOf(path));
    const variant = JSON.stringify([settings?.importHelpers, settings?.jsx, settings?.jsxImportSource]);
    const program = ts.createProgram({
      rootNames,
      options: optionsOf(project, settings),
      host: project.host(true, variant),
    });
    return own.flatMap((path) => {
      const source = program.getSourceFile(project.fileOf(path));
      if (!source) return [];
      const fault = ({ start = 0, length = 0, code, messageText }: Diagnostic): TypeFault => ({
        path,
        line: source.getLineAndCharacterOfPosition(start).line + 1,
        message: typeof messageText === "string" ? messageText : messageText.messageText,
        identity: JSON.stringify([path, code, source.text.slice(start, start + length)]),
      });
      return [...program.getSyntacticDiagnostics(source), ...program.getSemanticDiagnostics(source)].map(fault);
    });
  });
}

/** TypeScript 6 changed two defaults: it is strict, and takes in no `@types` unasked. A repository keeps those of its own version. */
function optionsOf(project: Project, settings: CompilerOptions | undefined): CompilerOptions {
  const version = project.checkout.read("package.json")?.match(/"typescript"\s*:\s*"\D*(\d+)/)?.[1];
  const defaults = settings
    ? { strict: Number(version ?? 6) >= 6, types: ["*"] }
    : { strict: true, target: ts.ScriptTarget.ESNext, types: [], experimentalDecorators: true };
  // The checker skips declaration files under `skipLibCheck`, and it is asked only about the repository's own.
  return {
    ...defaults,
    ...settings,
    ...RESOLUTION,
    skipLibCheck: false,
    noCheck: false,
    composite: false,
    incremental: false,
    ignoreDeprecations: "6.0",
  };
}
