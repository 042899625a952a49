import { posix } from "node:path";
import type { CallExpression, Node, SourceFile } from "typescript6";
import { moduleOf, packageOf } from "../typescript/module.ts";
import type { Program } from "../typescript/program.ts";
import { calleeName, descendantsOf, isFunction, nameOf, receiverOf, returnsOf, ts } from "../typescript/syntax.ts";
import { type Step, UNKNOWN } from "./route.ts";

/** A router is known by the expression that makes it, or by the parameter that receives it. */
export interface Router {
  node: Node;
  /** From Hono's `basePath` or Express's `route`. */
  base: string;
}

export const METHODS = /^(?:get|post|put|patch|delete|options|head|all)$/;
/** The other methods that give their router back. */
const CHAINED = /^(?:use|route|register|openapi|on|onError|notFound|addHook|withTypeProvider|param|decorate)$/;
const MAX_NESTING = 12;

/** Works out under which prefixes each router is mounted. */
export class Routers {
  readonly #program: Program;
  readonly #mounts = new Map<Node | string, { parent: Router; prefix: string; step: Step }[]>();
  #count = 0;
  readonly #entered = new Set<Node>();

  constructor(program: Program) {
    this.#program = program;
  }

  of(expression: Node, depth = 0): Router {
    const { values, project } = this.#program;
    const node = values.of(expression);
    if (!ts.isCallExpression(node) || depth > 1000) return { node, base: "" };
    const [receiver, name] = [receiverOf(node), calleeName(node)];
    if (
      receiver &&
      (name === "basePath" || (name === "route" && node.arguments.length === 1 && values.entries(node.arguments[0]).size === 0))
    ) {
      const { node: top, base } = this.of(receiver, depth + 1);
      return { node: top, base: `${base}/${values.text(node.arguments[0]) ?? UNKNOWN}` };
    }
    if (receiver && (METHODS.test(name) || CHAINED.test(name))) return this.of(receiver, depth + 1);

    // What a function builds and returns is part of the router that its caller has.
    const maker = values.of(node.expression);
    if (isFunction(maker) && project.placeOf(maker) && !this.#entered.has(node)) {
      this.#entered.add(node);
      for (const returned of returnsOf(maker)) this.#mount(this.of(returned, depth + 1).node, { node, base: "" }, "", node);
    }
    return { node, base: "" };
  }

