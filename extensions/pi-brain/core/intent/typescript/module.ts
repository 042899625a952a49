import type * as Oxc from "oxc-parser";
import { childrenOf, dottedName, isPublic, literalValue, parse, type Source } from "./syntax.ts";

/** The names of a file, or of a namespace in it. */
export interface Space {
  source: Source;
  parent: Space | undefined;
  statements: readonly Oxc.Node[];
  declarations: Map<string, Declaration[]>;
  /** By local name. */
  imports: Map<string, Reference>;
  /** By exported name. */
  exports: Map<string, Reference>;
  /** The modules of `export * from`. */
  stars: string[];
  /** Why the file could not be parsed, if it could not. */
  fault?: string | undefined;
}

/** A name in another module, or without `from` in this one. `*` is a whole module. */
export interface Reference {
  name: string;
  from?: string | undefined;
}

export interface Declaration {
  name: string;
  node:
    | Oxc.TSInterfaceDeclaration
    | Oxc.TSTypeAliasDeclaration
    | Oxc.TSEnumDeclaration
    | Oxc.Class
    | Oxc.Function
    | Oxc.VariableDeclarator
    | Oxc.TSModuleDeclaration;
  /** The statement that holds it, from its `export` on. */
  statement: Oxc.Node;
  space: Space;
  /** What a namespace holds. */
  inner?: Space;
}

export const declaresType = ({ node }: Declaration): boolean =>
  /^(?:TS(?:Interface|TypeAlias|Enum)|Class)Declaration$/.test(node.type);
export const declaresValue = ({ node }: Declaration): boolean => /Function|VariableDeclarator/.test(node.type);

export function readModule(source: Source): Space {
  const { program, errors } = parse(source);
  for (const statement of program.body) dropCode(statement);
  const fault = errors[0] && `${source.path} does not parse (${errors[0].message})`;
  return Object.assign(spaceOf(source, program.body, undefined), { fault });
}

const HOLDS_CODE = /^(?:Export(?:Named|Default)Declaration|Variable|Class|(?:Method|Property)Definition)/;

/** Bodies, hidden members and computed values are most of a tree, and say nothing of written types. Without them, hundreds of modules fit in memory. */
function dropCode(node: Oxc.Node): void {
  if (node.type === "ArrowFunctionExpression" || node.type === "FunctionDeclaration" || node.type === "FunctionExpression")
    Object.assign(node, { body: null });
  if (node.type === "ClassBody")
    node.body = node.body.filter((member) => isPublic(member) || ("kind" in member && member.kind === "constructor"));
  if (node.type === "VariableDeclarator" && /^(?:Object|Array|Call|New|TaggedTemplate)Expression$/.test(node.init?.type ?? ""))
    node.init = null;
  if (HOLDS_CODE.test(node.type)) for (const child of childrenOf(node)) dropCode(child);
}

const nameOf = (node: Oxc.Node): string => dottedName(node)[0] ?? String(literalValue(node));

function spaceOf(source: Source, statements: readonly Oxc.Node[], parent: Space | undefined): Space {
  const space: Space = { source, parent, statements, declarations: new Map(), imports: new Map(), exports: new Map(), stars: [] };
  for (const statement of statements) {
    switch (statement.type) {
      case "ImportDeclaration":
        for (const specifier of statement.specifiers) {
          const name =
            specifier.type === "ImportSpecifier"
              ? nameOf(specifier.imported)
              : specifier.type === "ImportDefaultSpecifier"
                ? "default"
                : "*";
          space.imports.set(specifier.local.name, { name, from: statement.source.value });
        }
        break;
      case "ExportAllDeclaration":
        if (statement.exported) space.exports.set(nameOf(statement.exported), { name: "*", from: statement.source.value });
        else space.stars.push(statement.source.value);
        break;
      case "ExportNamedDeclaration":
        for (const name of declare(space, statement.declaration, statement)) space.exports.set(name, { name });
        for (const { local, exported } of statement.specifiers)
          space.exports.set(nameOf(exported), { name: nameOf(local), from: statement.source?.value });
        break;
      case "ExportDefaultDeclaration":
        for (const name of [
          ...declare(space, statement.declaration, statement),
          ...dottedName(statement.declaration).slice(0, 1),
        ])
          space.exports.set("default", { name });
        break;
      default:
        declare(space, statement, statement);
    }
  }
  return space;
}

/** Adds what a node declares, and gives the names. */
function declare(space: Space, node: Oxc.Node | null, statement: Oxc.Node): string[] {
  switch (node?.type) {
    case "VariableDeclaration":
      return node.declarations.flatMap((declarator) => declare(space, declarator, statement));
    case "TSInterfaceDeclaration":
    case "TSTypeAliasDeclaration":
    case "TSEnumDeclaration":
    case "ClassDeclaration":
    case "FunctionDeclaration":
    case "TSDeclareFunction":
    case "VariableDeclarator":
    case "TSModuleDeclaration": {
      const name = node.id && dottedName(node.id).join(".");
      if (name === null) return [];
      // oxc gives `declare global` the same node type as a namespace.
      const declaration = { name, node, statement, space } as Declaration;
      if (node.type === "TSModuleDeclaration") declaration.inner = spaceOf(space.source, node.body?.body ?? [], space);
      space.declarations.set(name, [...(space.declarations.get(name) ?? []), declaration]);
      return [name];
    }
    default:
      return [];
  }
}

/** A space, then each namespace within it. */
export function spacesIn(space: Space): Space[] {
  return [space, ...[...space.declarations.values()].flat().flatMap(({ inner }) => (inner ? spacesIn(inner) : []))];
}

export function isExported({ name, space }: Declaration): boolean {
  return [...space.exports.values()].some((reference) => reference.name === name && reference.from === undefined);
}
