import type { CallExpression, Node } from "typescript6";
import { oneLine } from "../../text.ts";
import { isBuilt } from "../checkout.ts";
import type { Origin } from "../parts.ts";
import { parse, syntaxFault } from "../typescript/compiler.ts";
import { bare, descendantsOf, dottedName, isFunction, literalValue, loopAround, nameOf, ts } from "../typescript/syntax.ts";

/** A `describe`, an `it` or a `test`, under a title that its file spells out. */
export interface Call extends Origin {
  title: string;
  runner: string;
  parent: Call | undefined;
  /** Why it does not run, if it does not. */
  idle: string | undefined;
  /** It is marked `only`, which keeps the other tests of its file from running. */
  isOnly: boolean;
  body: Node | undefined;
  /** What its function calls the runner's handle, as `t` in `t.skip()`. */
  handles: string[];
}

/** Case, spacing, a final full stop and `_` or `-` for a space do not make another title. */
export const normalTitle = (title: string): string =>
  oneLine(title.normalize("NFC").toLowerCase().replace(/[_-]/g, " ")).replace(/\.$/, "");
export const isGroup = ({ runner }: Call): boolean => runner === "describe";
export const groupsAround = ({ parent }: Call): Call[] => (parent ? [parent, ...groupsAround(parent)] : []);

export function callsIn(path: string, text: string): { calls: Call[]; fault: boolean } {
  const source = parse(path, text);
  const calls: Call[] = [];
  const visit = (node: Node, parent: Call | undefined): void => {
    const own = (ts.isCallExpression(node) ? readCall(node, parent) : []).map((found) => ({
      ...found,
      idle: found.idle ?? parent?.idle,
      parent,
      path,
      line: source.getLineAndCharacterOfPosition(node.getStart()).line + 1,
    }));
    calls.push(...own);
    node.forEachChild((child) => visit(child, own[0] ?? parent));
  };
  visit(source, undefined);
  const only = calls.find(({ isOnly }) => isOnly);
  for (const call of only ? calls : [])
    if (![call, ...groupsAround(call)].some(({ isOnly }) => isOnly))
      call.idle ??= `kept from running by the \`only\` at line ${only?.line}`;
  return { calls, fault: syntaxFault(source) !== undefined };
}

/** The group or the test that a call declares, or one test for each title in its table. */
function readCall(call: CallExpression, parent?: Call): Omit<Call, "parent" | keyof Origin>[] {
  const { expression: callee } = call;
  const [name, ...rest] = call.arguments;
  // `it.each(table)("title", …)` is a call of a call.
  const [head, table] = ts.isCallExpression(callee)
    ? [callee.expression, callee.arguments[0]]
    : ts.isTaggedTemplateExpression(callee)
      ? [callee.tag, callee.template]
      : [callee];
  const words = dottedName(head);
  // Inside a test, only its handle declares others.
  if (parent && !isGroup(parent) && !parent.handles.includes(words.shift() ?? "")) return [];
  const [first = "", ...modifiers] = words;
  const [, prefix, word] = /^([xf]?)(it|test|specify|describe|suite|context)$/.exec(first) ?? [];
  if (!word || !name) return [];
  const options = rest
    .filter(ts.isObjectLiteralExpression)
    .flatMap(({ properties }) => properties.filter(ts.isPropertyAssignment));
  const flags = options.filter(({ initializer }) => literalValue(initializer)).map(nameOf);
  const work = rest.find((node) => !ts.isObjectLiteralExpression(node) && literalValue(node) === undefined);
  const marks = [...modifiers, ...flags];
  const runner = /describe|suite|context/.test(word) || modifiers.includes("describe") ? "describe" : word;
  const { body, parameters = [] } = work && isFunction(work) ? work : {};
  const handles = parameters.flatMap((each) => descendantsOf(each.name).filter(ts.isIdentifier)).map(({ text }) => text);
  const given = table?.getText().replace(/\s/g, "");
  const isOff = ["skipIf true", "runIf false", "each []", "for []"].includes(`${modifiers.at(-1)} ${given}`);
  const steps = body && runner !== "describe" ? stepsOf(body) : undefined;
  const skipsItself = steps?.some((step) => skips(step, [...handles, first]));
  const reasons = {
    "still `todo`": marks.includes("todo") || !work,
    skipped: prefix === "x" || isOff || marks.some((mark) => /^(?:skip|fixme)$/.test(mark)) || skipsItself,
    "expected to fail": marks.some((mark) => /^fail(?:s|ing)?$/.test(mark)),
    "empty, or has nothing that can fail": steps && !steps.some(canFail),
  };
  const [idle] = Object.entries(reasons).find(([, holds]) => holds) ?? [];
  const isOnly = prefix === "f" || marks.includes("only");
  const titles = titlesOf(name, table ?? loopAround(call)?.list);
  // One whose title cannot be read may still be `only`, or skip those in it.
  return (titles.length === 0 && body ? [""] : titles).map((title) => ({
    title: normalTitle(title),
    runner,
    idle,
    isOnly,
    body,
    handles,
  }));
}

