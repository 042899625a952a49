import type { CallExpression, Node } from "oxc-parser";
import { lineFinder, oneLine } from "../../text.ts";
import { formatCase, formatSuite, VITEST_IMPORT } from "../build/tests.ts";
import { isBuilt } from "../build/typescript.ts";
import { isTest } from "../checkout.ts";
import { indentAt, lineStart, opensLine } from "../lines.ts";
import type { Origin, TestCase } from "../parts.ts";
import { childrenOf, dottedName, keyName, literalValue, parse, type Source } from "../typescript/syntax.ts";
import { Findings, type Fix, preferring, type Subject } from "./findings.ts";
import { append, insertAt, withQuotesOf } from "./splices.ts";

/** A `describe`, an `it` or a `test` whose title is written out. */
interface Call extends Origin {
  title: string;
  runner: string;
  parent: Call | undefined;
  /** Why it does not run, if it does not. */
  idle: string | undefined;
  source: Source;
  body: Node | undefined;
}

const NEW_FILE = "tests/intent.test.ts";

/** Case, spacing, a final full stop and `_` or `-` for a space do not make another title. */
const normalTitle = (title: string): string =>
  oneLine(title.normalize("NFC").toLowerCase().replace(/[_-]/g, " ")).replace(/\.$/, "");
const isGroup = ({ runner }: Call): boolean => runner === "describe";
const groupsAround = ({ parent }: Call): Call[] => (parent ? [parent, ...groupsAround(parent)] : []);

function callsIn(source: Source): { calls: Call[]; fault: boolean } {
  const { program, errors } = parse(source);
  const lineAt = lineFinder(source.text);
  const calls: Call[] = [];
  const pending: [Node, Call | undefined][] = [[program, undefined]];
  for (const [node, parent] of pending) {
    const found = node.type === "CallExpression" ? readCall(node) : undefined;
    const call = found && {
      ...found,
      idle: found.idle ?? parent?.idle,
      parent,
      source,
      path: source.path,
      line: lineAt(node.start),
    };
    if (call) calls.push(call);
    if (!call || isGroup(call)) for (const child of childrenOf(node)) pending.push([child, call ?? parent]);
  }
  return { calls, fault: errors.length > 0 };
}

function readCall({
  callee,
  arguments: [name, ...rest],
}: CallExpression): Pick<Call, "title" | "runner" | "idle" | "body"> | undefined {
  // `it.each(table)("title", …)` is a call of a call.
  const [head = "", ...modifiers] = dottedName(
    callee.type === "CallExpression" ? callee.callee : callee.type === "TaggedTemplateExpression" ? callee.tag : callee,
  );
  const [, skipped, word] = /^(x?)(it|test|specify|describe|suite|context)$/.exec(head) ?? [];
  const title = literalValue(name);
  if (!word || typeof title !== "string") return undefined;
  const options = rest.flatMap((arg) => (arg.type === "ObjectExpression" ? arg.properties : []));
  const flags = options.flatMap((option) => (option.type === "Property" && literalValue(option.value) ? [keyName(option)] : []));
  const work = rest.find(({ type }) => type !== "ObjectExpression" && type !== "Literal");
  const marks = [...modifiers, ...flags];
  const idle = marks.includes("todo") || !work ? "still `todo`" : skipped || marks.includes("skip") ? "skipped" : undefined;
  const runner = /describe|suite|context/.test(word) || modifiers.includes("describe") ? "describe" : word;
  return { title: normalTitle(title), runner, idle, body: work && "params" in work ? (work.body ?? undefined) : undefined };
}

/** Holds the repository's tests to the behaviors and the invariants. */
export function testsDrift({ intent: { suites }, checkout, areaOf, onlyFile }: Subject): Findings {
  const findings = new Findings();
  const names = new Set(suites.map(({ name }) => normalTitle(name)));
  // However a title is quoted or escaped, its longest word is in the file.
  const clueOf = (title: string): string => (title.match(/[a-z\d]+/g) ?? []).reduce((a, b) => (b.length > a.length ? b : a), "");
  const clues = [
    ...new Set([...names, ...suites.flatMap(({ cases }) => cases.map(({ title }) => normalTitle(title)))].map(clueOf)),
  ];
  const mayHold = new RegExp(`\\(\\s*["'\`].{0,1000}?(?:${clues.join("|")})`, "i");
  const files = checkout.paths.filter(isTest).flatMap((path) => {
    const text = checkout.read(path) ?? "";
    return mayHold.test(text) ? [{ path, text, ...callsIn({ path, text }) }] : [];
  });
  const byTitle = Map.groupBy(
    files.flatMap(({ calls }) => calls),
    ({ title }) => title,
  );
  // Someone's own file of that name may not import what a new suite calls.
  const newFile = /\bdescribe, .*\bit\b/.test(checkout.read(NEW_FILE) ?? VITEST_IMPORT) ? NEW_FILE : "tests/intent.todo.test.ts";
  const sparePath = onlyFile ?? files.find(({ text }) => isBuilt(text))?.path ?? newFile;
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
        findings
          .about(suite, { path: test.path, line: test.line })
          .drift("missing_in_code", each.title, `the test is ${test.idle}`, "a person or the agent must write the test");
      else if (!test && broken)
        findings.about(suite, { path: broken.path, line: 1 }).unchecked(each.title, `${broken.path} does not parse`);
      else if (!test) missing.push(each);
    }
    const [group] = groups;
    const whole: Fix = {
      path: spare.path,
      splices: append(spare, formatSuite({ ...suite, cases: missing })),
      opening: VITEST_IMPORT,
    };
    for (const each of missing) {
      const place = group ? { path: group.path, line: group.line } : suite.origin;
      findings
        .about(suite, place)
        .drift("missing_in_code", each.title, "no test has this title", (group && addCase(group, each)) ?? whole);
    }
  }
  return findings;
}

function addCase({ source, body }: Call, each: TestCase): Fix | undefined {
  const { text, path } = source;
  if (body?.type !== "BlockStatement" || !opensLine(text, body.end - 1)) return undefined;
  const last = body.body.at(-1);
  const indent = last ? indentAt(text, last.start) : `${indentAt(text, body.end - 1)}  `;
  const runner = /\bit[.(,]|\bit\s*\}/.test(text) ? "it" : "test";
  return { path, splices: [insertAt(lineStart(text, body.end - 1), withQuotesOf(source, formatCase(each, indent, runner)))] };
}
