import type { FunctionLikeDeclaration, Node } from "typescript6";
import { lazily, type Member, objectOf, plain, type Shape, unresolved } from "../shape.ts";
import type { Program } from "../typescript/program.ts";
import { bare, calleeName, descendantsOf, isFunction, isWrapper, nameOf, returnsOf, ts } from "../typescript/syntax.ts";
import { isAssignment } from "../typescript/values.ts";
import { NO_BODY, type Reply } from "./route.ts";
import { type Setter, type Status, statusesAt } from "./status-flow.ts";
import { statusNamed } from "./statuses.ts";
import { type HandOver, handOver, MAX_CALL_DEPTH, parametersOf, type Use, usesOf } from "./uses.ts";

const SETS_STATUS = /^(?:status|code|sendStatus|writeHead)$/;
const SENDS_DATA = /^(?:json|jsonp|send|text|html|body|end|sendStatus)$/;
const SENDS_OTHER = /^(?:redirect|render|sendFile|download|write|newResponse)$/;

/** What a handler's result is to its framework: nothing to Express, the data to Fastify and NestJS, and the whole answer to Hono. */
export type Result = "ignored" | "data" | "answer";

/** What a handler answers through `res`, `reply` or Hono's `c`, in its own body and in the functions that it hands that to. */
export function repliesOf(
  program: Program,
  handler: FunctionLikeDeclaration,
  parameter: Node | undefined,
  result: Result,
  usual: number | undefined,
): Reply[] {
  const sender = new Sender(program, handler, parameter, [usual]);
  const replies = sender.replies(result);
  if (replies.some(({ status, isFailure }) => (status === undefined ? !isFailure : status < 400))) return replies;
  const silent = { status: sender.lastStatus(), body: NO_BODY };
  return [...replies, result === "data" ? silent : unknownReply("the handler leaves its answer to other code")];
}

const unknownReply = (why: string): Reply => ({ status: undefined, body: unresolved(why) });

/** One function, and the parameter through which it answers. */
class Sender {
  readonly #program: Program;
  readonly #function: FunctionLikeDeclaration;
  readonly #uses: Use[];
  readonly #usual: readonly Status[];
  readonly #depth: number;
  /** Where the status is set, here or by a function that is called here. */
  readonly #setters: Setter[];

