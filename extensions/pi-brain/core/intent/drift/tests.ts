import { posix } from "node:path";
import type { CallExpression, Node } from "typescript6";
import { oneLine } from "../../text.ts";
import { formatCase, formatSuite, type Runner, runnerOf } from "../build/tests.ts";
import { type Checkout, isBuilt, isCompiled, isTest, isTypeScript } from "../checkout.ts";
import type { Origin, TestCase } from "../parts.ts";
import { indentAt, lineStart, opensLine } from "../patch/lines.ts";
import { append, insertAt, withQuotesOf } from "../patch/splices.ts";
import { parse, syntaxFault } from "../typescript/compiler.ts";
import { descendantsOf, dottedName, isFunction, literalValue, nameOf, ts } from "../typescript/syntax.ts";
import { Findings, type Fix, preferring, type Subject } from "./findings.ts";

/** A `describe`, an `it` or a `test` whose title is written out. */
interface Call extends Origin {
  title: string;
  runner: string;
  parent: Call | undefined;
  /** Why it does not run, if it does not. */
  idle: string | undefined;
  /** It is marked `only`, which keeps the other tests of its file from running. */
  isOnly: boolean;
  body: Node | undefined;
}

/** Case, spacing, a final full stop and `_` or `-` for a space do not make another title. */
const normalTitle = (title: string): string =>
  oneLine(title.normalize("NFC").toLowerCase().replace(/[_-]/g, " ")).replace(/\.$/, "");
const isGroup = ({ runner }: Call): boolean => runner === "describe";
const groupsAround = ({ parent }: Call): Call[] => (parent ? [parent, ...groupsAround(parent)] : []);

function callsIn(path: string, text: string): { calls: Call[]; fault: boolean } {
  const source = parse(path, text);
  const calls: Call[] = [];
  const visit = (node: Node, parent: Call | undefined): void => {
    const found = ts.isCallExpression(node) ? readCall(node) : undefined;
    const call = found && {
      ...found,
      idle: found.idle ?? parent?.idle,
      parent,
      path,
      line: source.getLineAndCharacterOfPosition(node.getStart()).line + 1,
    };
    if (call) calls.push(call);
    if (!call || isGroup(call)) node.forEachChild((child) => visit(child, call ?? parent));
  };
  visit(source, undefined);
  const only = calls.find(({ isOnly }) => isOnly);
  for (const call of only ? calls : [])
    if (![call, ...groupsAround(call)].some(({ isOnly }) => isOnly))
      call.idle ??= `kept from running by the \`only\` at line ${only?.line}`;
  return { calls, fault: syntaxFault(source) !== undefined };
}

function readCall({
  expression: callee,
  arguments: [name, ...rest],
}: CallExpression): Pick<Call, "title" | "runner" | "idle" | "isOnly" | "body"> | undefined {
  // `it.each(table)("title", …)` is a call of a call.
  const [head = "", ...modifiers] = dottedName(
    ts.isCallExpression(callee) ? callee.expression : ts.isTaggedTemplateExpression(callee) ? callee.tag : callee,
  );
  const [, prefix, word] = /^([xf]?)(it|test|specify|describe|suite|context)$/.exec(head) ?? [];
  const title = literalValue(name);
  if (!word || typeof title !== "string") return undefined;
  const options = rest
    .filter(ts.isObjectLiteralExpression)
    .flatMap(({ properties }) => properties.filter(ts.isPropertyAssignment));
  const flags = options.filter(({ initializer }) => literalValue(initializer)).map(nameOf);
  const work = rest.find((node) => !ts.isObjectLiteralExpression(node) && literalValue(node) === undefined);
  const marks = [...modifiers, ...flags];
  const runner = /describe|suite|context/.test(word) || modifiers.includes("describe") ? "describe" : word;
  const body = work && isFunction(work) ? work.body : undefined;
  const given = ts.isCallExpression(callee) ? callee.arguments[0]?.getText().replace(/\s/g, "") : "";
  const isOff = ["skipIf true", "runIf false", "each []", "for []"].includes(`${modifiers.at(-1)} ${given}`);
  const steps = body && runner !== "describe" ? stepsOf(body) : undefined;
  const reasons = {
    "still `todo`": marks.includes("todo") || !work,
    skipped: prefix === "x" || isOff || marks.some((mark) => /^(?:skip|fixme)$/.test(mark)) || steps?.some(skips),
    "expected to fail": marks.some((mark) => /^fail(?:s|ing)?$/.test(mark)),
    "empty, or has nothing that can fail": steps && !steps.some(canFail),
  };
  const [idle] = Object.entries(reasons).find(([, holds]) => holds) ?? [];
  return { title: normalTitle(title), runner, idle, isOnly: prefix === "f" || marks.includes("only"), body };
}

/** What a test does before it first returns. */
function stepsOf(body: Node): Node[] {
  if (!ts.isBlock(body)) return [body];
  const end = body.statements.findIndex(ts.isReturnStatement);
  return body.statements.slice(0, end === -1 ? undefined : end + 1);
}

