import { posix } from "node:path";
import type { TSEnumDeclaration } from "oxc-parser";
import { type Checkout, isTypeScript } from "../checkout.ts";
import { literal, merge, named, objectOf, type Shape, union, unresolved } from "../shape.ts";
import { constantOf, evaluate, membersOf, patternOf, reference, type Scope } from "./evaluate.ts";
import { type Declaration, declaresType, declaresValue, type Reference, readModule, type Space, spacesIn } from "./module.ts";
import { foreign } from "./operators.ts";
import { keyName, literalValue } from "./syntax.ts";

/** What a name leads to: declarations, a whole module, or an import that leaves the repository. */
type Binding = Declaration[] | Space | { from: string };

const ENDINGS = ["", ".ts", ".tsx", ".d.ts", "/index.ts", "/index.tsx", "/index.d.ts"];
const NAME = String.raw`([\w$\u0080-\uFFFF]+)`;
const GAP = String.raw`(?:\s|/\*[^*]{0,200}\*/){1,200}`;
/** A declaration, or a list that exports names under others. A mere use, as in `import { type A }` or `x as A`, costs no parse. */
const DECLARATION = new RegExp(
  String.raw`\b(?:(?:(?:interface|class|enum|function)${GAP}|function\s*\*\s*)${NAME}|type${GAP}${NAME}\s*[<=/]|(?:const|let|var)\s+(?!enum\b)${NAME}|export\s*(?:type\s*)?\{([^{}]*)\})`,
  "g",
);
/** `Box<Box<T>>` enters one declaration twice. A type that extends itself never stops. */
const MAX_REENTRIES = 3;

/** The TypeScript of a checkout. Only files that declare a wanted name, and those that they lead to, are parsed. */
export class Codebase {
  readonly checkout: Checkout;
  readonly #filesByName = new Map<string, Set<string>>();
  readonly #modules = new Map<string, Space | undefined>();
  readonly #shapes = new Map<Declaration, Shape>();
  readonly #entered: Declaration[] = [];

  constructor(checkout: Checkout, wanted: Iterable<string>) {
    this.checkout = checkout;
    for (const name of wanted) this.#filesByName.set(name, new Set());
    for (const path of checkout.paths.filter(isTypeScript)) {
      for (const [, declared, alias, variable, list] of checkout.skim(path)?.matchAll(DECLARATION) ?? []) {
        const names =
          list === undefined
            ? [declared ?? alias ?? variable]
            : list
                .split(/\bas\s+/)
                .slice(1)
                .map((rest) => rest.split(/[\s,]/, 1)[0]);
        for (const name of names) this.#filesByName.get(name ?? "")?.add(path);
      }
    }
  }

  module(path: string): Space | undefined {
    if (!this.#modules.has(path)) {
      const text = this.checkout.read(path);
      this.#modules.set(path, text === undefined ? undefined : readModule({ path, text }));
    }
    return this.#modules.get(path);
  }

