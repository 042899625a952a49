import type { CompilerOptions, Node, ResolvedModuleFull, SourceFile, TypeChecker } from "typescript6";
import { BrainError } from "../../errors.ts";
import { firstLines } from "../../text.ts";
import { globalsFor, LANGUAGE } from "./globals.ts";
import { moduleOf } from "./module.ts";
import { type Project, RESOLUTION } from "./project.ts";
import { TypeReader } from "./reader.ts";
import { asStated } from "./stated.ts";
import { ts } from "./syntax.ts";
import { Values } from "./values.ts";

/** Code is read strictly whatever its own settings are, since otherwise the checker drops every `| null`. */
const READING: CompilerOptions = {
  ...RESOLUTION,
  strict: true,
  target: ts.ScriptTarget.ESNext,
  jsx: ts.JsxEmit.Preserve,
  experimentalDecorators: true,
  lib: [LANGUAGE],
  types: [],
};

const ALONE: CompilerOptions = { ...READING, noLib: true, noResolve: true };

/** The compiler exports its binder, and leaves it out of its types. */
const { bindSourceFile } = ts as typeof ts & { bindSourceFile(source: SourceFile, options: CompilerOptions): void };

const latest = new WeakMap<Project, Program>();

/**
 * TypeScript's checker, which reads a file only when a type that it is asked for depends on it.
 * Most of a file's imports serve only what its functions do, and following them all would load most of the repository.
 */
export class Program {
  readonly project: Project;
  readonly checker: TypeChecker;
  readonly reader: TypeReader;
  readonly values: Values;
  readonly #globals: ReadonlySet<string>;
  readonly #missing = new Set<string>();

  /** A program that can be asked about these nodes. Targets share one where they can, and with it all that it has worked out. */
  static for(project: Project, nodes: readonly Node[]): Program {
    const sources = [...new Set(nodes.map((node) => node.getSourceFile()))];
    const globals = globalsFor(
      project,
      sources.map(({ fileName }) => fileName),
    );
    const known = latest.get(project);
    const program = known && [...globals].every((file) => known.#globals.has(file)) ? known : new Program(project, globals);
    latest.set(project, program);
    for (const source of sources) bound(project, source);
    return program;
  }

  private constructor(project: Project, globals: ReadonlySet<string>) {
    this.project = project;
    this.#globals = globals;
    const program = ts.createProgram({ rootNames: [...globals], options: READING, host: project.host(false) });
    if (!("getResolvedModule" in program && "bindSourceFile" in ts))
      throw new BrainError(
        `pi-brain cannot read code with TypeScript ${ts.version}. Install pi-brain again, with its own version.`,
      );
    // These are the two questions by which the checker follows an import.
    this.checker = Object.assign(program, {
      getResolvedModule: (from: SourceFile, specifier: string) => ({ resolvedModule: this.#follow(specifier, from.fileName) }),
      getSourceFile: (file: string) => bound(project, project.source(file)),
    }).getTypeChecker();
    this.values = new Values(this.checker);
    this.reader = new TypeReader(this.checker, {
      cause: () => this.cause,
      member: (node, member) => asStated(this.values, member, node),
    });
  }

  /** The packages that the checker has needed so far, and that are not installed. */
  get missing(): string[] {
    return [...this.#missing].sort();
  }

  /** Ends a sentence about what cannot be read, if those packages may be why. */
  get cause(): string {
    return this.#missing.size > 0 ? `, with ${firstLines(this.missing, 3).join(", ")} not installed` : "";
  }

  /** Further files, ready to be asked about. */
  sources(paths: readonly string[]): SourceFile[] {
    return this.project.sources(paths).flatMap((source) => bound(this.project, source) ?? []);
  }

  #follow(specifier: string, from: string): ResolvedModuleFull | undefined {
    const { project } = this;
    const missing = project.pathOf(from) && missingFor(project, specifier, from);
    if (missing) this.#missing.add(missing);
    return project.typedFile(specifier, from) ? project.resolve(specifier, from) : undefined;
  }
}

const ready = new WeakSet<SourceFile>();

/** A file as the checker expects it. A program of that file alone lists its imports, and the binder its names. */
function bound(project: Project, source: SourceFile | undefined): SourceFile | undefined {
  if (!source || ready.has(source)) return source;
  ready.add(source);
  ts.createProgram({
    rootNames: [source.fileName],
    options: ALONE,
    host: { ...project.host(false), getSourceFile: () => source },
  });
  bindSourceFile(source, READING);
  return source;
}

/** What an import needs and does not find. Until it is generated, Prisma's client is a stub in which everything is `any`. */
function missingFor(project: Project, specifier: string, from: string): string | undefined {
  const file = specifier === "@prisma/client" ? project.typedFile(specifier, from) : undefined;
  const client = file === undefined ? undefined : bound(project, project.source(file));
  const generated = client && moduleOf(client).stars.map((star) => project.imported(star));
  const isStub = generated?.some((source) => !source || source.text.includes("PrismaClient: any"));
  return project.missingPackage(specifier, from) ?? (isStub ? "the output of `prisma generate`" : undefined);
}
