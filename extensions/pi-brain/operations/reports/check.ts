import { join } from "node:path";
import { describePage } from "../../core/catalog/describe.ts";
import { type Difference, isCheckedPage } from "../../core/commits/commit.ts";
import { BrainError } from "../../core/errors.ts";
import { late } from "../../core/late.ts";
import { countProblems, formatProblem, isError, type Problem, sortProblems, warningAt } from "../../core/problems.ts";
import type { Format } from "../../core/reports/formats.ts";
import { githubAnnotations } from "../../core/reports/github.ts";
import { code, markdownReport, plain, problemsSection } from "../../core/reports/markdown.ts";
import { sarifReport } from "../../core/reports/sarif.ts";
import { formatAllowance } from "../../core/rules/findings.ts";
import { nameRule } from "../../core/rules/rules.ts";
import { weakenings } from "../../core/rules/weakening.ts";
import { count, firstLines, joinLines } from "../../core/text.ts";
import { textOf } from "../../core/yaml/values.ts";
import { pathWithin } from "../../store/disk/files.ts";
import type { Home } from "../../store/home/home.ts";
import { packageVersion } from "../../store/home/resources.ts";
import { scopedFilesOf } from "../../store/repositories/links.ts";
import { type Checked, type CheckInput, checkAll, checkChanges } from "../commits/check.ts";
import { repositoryToCheck } from "../commits/checkout.ts";
import { type Context, type Outcome, requireHome } from "../context.ts";

const MAX_PROBLEMS = 100;
const MAX_ALLOWANCES = 10;
const MAX_DECISIONS = 20;
const MAX_FOUND_DECISIONS = 5;

/** `pi-brain check`: holds a change, or every file, to the rules, and writes what it found for a terminal or a pull request. */
export async function check(
  context: Context,
  input: CheckInput & { format?: Format },
): Promise<Outcome<{ problems: Problem[] }>> {
  const { format, all } = input;
  const ranges = [input.staged && "--staged", input.base !== undefined && "--base", all && "--all"].filter(Boolean);
  if (ranges.length > 1) throw new BrainError(`Give ${ranges[0]} or ${ranges[1]}, not both.`);
  const home = requireHome(context);
  const top = await repositoryToCheck(context, home, input);
  const checked = await (all ? checkAll : checkChanges)(context, home, top, input);
  const weakened = weakenedRules(home, top, checked.ofHome);
  const problems = sortProblems([...checked.problems, ...weakened]);
  const allowances = [...new Set(checked.allowed.map(formatAllowance))];
  const notes = [...firstLines(allowances, MAX_ALLOWANCES, "--json lists all"), ...(checked.note ? [checked.note] : [])];
  const writers = {
    text: () =>
      joinLines(
        all ? byRule(checked, problems) : firstLines(problems.map(formatProblem), MAX_PROBLEMS, "--json lists all"),
        countProblems(problems),
        notes,
      ),
    github: () => joinLines(githubAnnotations(problems, notes), countProblems(problems)),
    sarif: () =>
      sarifReport(problems, packageVersion(), new Map(checked.rules.map(({ page }) => [page.path, page.gist || page.title]))),
    markdown: () => summary(home, top, checked, weakened),
  };
  const allowed = checked.allowed.map(({ path, line, rule, allowedBy }) => ({
    path,
    line,
    rule: rule.page.path,
    by: allowedBy?.path,
  }));
  return {
    text: await writers[format ?? "text"](),
    data: { problems, ...(allowed.length > 0 && { allowed }) },
    ...(problems.some(isError) && { exitCode: 1 }),
  };
}

/** A person may weaken a rule, so this is no error. Reviewers must not miss it, though. */
function weakenedRules({ root }: Home, top: string, ofHome: readonly Difference[]): Problem[] {
  const pages = ofHome.filter(
    ({ path, before, after }) => isCheckedPage(path) && /constraint|waiver/i.test(`${path}${before}${after}`),
  );
  const changes = pages.map(({ path, ...texts }) => {
    const [before, after] = [texts.before, texts.after].map((text) =>
      text === undefined ? undefined : describePage(path, text),
    );
    return { before, after };
  });
  return weakenings(changes).map(({ page, how }) => {
    const message = `The ${page.kind === "waiver" ? "waiver" : "constraint"} "${page.title}" ${how}.`;
    return { ...warningAt(pathWithin(top, join(root, page.path)) ?? page.path, 1, message), rule: page.path };
  });
}