  constructor(program: Program, own: FunctionLikeDeclaration, parameter: Node | undefined, usual: readonly Status[], depth = 0) {
    this.#program = program;
    this.#function = own;
    this.#uses = usesOf(program, parameter);
    this.#usual = usual;
    this.#depth = depth;
    this.#setters = this.#uses.flatMap(({ steps }) =>
      steps.flatMap(({ name, node, call }) => {
        const sends = steps.some((step) => SENDS_DATA.test(step.name));
        if (call) return SETS_STATUS.test(name) ? { node, status: this.#statusOf(call.arguments[0]), sends } : [];
        const { parent } = node;
        const isAssigned = isAssignment(parent) && parent.left === node;
        return name === "statusCode" && isAssigned ? { node, status: this.#statusOf(parent.right) } : [];
      }),
    );
  }

  lastStatus(): number | undefined {
    return this.#setters.length > 0 ? this.#setters.at(-1)?.status : this.#usual.at(-1);
  }

  replies(result: Result): Reply[] {
    const returned = result === "ignored" ? [] : returnsOf(this.#function).flatMap(branchesOf);
    /** The expressions that are an answer, or a call that makes one. */
    const answering = new Set<Node>(this.#uses.map(({ node }) => node));
    const handed = this.#uses.flatMap((use) => {
      const isWhole = use.steps.every(({ name }) => SETS_STATUS.test(name) || name === "raw");
      const given = isWhole ? handOver(this.#program, use.node) : undefined;
      const isReturned = returned.some((node) => bare(node) === given?.call);
      // Hono's context goes to many functions, and only a result is an answer.
      if (result === "answer" && !isReturned) return [];
      if (!given)
        return isWhole && isKept(use.node) ? [marked(unknownReply("other code is given the means to answer"), use.node)] : [];
      answering.add(given.call);
      const replies = this.#handedOn(given, isReturned ? result : "ignored");
      return replies.map((reply) => marked(reply, use.node));
    });
    const sent = this.#uses.flatMap((use) => this.#sent(use).map((reply) => marked(reply, use.node)));
    const { values } = this.#program;
    const results = returned
      .filter((node) => !answering.has(bare(node)) && !answering.has(values.of(node)))
      .flatMap((node) => this.#returned(node, result).map((reply) => marked(reply, node)));
    return [...sent, ...handed, ...results];
  }

  #sent({ steps, node }: Use): Reply[] {
    const step = steps.find(
      ({ name, call }) => call && (SENDS_DATA.test(name) || SENDS_OTHER.test(name) || (statusNamed(name) ?? 0) >= 400),
    );
    if (!step?.call || /^(?:req|request|log|locals|env|var)$/.test(steps[0]?.name ?? "")) return [];
    const [data, second] = step.call.arguments;
    const hasStatus = second && (!ts.isObjectLiteralExpression(second) || this.#program.values.entries(second).has("status"));
    if (step.name === "redirect") return [{ status: this.#statusOf(data) ?? this.#statusOf(second) ?? 302, body: NO_BODY }];
    const named = statusNamed(step.name);
    if (!SENDS_DATA.test(step.name))
      return (named ? [named] : this.#statusesAt(node)).map((status) => ({
        status,
        body: unresolved(`\`${step.name}\` sends it`),
      }));
    const isEmpty = !data || step.name === "sendStatus" || (step.name === "body" && data.kind === ts.SyntaxKind.NullKeyword);
    return this.#sending(hasStatus ? [this.#statusOf(second)] : this.#statusesAt(node), isEmpty ? undefined : data);
  }

  #returned(node: Node, result: Result): Reply[] {
    const { values } = this.#program;
    const made = bare(node);
    if (!ts.isNewExpression(made) || calleeName(made) !== "Response")
      return result === "data" ? this.#sending(this.#statusesAt(node), node) : [unknownReply("other code makes the answer")];
    const [data, options] = made.arguments ?? [];
    const status = values.entries(options).has("status") ? this.#statusOf(options) : 200;
    const isEmpty = !data || data.kind === ts.SyntaxKind.NullKeyword;
    return [{ status, body: isEmpty ? NO_BODY : unresolved("it is a `Response` of its own making") }];
  }

  /** The answers of a function that is given the parameter, read with its other parameters standing for their arguments. */
  #handedOn({ call, callee, parameter }: HandOver, result: Result): Reply[] {
    const { values } = this.#program;
    if (!callee || !parameter || !nameOf(parameter) || this.#depth >= MAX_CALL_DEPTH || values.bound.has(parameter))
      return [unknownReply(`\`${calleeName(call) || "a function"}\` is given the means to answer`)];

    const parameters = parametersOf(callee);
    for (const [index, each] of parameters.entries()) {
      const given = call.arguments[index] ?? each.initializer;
      if (given && !each.dotDotDotToken) values.bound.set(each, given);
    }
    const helper = new Sender(this.#program, callee, parameter, this.#statusesAt(call), this.#depth + 1);
    const replies = helper.replies(result);
    for (const each of parameters) values.bound.delete(each);
    if (replies.length === 0 && helper.#setters.length > 0) this.#setters.push({ node: call, status: helper.lastStatus() });
    this.#setters.sort((a, b) => a.node.pos - b.node.pos);
    return replies;
  }

  /** The body is read only if it is asked for: most blocks say nothing of an error's. */
  #sending(statuses: readonly Status[], data: Node | undefined): Reply[] {
    const program = this.#program;
    const given = new Map(program.values.bound);
    const body = lazily(() => (data ? dataOf(program, data, given) : NO_BODY));
    return statuses.map((status) => ({
      status,
      get body() {
        return body();
      },
    }));
  }

  #statusOf(node: Node | undefined): number | undefined {
    const { values } = this.#program;
    const value = values.constant(values.entries(node).get("status") ?? node);
    return typeof value === "number" ? value : undefined;
  }

  #statusesAt(node: Node): readonly Status[] {
    return statusesAt(node, this.#function, this.#setters, this.#usual);
  }
}

/** Whether a value goes into a variable or an object, where its uses cannot be followed. */
const isKept = ({ parent }: Node): boolean =>
  isWrapper(parent)
    ? isKept(parent)
    : ts.isObjectLiteralElement(parent) ||
      ts.isNewExpression(parent) ||
      (ts.isVariableDeclaration(parent) && nameOf(parent) !== "");

const branchesOf = (node: Node): Node[] => {
  const value = bare(node);
  return ts.isConditionalExpression(value) ? [value.whenTrue, value.whenFalse].flatMap(branchesOf) : [node];
};

/** An answer to something that was caught is a failure, even where its status is computed. */
function marked(reply: Reply, node: Node): Reply {
  const catches = (around: Node): boolean =>
    ts.isCatchClause(around) ||
    (isFunction(around) && ts.isCallExpression(around.parent) && calleeName(around.parent) === "catch") ||
    (ts.isIfStatement(around.parent) &&
      around.parent.thenStatement === around &&
      /^(?:\w+\.)?err(?:or)?$/.test(around.parent.expression.getText()));
  return ts.findAncestor(node, (around) => around.parent && catches(around)) ? Object.assign(reply, { isFailure: true }) : reply;
}

/**
 * The data that an expression gives, once awaited. A helper's parameter stands for what it was `given`.
 * In `res.json({ message: "Saved" })`, the words are not part of the contract, so a constant stands for its type.
 */
function dataOf(program: Program, node: Node, given: ReadonlyMap<Node, Node>): Shape {
  const { checker, reader, values } = program;
  const argumentFor = (written: Node): Node | undefined => {
    const declaration = ts.isIdentifier(written) && values.declarationOf(written);
    return declaration ? given.get(declaration) : undefined;
  };
  const widened = (shape: () => Shape, written: Node): Shape => {
    const argument = argumentFor(written);
    if (argument) return dataOf(program, argument, given);
    const own = shape();
    if (ts.isAssertionExpression(written)) return own;
    if (own.is === "literal") return plain(typeof own.value);
    if (own.is !== "object" || !ts.isObjectLiteralExpression(bare(written))) return own;
    const members = [...own.members.values()].map((member): Member => {
      const { node: line } = member;
      const value =
        line && (ts.isPropertyAssignment(line) ? line.initializer : ts.isShorthandPropertyAssignment(line) && line.name);
      return value ? { ...member, type: () => widened(member.type, value) } : member;
    });
    return { ...own, ...objectOf(members) };
  };
  return widened(() => {
    const type = checker.getTypeAtLocation(node);
    const awaited = checker.getAwaitedType(type) ?? type;
    return awaited.flags & ts.TypeFlags.VoidLike ? NO_BODY : reader.inferred(awaited);
  }, node);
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
