import type { CallExpression, FunctionLikeDeclaration, Node } from "typescript6";
import { type Member, objectOf, plain, type Shape, unresolved, unwrap } from "../shape.ts";
import type { Program } from "../typescript/program.ts";
import { schemaShape } from "../typescript/schemas.ts";
import {
  bare,
  calleeName,
  descendantsOf,
  isFunction,
  isWrapper,
  nameOf,
  receiverOf,
  returnsOf,
  ts,
} from "../typescript/syntax.ts";
import type { Reply } from "./route.ts";
import { statusNamed } from "./statuses.ts";

/** One use of a parameter: `res.status(201).json(x)` has the steps `status` and `json`, each with its call. */
interface Use {
  steps: { name: string; node: Node; call: CallExpression | undefined }[];
  /** The whole expression. */
  node: Node;
}

const SETS_STATUS = /^(?:status|code|sendStatus)$/;
const SENDS_DATA = /^(?:json|jsonp|send|text|html|body|end|sendStatus)$/;
const SENDS_OTHER = /^(?:redirect|render|sendFile|download|write|newResponse)$/;
const MAX_CALL_DEPTH = 3;

export const NO_BODY = plain("void");

/** Reads from a handler's body what it takes from its request, and what it answers. */
export class Handler {
  readonly #program: Program;
  readonly #function: FunctionLikeDeclaration;

  constructor(program: Program, handler: FunctionLikeDeclaration) {
    this.#program = program;
    this.#function = handler;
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

  /** What is sent through `res`, `reply` or Hono's `c`. With `returns`, also what the handler returns. */
  replies(parameter: Node | undefined, returns: boolean, usual = 200): Reply[] {
    const { values } = this.#program;
    const uses = this.#uses(parameter);
    const statusOf = (node: Node | undefined): number | undefined => {
      const value = values.constant(values.entries(node).get("status") ?? node);
      return typeof value === "number" ? value : undefined;
    };
    const setters = uses.flatMap(({ steps }) =>
      steps.flatMap(({ name, node, call }) => {
        if (call) return SETS_STATUS.test(name) ? { node, value: call.arguments[0] } : [];
        const { parent } = node;
        const isAssigned =
          ts.isBinaryExpression(parent) && parent.left === node && parent.operatorToken.kind === ts.SyntaxKind.EqualsToken;
        return name === "statusCode" && isAssigned ? { node, value: parent.right } : [];
      }),
    );
    /** The status that was last set on the way to a node. */
    const statusAt = (node: Node): number | undefined => {
      // What is returned may set the status itself, in a callback.
      const applies = (setter: Node): boolean =>
        setter.pos < node.end &&
        (setter.pos >= node.pos || ts.findAncestor(node, (around) => around === scopeOf(setter)) !== undefined);
      const setter = setters.findLast((each) => applies(each.node));
      return setter ? statusOf(setter.value) : usual;
    };

    const sent = uses.flatMap(({ steps, node }): Reply[] => {
      const step = steps.find(
        ({ name, call }) => call && (SENDS_DATA.test(name) || SENDS_OTHER.test(name) || (statusNamed(name) ?? 0) >= 400),
      );
      if (!step?.call || steps[0]?.name === "req") return [];
      const [data, second] = step.call.arguments;
      const hasStatus = second && (!ts.isObjectLiteralExpression(second) || values.entries(second).has("status"));
      if (step.name === "redirect") return [{ status: statusOf(data) ?? statusOf(second) ?? 302, body: NO_BODY }];
      if (!SENDS_DATA.test(step.name))
        return [{ status: statusNamed(step.name) ?? statusAt(node), body: unresolved(`\`${step.name}\` sends it`) }];
      const isEmpty = !data || step.name === "sendStatus" || (step.name === "body" && data.kind === ts.SyntaxKind.NullKeyword);
      return [{ status: hasStatus ? statusOf(second) : statusAt(node), body: isEmpty ? NO_BODY : this.shapeOf(data) }];
    });
    const isReply = (node: Node): boolean =>
      uses.some((use) => use.node === bare(node)) || bare(node).getText().startsWith("new Response");
    const returned = (returns ? returnsOf(this.#function) : []).filter((node) => !isReply(node));
    const made = returnsOf(this.#function)
      .map(bare)
      .filter(ts.isNewExpression)
      .filter((node) => calleeName(node) === "Response");
    for (const { arguments: [data, options] = [] } of made) {
      const body =
        !data || data.kind === ts.SyntaxKind.NullKeyword ? NO_BODY : unresolved("it is a `Response` of its own making");
      sent.push({ status: values.entries(options).has("status") ? statusOf(options) : 200, body });
    }
    const replies = [...sent, ...returned.map((node) => ({ status: statusAt(node), body: this.shapeOf(node) }))];
    const isPassedOn = uses.some(({ steps, node }) => steps.length === 0 && !ts.isReturnStatement(node.parent));
    if (replies.some(({ status }) => status === undefined || status < 400)) return replies;
    const isSilent = returns && !isPassedOn;
    return [
      ...replies,
      isSilent
        ? { status: setters.length > 0 ? statusOf(setters.at(-1)?.value) : usual, body: NO_BODY }
        : { status: undefined, body: unresolved("the handler leaves its answer to other code") },
    ];
  }

  /** The data that an expression gives, once awaited. A constant in it stands for its type. */
  shapeOf(node: Node): Shape {
    const { checker, reader } = this.#program;
    const type = checker.getTypeAtLocation(node);
    const awaited = checker.getAwaitedType(type) ?? type;
    return awaited.flags & ts.TypeFlags.VoidLike ? NO_BODY : widened(reader.inferred(awaited), node);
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
          ? this.#uses(parent).filter(({ steps }) => steps.length === 0)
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
    if (key) return [values.text(key)].every((name) => name !== undefined) ? [values.text(key) ?? ""] : undefined;
    if (ts.isPropertyAccessExpression(parent)) return [parent.name.text];
    const pattern = ts.isVariableDeclaration(parent) && ts.isObjectBindingPattern(parent.name) ? parent.name.elements : undefined;
    return pattern?.every((each) => !each.dotDotDotToken)
      ? pattern.map((each) => (each.propertyName ?? each.name).getText())
      : undefined;
  }

  /** The expressions that reach from a parameter along some names, and whether it is handed on before that. */
  #usesAlong(parameter: Node | undefined, way: readonly string[]): { uses: Node[]; isPassedOn: boolean } {
    const all = this.#uses(parameter);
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
      ...picked.flatMap((each) =>
        ts.isIdentifier(each.name)
          ? this.#uses(each).map(({ node, steps }) =>
              steps[0] && ts.isPropertyAccessExpression(steps[0].node) ? steps[0].node.expression : node,
            )
          : [each.name],
      ),
    ];
    return {
      uses,
      isPassedOn: along.some(
        ({ steps, node }) =>
          steps.length < way.length && !(ts.isVariableDeclaration(node.parent) && ts.isObjectBindingPattern(node.parent.name)),
      ),
    };
  }

  #uses(declaration: Node | undefined): Use[] {
    const { body } = this.#function;
    const name = declaration && nameOf(declaration);
    const { checker } = this.#program;
    const words =
      name && body
        ? descendantsOf(body).filter((node) => ts.isIdentifier(node) && node.text === name && node.parent !== declaration)
        : [];
    const isIt = (word: Node): boolean =>
      (ts.isShorthandPropertyAssignment(word.parent)
        ? checker.getShorthandAssignmentValueSymbol(word.parent)
        : checker.getSymbolAtLocation(word)
      )?.valueDeclaration === declaration;
    return words.filter(isIt).map((word) => {
      const use: Use = { steps: [], node: word };
      for (
        let { parent } = word;
        ts.isPropertyAccessExpression(parent) && parent.expression === use.node;
        parent = use.node.parent
      ) {
        const call = ts.isCallExpression(parent.parent) && parent.parent.expression === parent ? parent.parent : undefined;
        use.steps.push({ name: parent.name.text, node: parent, call });
        use.node = call ?? parent;
      }
      return use;
    });
  }
}