  /** Notes what a call mounts, if anything. */
  read(call: CallExpression): void {
    const { values } = this.#program;
    const [receiver, name] = [receiverOf(call), calleeName(call)];
    const [first, ...others] = call.arguments;
    if (!receiver || !first) return;
    if (name === "register") return void this.#register(this.of(receiver), first, values.entries(others[0]));
    if (name !== "use" && !(name === "route" && others.length === 1)) return;

    const paths = values.items(first).map((path) => values.text(path));
    const isText =
      (values.checker.getTypeAtLocation(first).getNonNullableType().flags & (ts.TypeFlags.StringLike | ts.TypeFlags.Union)) !== 0;
    const hasPrefix =
      name === "route" ||
      paths.some((path) => path !== undefined) ||
      (others.length > 0 && (isText || /prefix|path|base|url|env\b|^`/i.test(first.getText().replace(/\(.*/s, ""))));
    for (const child of (hasPrefix ? others : call.arguments).flatMap((each) => values.items(each)))
      for (const prefix of hasPrefix ? paths : [""])
        this.#mount(this.#childOf(child), this.of(receiver), prefix ?? UNKNOWN, call);
  }

  /** In `app.use(controller.router)` for each of some controllers, the router is that field of any class. */
  #childOf(expression: Node): Node | string {
    const { node } = this.of(expression);
    const isSomeField = ts.isPropertySignature(node) || ts.isPropertyAccessExpression(node);
    return isSomeField ? nameOf(node) : node;
  }

  /** In `addRoutes(app)`, the function's parameter is the caller's router. */
  readArguments(call: CallExpression, isRouter: (node: Node) => boolean): void {
    const callee = this.#program.values.of(call.expression);
    for (const [index, parameter] of isFunction(callee) ? callee.parameters.entries() : []) {
      const argument = call.arguments[index];
      if (argument && isRouter(parameter)) this.#mount(parameter, this.of(argument), "", call);
    }
  }

  step(node: Node): Step {
    return { node, count: this.#count++ };
  }

  get parents(): Node[] {
    return [...this.#mounts.values()].flat().map(({ parent }) => parent.node);
  }

  /** Each way from a router up to one that nothing mounts. */
  ways({ node, base }: Router, above: readonly Node[] = []): { root: Node; prefix: string; steps: Step[] }[] {
    const field = ts.isPropertyDeclaration(node) ? node : ts.isPropertyDeclaration(node.parent) ? node.parent : undefined;
    const mounts = (this.#mounts.get(node) ?? (field && this.#mounts.get(nameOf(field))) ?? []).filter(
      ({ parent }) => parent.node !== node && !above.includes(parent.node),
    );
    if (mounts.length === 0 || above.length > MAX_NESTING) return [{ root: node, prefix: base, steps: [] }];
    return mounts.flatMap(({ parent, prefix, step }) =>
      this.ways(parent, [...above, node]).map((way) => ({
        root: way.root,
        prefix: `${way.prefix}/${prefix}/${base}`,
        steps: [...way.steps, step],
      })),
    );
  }

  #mount(child: Node | string, parent: Router, prefix: string, by: Node): void {
    this.#mounts.set(child, [...(this.#mounts.get(child) ?? []), { parent, prefix, step: this.step(by) }]);
  }

  /** Fastify hands a plugin its own view of the server, as its first parameter. */
  #register(parent: Router, plugin: Node, options: Map<string, Node>): void {
    const { values, project } = this.#program;
    const prefixIn = (holder: Map<string, Node>): string =>
      holder.has("prefix") ? (values.text(holder.get("prefix")) ?? UNKNOWN) : "";
    const folder = options.get("dir");
    if (!folder) return void this.#plugin(plugin, parent, prefixIn(options));

    // @fastify/autoload registers each file under a folder, with the folders on its way as the prefix.
    const pieces = descendantsOf(values.of(folder))
      .filter(ts.isStringLiteralLike)
      .map(({ text }) => text);
    const top = posix.join(posix.dirname(project.pathOf(plugin.getSourceFile().fileName) ?? ""), ...pieces, "/");
    for (const source of this.#program.sources(project.paths.filter((path) => path.startsWith(top)))) {
      const way = posix.dirname(project.pathOf(source.fileName)?.slice(top.length) ?? "").replace(/^\.$/, "");
      const [own] = moduleOf(source).declarations.get("autoPrefix") ?? [];
      const folders =
        values.constant(options.get("dirNameRoutePrefix")) === false
          ? ""
          : options.has("routeParams")
            ? way.replace(/(?<=^|\/)_/g, ":")
            : way;
      const exported = defaultExport(source);
      if (exported)
        this.#plugin(
          exported,
          parent,
          `${prefixIn(values.entries(options.get("options")))}/${own ? (values.text(own) ?? UNKNOWN) : folders}`,
        );
    }
  }

  #plugin(expression: Node, parent: Router, prefix: string, depth = 0): void {
    const { values, project } = this.#program;
    const node = values.of(expression);
    if (isFunction(node) && node.parameters[0]) return void this.#mount(node.parameters[0], parent, prefix, expression);
    if (!ts.isCallExpression(node)) return;
    const [first] = node.arguments;
    const module = first && ts.isStringLiteralLike(first) ? project.imported(first) : undefined;
    const maker = values.of(node.expression);
    if (module || isFunction(maker)) {
      const inner = module ? [defaultExport(module)] : isFunction(maker) ? returnsOf(maker) : [];
      for (const each of inner) if (each && depth < MAX_NESTING) this.#plugin(each, parent, prefix, depth + 1);
    }
    // fastify-plugin shares its parent's server, and so has no prefix of its own.
    if (first && packageBehind(node.expression) === "fastify-plugin") this.#plugin(first, parent, "");
  }
}

function defaultExport(source: SourceFile): Node | undefined {
  const { exports, declarations } = moduleOf(source);
  const found = exports.get("default");
  if (found) return typeof found === "string" ? declarations.get(found)?.[0] : "from" in found ? undefined : found;
  const assignments = source.statements
    .filter(ts.isExpressionStatement)
    .map(({ expression }) => expression)
    .filter(ts.isBinaryExpression);
  return assignments.find(({ left }) => left.getText() === "module.exports")?.right;
}

/** The package that an expression or a declaration's type starts from: `express` for `express.Router()` and for `app: Express`. */
export function packageBehind(node: Node & { type?: Node }): string | undefined {
  const written = ts.isParameter(node) || ts.isPropertyDeclaration(node) || ts.isVariableDeclaration(node) ? node.type : node;
  const head = written && descendantsOf(written).find(ts.isIdentifier);
  if (!head) return undefined;
  const { imports, declarations } = moduleOf(node.getSourceFile());
  const required = (declarations.get(head.text) ?? [node]).flatMap((each) =>
    descendantsOf(ts.findAncestor(each, ts.isVariableDeclaration) ?? each),
  );
  const call = required.filter(ts.isCallExpression).find((each) => calleeName(each) === "require")?.arguments[0];
  return packageOf(imports.get(head.text)?.from.text ?? (call && ts.isStringLiteralLike(call) ? call.text : ""));
}