const skips = (step: Node): boolean => /^(?:return\s+)?(?:\w+\.)?(?:skip|todo|pending)\((?:["'`].*)?\);?$/.test(step.getText());

/** Calls that check nothing, or only their own arguments. */
const HARMLESS = /^(?:expect|assert|t\.(?:assert|ok|is|equal|true|pass|end|plan)|done|Promise\.resolve)\b/;

/** Whether a step runs or checks anything. `expect(true).toBe(true)` does neither. */
function canFail(step: Node): boolean {
  return descendantsOf(step).some((node) => {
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
    const call = ts.isExpressionStatement(node) && ts.isCallExpression(node.expression) ? readCall(node.expression) : undefined;
    return ts.isImportDeclaration(node) || ts.isBlock(node) || call?.runner === "describe" || call?.idle === "still `todo`";
  };
  return !isBuilt(text) || !descendantsOf(source).filter(ts.isStatement).every(isScaffold);
}

/** A file for new suites, where the runner will look: Jest's settings often take only names like those that it has. */
function newFile({ paths, read }: Checkout, { opening }: Runner): string {
  const spec = paths.find((path) => /\.spec\.\w+$/.test(path) && isTest(path) && !/e2e/.test(path));
  const extension = paths.some(isTest) && !paths.some(isTypeScript) ? "js" : "ts";
  const pathOf = (name: string): string =>
    spec ? posix.join(posix.dirname(spec), `${name}.spec.${extension}`) : `tests/${name}.test.${extension}`;
  // Someone's own file of that name may not import what a new suite calls.
  return (read(pathOf("intent")) ?? opening).includes(opening.slice(0, opening.indexOf("}")))
    ? pathOf("intent")
    : pathOf("intent.todo");
}

/** Holds the repository's tests to the behaviors and the invariants. */
export function testsDrift({ intent: { suites }, checkout, areaOf, onlyFile }: Subject): Findings {
  const findings = new Findings();
  const runner = runnerOf(checkout);
  const names = new Set(suites.map(({ name }) => normalTitle(name)));
  // However a title is quoted or escaped, its longest word is in the file.
  const clueOf = (title: string): string => (title.match(/[a-z\d]+/g) ?? []).reduce((a, b) => (b.length > a.length ? b : a), "");
  const clues = [
    ...new Set([...names, ...suites.flatMap(({ cases }) => cases.map(({ title }) => normalTitle(title)))].map(clueOf)),
  ];
  const mayHold = new RegExp(`\\(\\s*["'\`].{0,1000}?(?:${clues.join("|")})`, "i");
  const files = checkout.paths
    .filter((path) => path === onlyFile || (isTest(path) && !isCompiled(path)))
    .flatMap((path) => {
      const text = checkout.read(path) ?? "";
      return mayHold.test(text) ? [{ path, text, ...callsIn(path, text) }] : [];
    });
  const byTitle = Map.groupBy(
    files.flatMap(({ calls }) => calls),
    ({ title }) => title,
  );
  const sparePath = onlyFile ?? files.find(({ text }) => isBuilt(text))?.path ?? newFile(checkout, runner);
  const spare = { path: sparePath, text: checkout.read(sparePath) ?? "" };

  for (const suite of suites) {
    const name = normalTitle(suite.name);
    const titlesAround = (call: Call): string[] => groupsAround(call).map(({ title }) => title);
    const groups = byTitle.get(name)?.filter(isGroup) ?? [];
    const missing: TestCase[] = [];
    for (const each of suite.cases) {
      findings.compared++;
      const titles = suite.is === "behavior" ? [normalTitle(each.title), name] : [normalTitle(each.title)];
      // Two blocks may have a rule in the same words. A test under the other's name is the other's.
      const tests = titles
        .flatMap((title) => byTitle.get(title) ?? [])
        .filter(
          (call) =>
            !isGroup(call) && (titlesAround(call).includes(name) || !titlesAround(call).some((title) => names.has(title))),
        );
      const [test] = preferring(
        tests,
        ({ idle }) => !idle,
        ({ path }) => areaOf(suite.origin.path)?.covers(path) ?? true,
      );
      const broken = files.find(({ fault, text }) => fault && text.includes(each.title));
      if (test?.idle)
        findings.about(suite, { path: test.path, line: test.line }).unwritten(each.title, `the test is ${test.idle}`);
      else if (!test && broken)
        findings.about(suite, { path: broken.path, line: 1 }).unchecked(each.title, `${broken.path} does not parse`);
      else if (!test) missing.push(each);
    }
    const [group] = groups;
    const whole: Fix = {
      path: spare.path,
      splices: append(spare.text, formatSuite({ ...suite, cases: missing }, runner)),
      opening: runner.opening,
    };
    for (const each of missing) {
      const place = group ? { path: group.path, line: group.line } : suite.origin;
      findings
        .about(suite, place)
        .drift("missing_in_code", each.title, "no test has this title", (group && addCase(group, each, runner)) ?? whole);
    }
  }
  return findings;
}

function addCase({ path, body }: Call, each: TestCase, runner: Runner): Fix | undefined {
  if (!body || !ts.isBlock(body)) return undefined;
  const { text } = body.getSourceFile();
  if (!opensLine(text, body.end - 1)) return undefined;
  const last = body.statements.at(-1);
  const indent = last ? indentAt(text, last.getStart()) : `${indentAt(text, body.end - 1)}  `;
  const call = /\bit[.(,]|\bit\s*\}/.test(text) ? "it" : "test";
  return { path, splices: [insertAt(lineStart(text, body.end - 1), withQuotesOf(text, formatCase(each, runner, indent, call)))] };
}