/** What runs whenever a statement has run: its block, or only itself where it is the branch of an `if` or is returned. */
function scopeOf(node: Node): Node | undefined {
  const statement = ts.findAncestor(node, (each) => ts.isStatement(each) || isFunction(each));
  return statement && ts.isExpressionStatement(statement) && ts.isBlock(statement.parent) ? statement.parent : statement;
}

/** In `res.json({ message: "Saved" })`, the words are not part of the contract. */
function widened(shape: Shape, node: Node): Shape {
  const value = bare(node);
  if (shape.is === "literal" && !ts.isAssertionExpression(node)) return plain(typeof shape.value);
  if (shape.is !== "object" || !ts.isObjectLiteralExpression(value) || ts.isAssertionExpression(node)) return shape;
  const members = [...shape.members.values()].map((member): Member => {
    const written = member.node && ts.isPropertyAssignment(member.node) ? member.node.initializer : undefined;
    return written ? { ...member, type: () => widened(member.type(), written) } : member;
  });
  return { ...shape, ...objectOf(members) };
}

/** The error statuses that a function throws or sets, and with `depth` those of the functions that it calls. */
export function errorsIn(program: Program, holder: Node, depth = 0, seen = new Set<Node>()): number[] {
  const { values, project } = program;
  if (seen.has(holder)) return [];
  seen.add(holder);
  const statuses = descendantsOf(holder, (node) => !ts.isDecorator(node)).flatMap((node) => {
    if (!ts.isNewExpression(node) && !ts.isCallExpression(node)) return [];
    const name = calleeName(node);
    const given = (): unknown[] =>
      (node.arguments ?? []).map((each) => values.constant(values.entries(each).get("status") ?? each));
    if (/(?:Exception|Error)$/.test(name))
      return [
        statusNamed(name) ??
          statusNamed(name.replace(/(?:Exception|Error)$/, "")) ??
          given().find((each) => typeof each === "number"),
      ];
    if (depth === 0) return [];
    const callee = values.of(node.expression);
    return [
      ...(SETS_STATUS.test(name) || name === "json" ? given() : []),
      ...(isFunction(callee) && project.placeOf(callee) && depth < MAX_CALL_DEPTH + 1
        ? errorsIn(program, callee, depth + 1, seen)
        : []),
    ];
  });
  return statuses.filter((status) => typeof status === "number").filter((status) => status >= 400 && status < 600);
}
