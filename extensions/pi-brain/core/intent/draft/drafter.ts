import { posix } from "node:path";
import type { Node } from "typescript6";
import type { PathMatcher } from "../../rules/globs.ts";
import { escapeRegExp } from "../../text.ts";
import type { Checkout } from "../checkout.ts";
import type { Declared } from "../drift/candidates.ts";
import { nameKey, pascalCase, typeName } from "../names.ts";
import { type Origin, pathParameters } from "../parts.ts";
import { readPrisma } from "../prisma/schema.ts";
import { findServer } from "../routes/find.ts";
import { knownUrl, type Route, successesOf, UNKNOWN } from "../routes/route.ts";
import {
  alternativesOf,
  type FunctionShape,
  isPlain,
  type Member,
  type NamedShape,
  type Shape,
  union,
  unwrap,
  without,
} from "../shape.ts";
import { syntaxFault } from "../typescript/compiler.ts";
import { dataShape, isEnum } from "../typescript/declared.ts";
import { declarationsOfFile, isExported } from "../typescript/module.ts";
import { Program } from "../typescript/program.ts";
import { Project } from "../typescript/project.ts";
import { declaresType, declaresValue, isMethod, methodsOf } from "../typescript/search.ts";
import { calleeName, decoratorsOf, isFunction, isPrivate, nameOf, ts } from "../typescript/syntax.ts";
import { fieldsOf, isData, parameterNames, Speller, Unspellable, withinLimits } from "./speller.ts";
import type { Entry } from "./yaml.ts";

/** A model or a function that a page of the scope already has. */
export interface Known {
  part: Declared;
  /** Its page's `implemented_in`. */
  covers: PathMatcher | undefined;
}

/** One part of a block, under the name that `diff` will report it by. */
export interface Drafted {
  is: "data_model" | "enum" | "functions" | "endpoints";
  name: string;
  /** The file that was being drafted when it came up. */
  path: string;
  entry: Entry;
}

interface Site {
  path: string;
  /** As the code has it. */
  name: string;
}

/** Describes the models, functions and routes of some files as the entries of blocks, with the types that they refer to. */
export class Drafter {
  readonly drafted: Drafted[] = [];
  /** What could not be described, by name, with the reason. */
  readonly leftOut = new Map<string, string>();
  readonly missingPackages = new Set<string>();
  readonly #project: Project;
  readonly #paths: readonly string[];
  readonly #known: readonly Known[];
  /** The name in the intent of each declaration, by `path#name`. */
  readonly #names = new Map<string, string>();
  readonly #pending: (() => void)[] = [];

