import { posix } from "node:path";
import { formatCase, formatSuite, type Runner, runnerOf } from "../build/tests.ts";
import { type Checkout, isBuilt, isCompiled, isTest, isTypeScript } from "../checkout.ts";
import type { TestCase } from "../parts.ts";
import { indentAt, lineStart, opensLine } from "../patch/lines.ts";
import { append, insertAt, withQuotesOf } from "../patch/splices.ts";
import { ts } from "../typescript/syntax.ts";
import { Findings, type Fix, preferring, type Subject } from "./findings.ts";
import { type Call, callsIn, groupsAround, isGroup, normalTitle } from "./test-calls.ts";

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
  const mayHold = new RegExp(clues.join("|"), "i");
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