  /** The modules whose text seems to declare a wanted name. */
  modulesNaming(name: string, within: (path: string) => boolean = () => true): Space[] {
    return [...(this.#filesByName.get(name) ?? [])].filter(within).flatMap((path) => this.module(path) ?? []);
  }

  /** Each thing of this name that these modules declare or export. One thing may have several declarations, as overloads do. */
  find(name: string, modules: readonly Space[], isWanted: (declaration: Declaration) => boolean): Declaration[][] {
    const bindings = modules.flatMap(spacesIn).flatMap((space) => [space.declarations.get(name), this.#exported(space, name)]);
    return [...new Set(bindings)]
      .map((binding) => (Array.isArray(binding) ? binding.filter(isWanted) : []))
      .filter((group) => group.length > 0);
  }

  /** The declarations that a name stands for in a module: none if it is imported from outside, `undefined` if it is unknown there. */
  meaningOf(space: Space, name: string): readonly Declaration[] | undefined {
    const binding = this.#visible(space, name);
    return Array.isArray(binding) ? binding : binding && [];
  }

  /** The type that declarations of one name make together. */
  shapeOf(group: readonly Declaration[], args: Shape[] = []): Shape {
    const [first] = group;
    if (!first) return unresolved("it is not a type");
    const known = args.length === 0 ? this.#shapes.get(first) : undefined;
    const shape =
      known ??
      named(first.name, args, () => {
        if (this.#entered.filter((entered) => entered === first).length > MAX_REENTRIES)
          return unresolved(`${first.name} is defined by itself`);
        this.#entered.push(first);
        const parts = group.map((declaration) => this.#define(declaration, args));
        this.#entered.pop();
        const whole = parts.length === 1 && parts[0] ? parts[0] : merge(parts);
        if (args.length === 0 || whole.is !== "object") return whole;
        return { ...whole, ...objectOf([...whole.members.values()].map((member) => ({ ...member, derived: true }))) };
      });
    if (args.length === 0) this.#shapes.set(first, shape);
    return shape;
  }

  scopeOf(space: Space, parameters: ReadonlyMap<string, Shape> = new Map()): Scope {
    const lookUp = ([head = "", ...rest]: readonly string[], from?: string): Binding | undefined =>
      rest.reduce<Binding | undefined>(
        (outer, name) => outer && this.#member(outer, name),
        from === undefined ? this.#visible(space, head) : this.#follow(space, { name: head, from }),
      );
    const resolve: Scope["type"] = (name, args, from) => {
      const binding = lookUp(name, from);
      if (Array.isArray(binding))
        return binding.some(declaresType) ? this.shapeOf(binding.filter(declaresType), args) : undefined;
      if (binding && "from" in binding)
        return unresolved(`${name.join(".")} comes from "${binding.from}", which is outside the repository or was not found`);
      return name.length > 1 ? enumOf(lookUp(name.slice(0, -1), from))?.get(name.at(-1) ?? "") : undefined;
    };
    return {
      source: space.source,
      type: (name, args, from) => {
        if (from !== undefined) return resolve(name, args, from);
        const [head = "", ...rest] = name;
        const imported = space.declarations.has(head) ? undefined : space.imports.get(head);
        if (!imported || parameters.has(head)) return parameters.get(name.join(".")) ?? resolve(name, args);
        // Most imported types match by name, so their modules are parsed only when a comparison must look inside.
        const spelled = [/^(?:\*|default)$/.test(imported.name) ? head : imported.name, ...rest].join(".");
        return named(spelled, args, () => resolve(name, args) ?? unresolved(`${spelled} was not found in "${imported.from}"`));
      },
      value: (name) => {
        const binding = lookUp(name);
        const members = enumOf(binding);
        if (members) return objectOf([...members].map(([key, shape]) => ({ name: key, optional: false, type: () => shape })));
        const declaration = Array.isArray(binding) ? binding.find(declaresValue) : undefined;
        if (declaration?.node.type !== "VariableDeclarator" || patternOf(declaration.node.id).typeAnnotation) return undefined;
        return constantOf(declaration.node.init);
      },
    };
  }

  #define({ node, space, name }: Declaration, args: readonly Shape[]): Shape {
    const parameters = new Map<string, Shape>();
    const scope = this.scopeOf(space, parameters);
    for (const [index, parameter] of ("typeParameters" in node ? (node.typeParameters?.params ?? []) : []).entries()) {
      const unbound = foreign(parameter.name.name, [], `${parameter.name.name} is a type parameter of ${name}`);
      parameters.set(parameter.name.name, args[index] ?? (parameter.default ? evaluate(parameter.default, scope) : unbound));
    }
    const base = (shape: Shape | undefined): Shape => shape ?? unresolved(`only the compiler can work out what ${name} extends`);
    switch (node.type) {
      case "TSTypeAliasDeclaration":
        return evaluate(node.typeAnnotation, scope);
      case "TSInterfaceDeclaration":
        return merge([
          ...node.extends.map((heritage) => base(reference(heritage.expression, heritage.typeArguments, scope))),
          membersOf(node.body.body, scope),
        ]);
      case "ClassDeclaration":
        return merge([
          ...(node.superClass ? [base(reference(node.superClass, node.superTypeArguments, scope))] : []),
          membersOf(node.body.body, scope),
        ]);
      default:
        return node.type === "TSEnumDeclaration" ? union([...enumMembers(node).values()]) : unresolved(`${name} is not a type`);
    }
  }

  #visible(space: Space | undefined, name: string, seen = new Set<string>()): Binding | undefined {
    if (!space) return undefined;
    const imported = space.imports.get(name);
    const merged = space.parent && [...space.parent.declarations.values()].flat().find(({ inner }) => inner === space);
    const sibling = merged?.space.declarations.get(merged.name)?.find(({ inner }) => inner?.declarations.has(name));
    return (
      (sibling?.inner ?? space).declarations.get(name) ??
      (imported ? this.#follow(space, imported, seen) : this.#visible(space.parent, name, seen))
    );
  }

  #member(outer: Binding, name: string): Binding | undefined {
    if (!Array.isArray(outer)) return "from" in outer ? outer : this.#exported(outer, name);
    return outer.map(({ inner }) => inner && (inner.declarations.get(name) ?? this.#exported(inner, name))).find(Boolean);
  }

  #exported(space: Space, name: string, seen = new Set<string>()): Binding | undefined {
    const visit = `${space.source.path}\n${space.statements[0]?.start}\n${name}`;
    if (seen.has(visit)) return undefined;
    seen.add(visit);
    const own = space.exports.get(name);
    if (own) return this.#follow(space, own, seen);
    for (const from of space.stars) {
      const module = this.#imported(space, from);
      const binding = module && this.#exported(module, name, seen);
      if (binding) return binding;
    }
    return undefined;
  }

  #follow(space: Space, { name, from }: Reference, seen = new Set<string>()): Binding | undefined {
    if (from === undefined) return this.#visible(space, name, seen);
    const module = this.#imported(space, from);
    return (module && (name === "*" ? module : this.#exported(module, name, seen))) ?? { from };
  }

  #imported({ source }: Space, specifier: string): Space | undefined {
    const stems = specifier.startsWith(".")
      ? [posix.join(posix.dirname(source.path), specifier)]
      : this.checkout.aliases(specifier, source.path);
    const paths = stems.flatMap((stem) =>
      ENDINGS.map((ending) => posix.normalize(stem.replace(/\.jsx?$/, "").replace(/\.([cm])js$/, ".$1ts") + ending)),
    );
    const path = paths.filter(isTypeScript).find((candidate) => this.module(candidate));
    return path === undefined ? undefined : this.module(path);
  }
}

function enumOf(binding: Binding | undefined): Map<string, Shape> | undefined {
  const node = Array.isArray(binding)
    ? binding.map((declaration) => declaration.node).find((each) => each.type === "TSEnumDeclaration")
    : undefined;
  return node && enumMembers(node);
}

function enumMembers(node: TSEnumDeclaration): Map<string, Shape> {
  let previous: ReturnType<typeof literalValue> = -1;
  return new Map(
    node.body.members.map(({ id, computed, initializer }) => {
      previous = initializer ? literalValue(initializer) : typeof previous === "number" ? previous + 1 : undefined;
      return [
        keyName({ key: id, computed }) ?? "",
        previous === undefined ? unresolved(`the enum ${node.id.name} has a computed value`) : literal(previous),
      ];
    }),
  );
}