  constructor(checkout: Checkout, paths: readonly string[], known: readonly Known[]) {
    this.#project = Project.of(checkout);
    this.#paths = paths;
    this.#known = known;
    const sources = this.#project.sources(paths.filter((path) => !path.endsWith(".prisma"))).filter((source) => {
      const fault = syntaxFault(source);
      if (fault) this.leftOut.set(this.#project.pathOf(source.fileName) ?? "", `it does not parse (${fault})`);
      return !fault;
    });
    const declarations = sources.flatMap(declarationsOfFile);
    const program = Program.for(this.#project, sources);
    for (const { shape, ...site } of readPrisma(checkout))
      if (paths.includes(site.path)) this.#model(program, site, site.name, () => shape);
    const mayServe = sources.some(({ text }) =>
      /@Controller\(|\.(?:get|post|put|patch|delete|route|openapi|on)\s*[(<]/.test(text),
    );
    const server = mayServe ? findServer(checkout) : undefined;
    // The type of a router, and so of a function that returns one, only repeats its routes at great length.
    const routers = new Set(
      server?.routes.flatMap(({ node }) => {
        const holder = ts.findAncestor(node, isFunction);
        const top = ts.findAncestor(node, (each) => declarations.some((declared) => declared.node === each));
        return top && (!holder || ts.isReturnStatement(node.parent)) ? top : [];
      }),
    );
    // Types come first, so that `type User = z.infer<typeof userSchema>` and its schema are one model.
    for (const { name, node } of declarations) if (declaresType(node)) this.#type(program, name, node);
    for (const { name, node } of declarations) if (declaresValue(node) && !routers.has(node)) this.#value(program, name, node);
    for (const route of server?.routes ?? []) if (server && paths.includes(route.path)) this.#endpoint(server.program, route);
    for (const work of this.#pending) work();
    for (const name of [...program.missing, ...(server?.program.missing ?? [])]) this.missingPackages.add(name);
  }

  #type(program: Program, name: string, node: Node): void {
    const site = { name, path: this.#project.placeOf(node)?.path ?? "" };
    const shape = dataShape(program, node);
    const target = shape && unwrap(shape);
    if (!shape || !target || this.#names.has(keyOf(site))) return;
    const isGeneric = "typeParameters" in node && node.typeParameters;
    const hasMethods = methodsOf(node).some((member) => isMethod(member) || ts.isMethodSignature(member));
    if (!isGeneric && (isData(target, node) || isEnum(target) || target.is === "unresolved"))
      this.#model(program, site, name, () => shape);
    else if (!hasMethods && isExported(node) && decoratorsOf(node).length === 0)
      this.leftOut.set(name, "it is no plain object or enum. It is spelled out wherever it is used");
    // A controller's methods are its routes.
    if (!decoratorsOf(node).some((call) => calleeName(call) === "Controller")) this.#methods(program, site, node);
  }

  #value(program: Program, name: string, node: Node): void {
    const site = { name, path: this.#project.placeOf(node)?.path ?? "" };
    const shape = ts.isVariableDeclaration(node) ? dataShape(program, node) : undefined;
    const target = shape && unwrap(shape);
    const type = program.checker.getTypeAtLocation(node);
    const [signature] = type.getCallSignatures();
    if (shape && target && (isData(target, undefined) || isEnum(target))) {
      this.#schema(program, node, shape);
    } else if (!isExported(node) || shape || this.#names.has(keyOf(site))) return;
    else if (type.flags & ts.TypeFlags.Any && program.missing.length > 0)
      this.leftOut.set(name, `the compiler cannot work out its type${program.cause}`);
    else if (!signature) this.#methods(program, site, node);
    // A router, a plugin or a handler has the signature that its framework gives it, and says nothing of this code.
    else if (signature.declaration?.getSourceFile() === node.getSourceFile()) this.#function(program, site, node);
  }

  /** The name of a schema's or a table's model. A type that is inferred from it stands for both. */
  #schema(program: Program, node: Node, shape: Shape): string {
    const [name, path = ""] = [nameOf(node), this.#project.placeOf(node)?.path];
    const infers = new RegExp(`^[\\w.]*<?typeof ${escapeRegExp(name)}(?:\\.\\$inferSelect)?>?$`);
    const alias = node
      .getSourceFile()
      .statements.filter(ts.isTypeAliasDeclaration)
      .find(({ type }) => infers.test(type.getText()) && !/input|insert/i.test(type.getText().replace(name, "")));
    if (alias)
      return this.#model(program, { name: nameOf(alias), path }, nameOf(alias), () => dataShape(program, alias) ?? shape);
    const stem = name.replace(/(?<=.)_?(?:schema|table)$/i, "");
    const isTable = program.checker.getTypeAtLocation(node).getProperty("$inferSelect") !== undefined;
    return this.#model(
      program,
      { name, path },
      isTable ? stem.replace(/ies$/, "y").replace(/(?<![su])s$/, "") : stem,
      () => shape,
    );
  }

  #methods(program: Program, holder: Site, node: Node): void {
    for (const member of isExported(node) ? methodsOf(node) : []) {
      const site = { ...holder, name: `${holder.name}.${nameOf(member)}` };
      const isPlainMethod =
        (isMethod(member) || ts.isMethodSignature(member)) && !isPrivate(member) && /^[\w$]+$/.test(nameOf(member));
      if (isPlainMethod && !this.#names.has(keyOf(site))) this.#function(program, site, member);
    }
  }

  #function(program: Program, site: Site, node: Node): void {
    const name = this.#nameFor(site, site.name, "function");
    const [signature] = program.checker.getTypeAtLocation(node).getNonNullableType().getCallSignatures();
    const shape: FunctionShape | undefined = signature && program.reader.signature(signature);
    this.#add("functions", name, site.path, () => {
      if (!shape || shape.params.some(({ rest }) => rest)) throw new Unspellable("a block has no rest parameters");
      const speller = this.#speller(program);
      const names = parameterNames(shape.params);
      const params = shape.params.map((param, index) => this.#field(speller, { ...param, name: names[index] ?? "" }));
      const result = withinLimits(speller.type(shape.returns));
      const target = unwrap(shape.returns);
      const isAsync = target.is === "plain" && target.name === "Promise" && /^Promise<(?!Promise<)/.test(result);
      const returns = isAsync ? result.slice("Promise<".length, -1) : result;
      return {
        name,
        code: this.#codeOf(site, name),
        async: isAsync,
        params: params.length > 0 && params,
        returns: returns !== "void" && returns,
      };
    });
  }

  #endpoint(program: Program, route: Route): void {
    const path = knownUrl(route.url);
    const name = `${route.method.toUpperCase()} ${path}`;
    if (route.method === "all" || route.method === UNKNOWN || this.drafted.some((each) => each.name === name)) return;
    const speller = this.#speller(program);
    const exchange = route.read();
    /** What the code does not say is left out of the block, and so is not compared. */
    const orNothing = <Value>(key: string, shape: Shape, write: () => Value): Value | undefined => {
      try {
        const doubt = alternativesOf(shape)
          .map(unwrap)
          .map((part) => (part.is === "unresolved" ? part.why : part.is === "object" && part.gap))
          .find(Boolean);
        if (doubt) throw new Unspellable(doubt);
        return write();
      } catch (error) {
        if (!(error instanceof Unspellable)) throw error;
        this.leftOut.set(`${name}: ${key}`, error.message);
        return undefined;
      }
    };
    const bodyOf = (key: string, shape: Shape): string | undefined =>
      orNothing(key, shape, () => withinLimits(speller.type(shape)));
    const listed = (shape: Shape): Member[] => {
      const object = unwrap(shape);
      return object.is === "object" ? fieldsOf(object) : [];
    };
    const typed = listed(exchange.params).filter((param) => !param.isLoose && pathParameters(path).includes(param.name));
    const query = orNothing("query", exchange.query, () => listed(exchange.query).map((field) => this.#field(speller, field)));
    const takesBody = /^p/.test(route.method) || unwrap(exchange.request).is !== "unresolved";
    const request = takesBody && bodyOf("request", exchange.request);
    const successes = successesOf(exchange);
    // A block that states a status allows no other success.
    const [status, another] = new Set(successes.map((reply) => reply.status));
    const body = union(successes.map((reply) => reply.body));
    const errors = [...new Set(exchange.replies.map((reply) => reply.status ?? 0))].filter((each) => each >= 400).sort();
    this.#add("endpoints", name, route.path, () => ({
      method: route.method.toUpperCase(),
      path,
      params:
        typed.length > 0 &&
        typed.map((param) => this.#field(speller, { ...param, optional: false, type: () => without(param.type(), "undefined") })),
      query: query && (query.length > 0 || route.method === "get") && query,
      request: (request !== "void" || /^p/.test(route.method)) && request,
      response: successes.length > 0 && bodyOf("response", body),
      status: another === undefined && status,
      errors: errors.length > 0 && errors.map((each) => ({ status: each })),
    }));
  }

  /** The name of a declaration's model, which is drafted in its turn. One that another page has is only referred to. */
  #model(program: Program, site: Site, wanted: string, read: () => Shape): string {
    const known = this.#names.get(keyOf(site));
    if (known) return known;
    const name = this.#nameFor(site, typeName(pascalCase(wanted)), "model");
    if (!this.#paths.includes(site.path) && this.#known.some(({ part }) => part.name === name)) return name;
    const draft = (): void => {
      const shape = unwrap(read());
      const code = this.#codeOf(site, name);
      this.#add(isEnum(shape) ? "enum" : "data_model", name, site.path, () => {
        if (isEnum(shape)) return { code, ...valuesOf(shape, "values") };
        if (shape.is !== "object" || shape.gap)
          throw new Unspellable(
            shape.is === "unresolved" ? shape.why : (shape.is === "object" && shape.gap) || "it is no object",
          );
        const speller = this.#speller(program);
        return { code, fields: fieldsOf(shape).map((field) => this.#field(speller, field)) };
      });
    };
    this.#pending.push(draft);
    return name;
  }

  #speller(program: Program): Speller {
    return new Speller(this.#project, (declaration: Node | Origin, shape: NamedShape) => {
      const isCode = "kind" in declaration;
      if (isCode && ts.isVariableDeclaration(declaration)) return this.#schema(program, declaration, shape);
      const site = isCode
        ? { name: nameOf(declaration), path: this.#project.placeOf(declaration)?.path ?? "" }
        : { name: shape.name, path: declaration.path };
      return this.#model(program, site, site.name, () => (isCode && dataShape(program, declaration)) || shape);
    });
  }

