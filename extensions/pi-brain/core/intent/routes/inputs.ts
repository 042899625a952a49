import type { Node } from "typescript6";
import { type Member, objectOf, plain, type Shape, unresolved, unwrap } from "../shape.ts";
import type { Program } from "../typescript/program.ts";
import { schemaShape } from "../typescript/schemas.ts";
import { calleeName, isWrapper, receiverOf, ts } from "../typescript/syntax.ts";
import { NO_BODY } from "./route.ts";
import { handOver, MAX_CALL_DEPTH, type Use, usesOf } from "./uses.ts";

/** Reads what a handler takes from its request, in its own body and in the functions that it hands that to. */
export class InputReader {
  readonly #program: Program;

  constructor(program: Program) {
    this.#program = program;
  }

  /** The body of Express's and Fastify's `request.body`, or of Hono's `c.req.json()`. */
  body(parameter: Node | undefined, way: readonly string[]): Shape {
    const { uses, isPassedOn } = this.#usesAlong(parameter, way);
    const typed = uses.map((node) => this.#typeGiven(node)).find(Boolean);
    if (typed) return typed;
    if (uses.length > 0) return unresolved("the handler gives the body no type");
    return isPassedOn ? unresolved("the handler passes its request on") : NO_BODY;
  }

  /** The query or the path's parameters: their type if they have one, or else the names that are read. */
  parameters(parameter: Node | undefined, way: readonly string[]): Shape {
    const { uses, isPassedOn } = this.#usesAlong(parameter, way);
    const typed = uses
      .map((node) => this.#typeGiven(node))
      .map((shape) => shape && unwrap(shape))
      .find((shape) => shape?.is === "object" && shape.members.size > 0);
    if (typed) return typed;
    const names = uses.map((node) => this.#namesRead(node));
    const members = names
      .flatMap((each) => each ?? [])
      .map((name): Member => ({ name, optional: true, type: () => plain("string"), isLoose: true }));
    return {
      ...objectOf(members),
      gap: isPassedOn || names.includes(undefined) ? "the handler passes them on without a type" : undefined,
    };
  }

  /** The type of a use, or the one that the handler gives it: by a cast, an annotation, or a schema's `parse`. */
  #typeGiven(use: Node): Shape | undefined {
    const { checker, reader } = this.#program;
    let node = use;
    for (; isWrapper(node.parent); node = node.parent)
      if (ts.isAssertionExpression(node.parent) && !/^(?:any|unknown)$/.test(node.parent.type.getText()))
        return reader.written(node.parent.type);
    const { parent } = node;
    if (ts.isVariableDeclaration(parent) && parent.type) return reader.written(parent.type);
    if (ts.isCallExpression(parent) && /^(?:safe)?(?:parse|validate)(?:Async)?$/i.test(calleeName(parent))) {
      const schema = [receiverOf(parent), parent.arguments[0]]
        .map((each) => each && each !== node && schemaShape(this.#program, each))
        .find(Boolean);
      if (schema) return schema;
    }
    const type = checker.getTypeAtLocation(node);
    if (type.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown)) {
      // `const body = await c.req.json()` may be parsed a line later.
      const later =
        ts.isVariableDeclaration(parent) && ts.isIdentifier(parent.name)
          ? usesOf(this.#program, parent).filter(({ steps }) => steps.length === 0)
          : [];
      return later.map((each) => this.#typeGiven(each.node)).find(Boolean);
    }
    return reader.inferred(checker.getAwaitedType(type) ?? type);
  }

  /** The names that a use picks out, or `undefined` if it takes the whole. */
  #namesRead(use: Node): string[] | undefined {
    const { values } = this.#program;
    let node = use;
    while (isWrapper(node.parent)) node = node.parent;
    const { parent } = node;
    const key =
      ts.isCallExpression(use) && use.arguments[0]
        ? use.arguments[0]
        : ts.isElementAccessExpression(parent)
          ? parent.argumentExpression
          : undefined;
    if (key) {
      const name = values.text(key);
      return name === undefined ? undefined : [name];
    }
    if (ts.isPropertyAccessExpression(parent)) return [parent.name.text];
    const pattern = ts.isVariableDeclaration(parent) && ts.isObjectBindingPattern(parent.name) ? parent.name.elements : undefined;
    return pattern?.every((each) => !each.dotDotDotToken)
      ? pattern.map((each) => (each.propertyName ?? each.name).getText())
      : undefined;
  }

  /** The expressions that reach from a parameter along some names, and whether it is handed on before that. */
  #usesAlong(parameter: Node | undefined, way: readonly string[], depth = 0): { uses: Node[]; isPassedOn: boolean } {
    const all = usesOf(this.#program, parameter);
    const isAlong = ({ steps }: Use): boolean => steps.slice(0, way.length).every(({ name }, index) => name === way[index]);
    const along = all.filter(isAlong);
    const patterns = [
      parameter,
      ...along.filter(({ steps }) => steps.length === way.length - 1).map(({ node }) => node.parent),
    ].flatMap((holder) =>
      holder && (ts.isParameter(holder) || ts.isVariableDeclaration(holder)) && ts.isObjectBindingPattern(holder.name)
        ? holder.name.elements
        : [],
    );
    const picked = patterns.filter((each) => (each.propertyName ?? each.name).getText() === way.at(-1));
    const uses = [
      ...along.flatMap(({ steps }) => steps[way.length - 1] ?? []).map(({ node, call }) => call ?? node),
      ...picked.flatMap<Node>((each) =>
        ts.isIdentifier(each.name)
          ? usesOf(this.#program, each).map(({ node, steps }) =>
              steps[0] && ts.isPropertyAccessExpression(steps[0].node) ? steps[0].node.expression : node,
            )
          : [each.name],
      ),
    ];
    const onward = along
      .filter(
        ({ steps, node }) =>
          steps.length < way.length && !(ts.isVariableDeclaration(node.parent) && ts.isObjectBindingPattern(node.parent.name)),
      )
      .map(({ steps, node }) => {
        const next = depth < MAX_CALL_DEPTH ? handOver(this.#program, node)?.parameter : undefined;
        return next ? this.#usesAlong(next, way.slice(steps.length), depth + 1) : { uses: [], isPassedOn: true };
      });
    return { uses: [...uses, ...onward.flatMap((each) => each.uses)], isPassedOn: onward.some((each) => each.isPassedOn) };
  }
}