/** Every problem, under its rule. What a rule's messages all end in is said once. */
function byRule({ rules }: Checked, problems: readonly Problem[]): string[] {
  return [...Map.groupBy(problems, ({ rule }) => rule)].flatMap(([path, group]) => {
    const rule = rules.find(({ page }) => page.path === path);
    if (!rule) return group.map(formatProblem);
    const split = group.map((problem) => ({
      problem,
      parts: problem.message.split(`, which is forbidden by ${nameRule(rule)}. `),
    }));
    const advice = new Set(split.flatMap(({ parts }) => parts.slice(1)));
    return [
      `${nameRule(rule)}${rule.page.status === "draft" ? ", a draft" : ""}: ${count(group.length, "place")}. ${[...advice].join(" ")}`.trim(),
      ...split.map(({ problem, parts: [message = ""] }) => `  ${formatProblem({ ...problem, message })}`),
    ];
  });
}

async function summary(home: Home, top: string, checked: Checked, weakened: readonly Problem[]): Promise<string> {
  const waivers = [...Map.groupBy(checked.allowed, ({ allowedBy }) => allowedBy)].flatMap(([page, findings]) => {
    if (!page) return [];
    const until = textOf(page.fields, "until");
    const files = firstLines([...new Set(findings.map(({ path }) => code(path)))], 5).join(", ");
    // The reason is stored as escaped Markdown, and `plain` escapes it anew.
    const reason = page.gist.replace(/\\([\\[\]<>`*|])/g, "$1");
    const terms = page.kind === "waiver" ? plain(`, ${until ? `until ${until}` : "with no end date"}: ${reason}`) : "";
    return [{ kind: page.kind, item: `${files}, by ${plain(page.title)} (${code(page.path)})${terms}` }];
  });
  const itemsOf = (isWaiver: boolean): string[] =>
    waivers.filter(({ kind }) => (kind === "waiver") === isWaiver).map(({ item }) => item);
  return markdownReport(
    "pi-brain check",
    [...checked.problems, ...weakened],
    [
      {
        heading: "Rules that this change weakens, retires or deletes",
        items: weakened.map(({ path, message }) => `${plain(message)} (${code(path)})`),
      },
      problemsSection("Violations", sortProblems(checked.problems)),
      { heading: "Waivers used", items: itemsOf(true) },
      { heading: "Commitments that authorize it", items: itemsOf(false) },
      { heading: "Decisions that it touches", items: await decisionsTouched(home, top, checked) },
      { heading: "Notes", items: checked.note ? [plain(checked.note)] : [] },
    ],
  );
}

async function decisionsTouched(home: Home, top: string, checked: Checked): Promise<string[]> {
  const { pagesBearingOn } = await late(() => import("../why/bearing.ts"));
  const { combined, reasonOf } = await late(() => import("../../core/why/why.ts"));
  const bearing = await pagesBearingOn(
    home,
    checked.changed.map((path) => scopedFilesOf(checked, join(top, path))),
  );
  const pages = combined(new Map(checked.changed.map((path, index) => [path, bearing[index] ?? []]))).filter(
    ({ page }) => page.kind !== "constraint" && page.kind !== "waiver",
  );
  const guesses = pages.filter(({ through }) => through === "evidence").slice(MAX_FOUND_DECISIONS);
  const items = pages
    .filter((found) => !guesses.includes(found))
    .map(
      (found) =>
        `**${plain(found.page.title)}** (${code(found.page.path)}, ${plain(reasonOf(found))}): ${plain(found.page.gist)}`,
    );
  return firstLines(items, MAX_DECISIONS, "`pi-brain why --base` lists all");
}
