import type { ClassLikeDeclaration, Node, SourceFile } from "typescript6";
import type { PathMatcher } from "../../rules/globs.ts";
import { nameKey } from "../names.ts";
import type { Origin } from "../parts.ts";
import { type PrismaBlock, readPrisma } from "../prisma/schema.ts";
import { declarationsIn, declarationsOfFile, moduleOf } from "./module.ts";
import type { Project } from "./project.ts";
import { bare, isFunction, isPrivate, nameOf, ts } from "./syntax.ts";

/** Something in the code that a block may mean. */
export type Candidate = Origin & { name: string } & (
    | { form: "prisma"; block: PrismaBlock; node?: undefined }
    /** A `value` may be a schema, a table or a function. A `holder` is a class or an object that may inherit a method. */
    | { form: "type" | "value" | "method" | "holder"; node: Node }
  );

export const declaresType = (node: Node): boolean =>
  ts.isInterfaceDeclaration(node) ||
  ts.isTypeAliasDeclaration(node) ||
  ts.isEnumDeclaration(node) ||
  ts.isClassDeclaration(node) ||
  ts.isJSDocTypedefTag(node);
export const declaresValue = (node: Node): boolean =>
  ts.isFunctionDeclaration(node) ||
  ts.isVariableDeclaration(node) ||
  ts.isBindingElement(node) ||
  ts.isPropertyAccessExpression(node);

/** A class's members, with the fields that its constructor declares in place of the constructor. */
function membersOf({ members }: ClassLikeDeclaration): Node[] {
  return members.flatMap<Node>((member) =>
    ts.isConstructorDeclaration(member)
      ? member.parameters.filter((each) => ts.isParameterPropertyDeclaration(each, member))
      : member,
  );
}

/** The methods of a class, an interface, an object or a namespace, and the members that may hold a function. */
export function methodsOf(holder: Node): Node[] {
  if (ts.isClassLike(holder)) return membersOf(holder);
  if (ts.isInterfaceDeclaration(holder)) return [...holder.members];
  if (ts.isModuleDeclaration(holder)) return namesIn(holder).map(({ node }) => node);
  const value = ts.isVariableDeclaration(holder) && holder.initializer ? bare(holder.initializer) : holder;
  return ts.isObjectLiteralExpression(value) ? [...value.properties] : [];
}

export const isMethod = (node: Node & { initializer?: Node }): boolean =>
  ts.isMethodDeclaration(node) || (!ts.isParameter(node) && node.initializer !== undefined && isFunction(bare(node.initializer)));

/** What a file or a namespace declares, with what the namespaces in it do. */
function namesIn(holder: Node): { name: string; node: Node }[] {
  if (ts.isModuleDeclaration(holder)) return holder.body ? namesIn(holder.body) : [];
  if (!ts.isSourceFile(holder) && !ts.isModuleBlock(holder)) return [];
  const own = ts.isSourceFile(holder) ? declarationsOfFile(holder) : holder.statements.flatMap(declarationsIn);
  return [...own, ...holder.statements.flatMap(namesIn)];
}

/** Finds declarations by name, from syntax alone. */
export class Search {
  readonly prisma: PrismaBlock[];
  readonly #project: Project;
  #spellings: Map<string, string[]> | undefined;

  constructor(project: Project) {
    this.#project = project;
    this.prisma = readPrisma(project.checkout);
  }

  /** The types, the values and the Prisma blocks of exactly this name. */
  named(name: string, covers?: PathMatcher): Candidate[] {
    const project = this.#project;
    const isCovered = (path: string): boolean => covers?.(path) ?? true;
    const holders = project.names.get(name) ?? [];
    const within = (paths: readonly string[]): Node[] =>
      project.sources(paths).flatMap((source) => this.#declarations(source, name, new Set()));
    let nodes = within(holders.filter(isCovered));
    // `implemented_in` may name a file that only passes a declaration on.
    if (nodes.length === 0 && covers && holders.length > 0)
      nodes = within(project.pathsMatching(/\bexport (?:type )?[*{]/).filter(covers));
    const blocks = this.prisma.filter((block) => block.name === name && isCovered(block.path));
    return [
      ...this.#candidates(name, "type", nodes.filter(declaresType)),
      ...blocks.map((block): Candidate => ({ ...block, form: "prisma", block })),
      ...this.#candidates(name, "value", nodes.filter(declaresValue)),
      ...this.#candidates(name, "holder", nodes.filter(ts.isModuleDeclaration)),
    ];
  }

  /** The same for each name that has one of these keys. */
  spelled(keys: readonly string[], covers?: PathMatcher): Candidate[] {
    this.#spellings ??= Map.groupBy(new Set([...this.#project.names.keys(), ...this.prisma.map(({ name }) => name)]), nameKey);
    return keys.flatMap((key) => this.#spellings?.get(key) ?? []).flatMap((name) => this.named(name, covers));
  }

  /** `Class.method` */
  methodOf(holder: string, name: string, covers?: PathMatcher): Candidate[] {
    return this.named(holder, covers).flatMap(({ node, path, line }): Candidate[] => {
      const own = node
        ? this.#candidates(
            name,
            "method",
            methodsOf(node)
              .filter((member) => nameOf(member) === name)
              .sort((a, b) => Number(isMethod(b)) - Number(isMethod(a))),
          )
        : [];
      return own.length > 0 || !node ? own : [{ form: "holder", name, node, path, line }];
    });
  }

  /** The methods of this name, in any class or object. */
  methods(name: string, covers?: PathMatcher): Candidate[] {
    const written = new RegExp(`(?<![.\\w$])${name.replaceAll("$", "\\$")}\\s*[(<:=]`, "u");
    const sources = this.#project.sources(this.#project.pathsMatching(written).filter((path) => covers?.(path) ?? true));
    const holders = sources.flatMap((source) => [
      ...namesIn(source).map(({ node }) => node),
      ...source.statements.filter(ts.isExportAssignment).map(({ expression }) => bare(expression)),
    ]);
    const members = holders.filter((node) => !ts.isModuleDeclaration(node)).flatMap(methodsOf);
    const found = members.filter((member) => nameOf(member) === name && isMethod(member));
    return this.#candidates(
      name,
      "method",
      found.some((member) => !isPrivate(member)) ? found.filter((member) => !isPrivate(member)) : found,
    );
  }

  /** An interface that is declared twice is one candidate, and so is a function with its overloads. */
  #candidates(name: string, form: "type" | "value" | "method" | "holder", nodes: readonly Node[]): Candidate[] {
    return [...Map.groupBy(nodes, ({ parent }) => parent).values()].flatMap(([node]) => {
      const place = node && this.#project.placeOf(node);
      return node && place ? [{ ...place, name, form, node }] : [];
    });
  }

  #declarations(source: SourceFile, name: string, seen: Set<SourceFile>): Node[] {
    const own = namesIn(source).flatMap((found) => (found.name === name ? found.node : []));
    if (own.length > 0 || seen.has(source)) return own;
    seen.add(source);
    const { exports, imports, declarations, stars } = moduleOf(source);
    const exported = exports.get(name);
    if (typeof exported === "string" && declarations.has(exported)) return declarations.get(exported) ?? [];
    const passedOn = typeof exported === "string" ? imports.get(exported) : exported;
    const ways = passedOn && "from" in passedOn ? [passedOn] : stars.map((from) => ({ name, from }));
    return ways.flatMap((way) => {
      const next = this.#project.imported(way.from);
      return next && this.#project.pathOf(next.fileName) ? this.#declarations(next, way.name, seen) : [];
    });
  }
}