  #field(speller: Speller, member: Member): Entry {
    const shape = member.optional ? without(member.type(), "undefined") : member.type();
    const facets = Object.entries(member.stated?.()?.values ?? {});
    const isNumber = alternativesOf(shape).some((part) => ["integer", "number", "float"].some((name) => isPlain(part, name)));
    const isFlag = alternativesOf(shape).some((part) => part.is === "literal" && typeof part.value === "boolean");
    const asWritten = (name: string, text: string): string | number | boolean =>
      name === "min" || name === "max" || (isNumber && name === "default" && Number.isFinite(Number(text)))
        ? Number(text)
        : isFlag && /^(?:true|false)$/.test(text)
          ? text === "true"
          : text;
    return {
      name: member.name,
      ...(shape.is === "union" && isEnum(shape) && !shape.of.some(({ is }) => is === "named")
        ? valuesOf(shape, "enum")
        : { type: withinLimits(speller.member(member)) }),
      optional: member.optional,
      ...Object.fromEntries(facets.map(([name, text]) => [name, asWritten(name, text)])),
    };
  }

  /** A declaration's own name if that is free, or is already its own in the intent. Else one that its path sets apart. */
  #nameFor(site: Site, wanted: string, is: Declared["is"]): string {
    const isIt = ({ part, covers }: Known): boolean =>
      part.is === is && (part.code ? keyOf(part.code) === keyOf(site) : part.name === wanted && (covers?.(site.path) ?? true));
    const taken = new Set(
      [...this.#names.values(), ...this.#known.map(({ part }) => part.name)].map(is === "model" ? nameKey : String),
    );
    const { dir, name: file, ext } = posix.parse(site.path);
    const words = [ext === ".prisma" ? "prisma" : "", ...dir.split("/").reverse(), file].filter(
      (word) => word && !nameKey(wanted).includes(nameKey(word).replace(/s$/, "")),
    );
    const qualified = (word: string): string =>
      is === "model" || wanted.includes(".") ? pascalCase(word) + wanted : `${pascalCase(word)}.${wanted}`;
    const isFree = (name: string): boolean => !taken.has(is === "model" ? nameKey(name) : name);
    const numbered = Array.from({ length: taken.size + 1 }, (_, index) => `${wanted}${index + 2}`);
    const name = this.#known.find(isIt)?.part.name ?? [wanted, ...words.map(qualified), ...numbered].find(isFree) ?? wanted;
    this.#names.set(keyOf(site), name);
    return name;
  }

  /** The page's `implemented_in` and the name are enough, where there is one file and the name is the code's own. */
  #codeOf(site: Site, name: string): string | false {
    return (this.#paths.length > 1 || site.path !== this.#paths[0] || site.name !== name) && keyOf(site);
  }

  #add(is: Drafted["is"], name: string, path: string, write: () => Entry): void {
    try {
      this.drafted.push({ is, name, path, entry: write() });
    } catch (error) {
      if (!(error instanceof Unspellable)) throw error;
      this.leftOut.set(name, error.message);
    }
  }
}

const keyOf = ({ path, name }: Site): string => `${path}#${name}`;

function valuesOf(shape: Shape, key: string): Entry {
  const values = alternativesOf(shape).flatMap((part) => (part.is === "literal" ? part.value : []));
  return { type: typeof values[0] === "number" && "number", [key]: values };
}
