import type { CompilerOptions, Node, SourceFile, StringLiteralLike, TypeChecker } from "typescript6";
import { firstLines } from "../../text.ts";
import { isAmbient, isScript, isTest } from "../checkout.ts";
import { declarationsIn, moduleOf } from "./module.ts";
import { Needs } from "./needs.ts";
import { librarySource, type Project, RESOLUTION } from "./project.ts";
import { TypeReader } from "./reader.ts";
import { statedAt } from "./schemas.ts";
import { ts } from "./syntax.ts";
import { Values } from "./values.ts";

/** Code is read strictly whatever its own settings are, since otherwise the checker drops every `| null`. */
const READING: CompilerOptions = {
  ...RESOLUTION,
  strict: true,
  target: ts.ScriptTarget.ESNext,
  jsx: ts.JsxEmit.Preserve,
  experimentalDecorators: true,
};
const LANGUAGE = "lib.esnext.d.ts";
const BROWSER = "lib.dom.d.ts";

/** Files that add to a package's types, as Fastify's plugins and Express's middleware do. */
export const AUGMENTS = /\bdeclare\s+(?:module\s+["']|(?:global\s*\{\s*(?:export\s+)?)?namespace\s)/;

/** TypeScript's checker, over the files that some declarations need. */
export interface Program {
  project: Project;
  checker: TypeChecker;
  reader: TypeReader;
  values: Values;
  /** The packages that those files need, and that are not installed. */
  missing: string[];
  /** Ends a sentence about what cannot be read, if those packages may be why. */
  cause: string;
}

export function openProgram(project: Project, nodes: readonly Node[], readsBodies = false): Program {
  const needs = new Needs(project, readsBodies);
  needs.add(nodes);
  if (needs.usesPackages) {
    const augmenting = project.sources(project.pathsMatching(AUGMENTS).filter((path) => !isTest(path)));
    const isNeeded = (name: string): boolean => readsBodies || [...needs.imports].some(({ text }) => text === name);
    const blocks = augmenting.flatMap(({ statements, fileName }) =>
      statements
        .filter(ts.isModuleDeclaration)
        .filter(({ name }) => (ts.isStringLiteral(name) ? isNeeded(name.text) : name.text === "global" || isAmbient(fileName))),
    );
    needs.add(blocks);
  }
  const follows = (specifier: StringLiteralLike, from: SourceFile): boolean =>
    !needs.files.has(from) || isScript(from.fileName) || needs.imports.has(specifier) || !("moduleSpecifier" in specifier.parent);
  const rootNames = [...needs.files].map(({ fileName }) => fileName);
  const options = { ...READING, ...environment(project, needs) };
  const checker = ts.createProgram({ rootNames, options, host: project.host(follows) }).getTypeChecker();

  const missing = [...new Set([...needs.imports].flatMap((from) => missingFor(project, from) ?? []))].sort();
  const cause = missing.length > 0 ? `, with ${firstLines(missing, 3).join(", ")} not installed` : "";
  const values = new Values(checker);
  const reader = new TypeReader(checker, { cause, member: (node) => ({ stated: () => statedAt(values, node) }) });
  return { project, checker, reader, values, missing, cause };
}

/** What an import needs and does not find. Until it is generated, Prisma's client is a stub in which everything is `any`. */
function missingFor(project: Project, from: StringLiteralLike): string | undefined {
  const missing = project.missingPackage(from.text, from.getSourceFile().fileName);
  const client = from.text === "@prisma/client" ? project.imported(from) : undefined;
  const generated = client && moduleOf(client).stars.map((star) => project.imported(star));
  const isStub = generated?.some((source) => !source || source.text.includes("PrismaClient: any"));
  return missing ?? (isStub ? "the output of `prisma generate`" : undefined);
}

let languageNames: Set<string> | undefined;

function namesIn(library: string): string[] {
  const { statements, libReferenceDirectives } = librarySource(library);
  return [
    ...statements.flatMap(declarationsIn).map(({ name }) => name),
    ...libReferenceDirectives.flatMap(({ fileName }) => namesIn(`lib.${fileName}.d.ts`)),
  ];
}

/** The browser's and Node's declarations take longer to load than most code does, so they are loaded only for code that names them. */
function environment(project: Project, { files, globals, usesPackages }: Needs): CompilerOptions {
  languageNames ??= new Set([...namesIn(LANGUAGE), "undefined", "const", "this", "arguments", "globalThis"]);
  const others = [...globals].filter((name) => !languageNames?.has(name));
  if (others.length === 0 && !usesPackages) return { lib: [LANGUAGE], types: [] };

  const [first = project.fileOf("index.ts")] = [...files].map(({ fileName }) => fileName);
  const settings = project.settingsOf(first);
  const browser = others.length > 0 ? ts.sys.readFile(ts.getDefaultLibFilePath({}).replace(/[^\\/]+$/, BROWSER)) : "";
  const usesBrowser = others.some(
    (name) =>
      /^[A-Z]|^(?:fetch|document|window)$/.test(name) &&
      [
        `\ninterface ${name} `,
        `\ninterface ${name}<`,
        `\ntype ${name} `,
        `\ndeclare var ${name}:`,
        `\ndeclare function ${name}(`,
      ].some((start) => browser?.includes(start)),
  );
  return {
    lib: usesBrowser ? [LANGUAGE, BROWSER] : [LANGUAGE],
    types: [...new Set(["node", ...(settings?.types ?? [])])].filter((name) => !/jest|vitest|mocha|\*/.test(name)),
    ...(settings?.configFilePath && { configFilePath: settings.configFilePath }),
  };
}