/** A title that is one value and nothing else, such as `"%s"`, `"$name"` or `row.name`, with the last name in it. */
const ONE_VALUE = /^(?:["'`]%s["'`]|(?:["'`]\$\{?)?(?:\w+\.)*(\w+)(?:\}?["'`])?)$/;

/** A title as it is written, or each that a constant or a table gives it. */
function titlesOf(name: Node, table: Node | undefined): string[] {
  const [isOneValue, key] = ONE_VALUE.exec(name.getText()) ?? [];
  if (!isOneValue) return ts.isStringLiteralLike(name) ? [name.text] : [];
  const takesKeys = /^Object\.(?:entries|keys)\b/.test(table?.getText() ?? "");
  const isTitle = (node: Node): boolean => {
    const { parent } = node;
    if (!ts.isArrayLiteralExpression(parent)) return ts.isTemplateSpan(parent) || nameOf(parent) === key;
    // A row's first cell, or an item of a plain list. A list under a key is a row's data.
    return ts.isArrayLiteralExpression(parent.parent) ? parent.elements[0] === node : !ts.isPropertyAssignment(parent.parent);
  };
  return partsOf([name, ...(table ? [table] : [])]).flatMap((node) =>
    takesKeys && ts.isPropertyAssignment(node) ? nameOf(node) : ts.isStringLiteralLike(node) && isTitle(node) ? node.text : [],
  );
}

/** All that is in some expressions of one file, and in the variables that they read. */
function partsOf(expressions: readonly [Node, ...Node[]]): Node[] {
  const variables = Map.groupBy(descendantsOf(expressions[0].getSourceFile()).filter(ts.isVariableDeclaration), nameOf);
  const nodes = new Set(expressions.flatMap((each) => descendantsOf(each)));
  for (const node of nodes) {
    const isRead = ts.isIdentifier(node) && nameOf(node.parent) !== node.text;
    for (const { initializer } of (isRead && variables.get(node.text)) || [])
      for (const each of initializer ? descendantsOf(initializer) : []) nodes.add(each);
  }
  return [...nodes];
}

/** What a test does before it first returns. */
function stepsOf(body: Node): Node[] {
  if (!ts.isBlock(body)) return [body];
  const end = body.statements.findIndex(ts.isReturnStatement);
  return body.statements.slice(0, end === -1 ? undefined : end + 1);
}

/** `player.skip()` is none of the runner's, and Jasmine's `pending()` is a global. */
function skips(step: Node, handles: readonly string[]): boolean {
  const [, holder, name] = /^(?:return\s+)?(?:(\w+)\.)?(skip|todo|pending)\((?:["'`].*)?\);?$/.exec(step.getText()) ?? [];
  return name !== undefined && [...handles, "this", "pending"].includes(holder ?? name);
}

/** Calls that check nothing, or only their own arguments. */
const HARMLESS = /^(?:expect|assert|t\.(?:assert|ok|is|equal|true|pass|end|plan)|done|Promise\.resolve)\b/;

/** Whether a step runs, awaits or checks anything. `expect(true).toBe(true)` does none of that. */
function canFail(step: Node): boolean {
  return descendantsOf(step).some((node) => {
    const awaited = ts.isAwaitExpression(node) || ts.isReturnStatement(node) ? node.expression : node === step && node;
    if (awaited && dottedName(bare(awaited)).some((name) => name !== "undefined")) return true;
    if (!ts.isCallOrNewExpression(node))
      return ts.isThrowStatement(node) || ts.isTaggedTemplateExpression(node) || nameOf(node) === "should";
    const callee = node.expression.getText();
    const isConstant = node.arguments?.every((each) => literalValue(each) !== undefined);
    return !callee.startsWith("console.") && !(isConstant && HARMLESS.test(callee));
  });
}

/** Whether a test file has more in it than `build` writes: imports, groups, and cases without a body. */
export function holdsWork(path: string, text: string): boolean {
  const source = parse(path, text);
  const isScaffold = (node: Node): boolean => {
    const [call] = ts.isExpressionStatement(node) && ts.isCallExpression(node.expression) ? readCall(node.expression) : [];
    return ts.isImportDeclaration(node) || ts.isBlock(node) || call?.runner === "describe" || call?.idle === "still `todo`";
  };
  return !isBuilt(text) || !descendantsOf(source).filter(ts.isStatement).every(isScaffold);
}
