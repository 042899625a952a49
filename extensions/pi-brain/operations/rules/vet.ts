import { join } from "node:path";
import { BrainError, ParseError, tryParse } from "../../core/errors.ts";
import type { Entry } from "../../core/pages/entry.ts";
import { lineOfKey, parsePage } from "../../core/pages/frontmatter.ts";
import { classOf } from "../../core/pages/kinds.ts";
import { isConstraint, isShared } from "../../core/pages/paths.ts";
import { isError, type Problem, warningAt } from "../../core/problems.ts";
import { remembered } from "../../core/remembered.ts";
import { cannotApply } from "../../core/rules/constraints.ts";
import { failedExamples, samplePaths } from "../../core/rules/examples.ts";
import { whatItStops } from "../../core/rules/explain.ts";
import { idleParts } from "../../core/rules/idle.ts";
import { isExempt } from "../../core/rules/judge.ts";
import { guard } from "../../core/rules/kinds/all.ts";
import { appliesIn, isProse, type Rule, toRule } from "../../core/rules/rules.ts";
import { hasExpired, isGranted, isWaiverOf } from "../../core/rules/waivers.ts";
import { importResolver } from "../../core/syntax/resolve.ts";
import { count, firstLines, joinLines, localDate } from "../../core/text.ts";
import { listOf, textOf, wordOf } from "../../core/yaml/values.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { rulesOf, withKnownScope } from "../../store/catalog/rules.ts";
import { exists } from "../../store/disk/files.ts";
import { readHomeBytes } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import { findRepositories, type Repositories, scopedFilesOf } from "../../store/repositories/links.ts";
import { listFiles, openRepository } from "../../store/rules/repository.ts";
import type { Context } from "../context.ts";
import { type FileEdit, NO_HISTORY, rulebookOf } from "./judge.ts";
import { asActive, presentViolations } from "./present.ts";

const MAX_SHOWN = 5;

/** The code on this machine that rules are tried on. */
class Trial {
  readonly #repositories: Repositories;
  readonly #resolverIn = remembered((folder) => openRepository(folder).then(importResolver));
  readonly #filesIn = remembered(async (folder) => {
    const files = (await listFiles(folder)).map((path) => join(folder, path));
    return files.map((file) => ({
      file,
      places: scopedFilesOf(this.#repositories, file).filter((place) => place.folder === folder),
    }));
  });

  constructor(repositories: Repositories) {
    this.#repositories = repositories;
  }

  /** One checkout of each repository in which a rule applies. */
  #foldersOf(rule: Rule): string[] {
    const { roots, folders, project, scope } = this.#repositories;
    const code = isShared(rule.scope)
      ? [...folders.values(), ...(project && !scope ? [project] : [])]
      : [folders.get(rule.scope) ?? []].flat();
    const homes = roots.filter((root) => root.isHome && appliesIn(rule, root)).map(({ folder }) => folder);
    return [...new Set([...code, ...homes])];
  }

  /** Whether all of the code that a rule is about is here, so that what is not found does not exist. */
  hasCodeOf(rule: Rule): boolean {
    const { folders, declared, project } = this.#repositories;
    if (!isShared(rule.scope)) return folders.has(rule.scope);
    return (folders.size > 0 || project !== undefined) && [...declared].every((scope) => folders.has(scope));
  }

  async filesOf(rule: Rule): Promise<FileEdit[]> {
    return (await Promise.all(this.#foldersOf(rule).map(this.#filesIn))).flat();
  }

  /** What takes a parser or the code to find out. `text` is asked for only to place a problem. */
  async problemsOf(rule: Rule, text: () => string): Promise<Problem[]> {
    const { path } = rule.page;
    const lineOf = (key: string): number => {
      const page = tryParse(() => parsePage(text()));
      return page instanceof ParseError ? 1 : lineOfKey(page, key);
    };
    const problems = rule.checks.flatMap(({ kind, values }) =>
      values
        .flatMap((value) => kind.fault?.(value, samplePaths(rule)) ?? [])
        .map((fault) => cannotApply(path, lineOf(kind.key), fault)),
    );
    if (problems.length > 0 || rule.lost.length > 0) return problems;

    const [folder = ""] = this.#foldersOf(rule);
    const imports = () => this.#resolverIn(folder || this.#repositories.roots[0]?.folder || ".");
    const needsCode = !this.hasCodeOf(rule) && rule.checks.some(({ kind }) => kind.key === "forbid_imports");
    for (const { message, missed } of await failedExamples(rule, { ...NO_HISTORY(folder), imports })) {
      problems.push(
        missed && needsCode
          ? warningAt(path, lineOf("examples"), `Without the code of ${rule.scope}, whose aliases it may need, ${message}`)
          : cannotApply(path, lineOf("examples"), message),
      );
    }
    if (!this.hasCodeOf(rule) || rule.globs.length === 0) return problems;

    const paths = await this.#pathsOf(rule.scope, rule);
    const isOnDisk = (path: string): boolean => this.#foldersOf(rule).some((root) => exists(join(root, path)));
    return [...problems, ...idleParts(rule, paths, isOnDisk).map(({ key, message }) => warningAt(path, lineOf(key), message))];
  }

  readonly #paths = new Map<string, string[]>();

  async #pathsOf(scope: string, rule: Rule): Promise<string[]> {
    const paths = this.#paths.get(scope) ?? (await this.filesOf(rule)).flatMap(({ places }) => places.map(({ path }) => path));
    this.#paths.set(scope, paths);
    return paths;
  }
}

/** For `sync`: what is wrong with the constraints and waivers that no page shows by itself. */
export async function ruleProblems(context: Context, home: Home): Promise<Problem[]> {
  const rules = (await withCatalog(home, rulesOf)).filter(({ page }) => classOf(page.status) !== "past");
  const constraints = rules.filter(({ page }) => isConstraint(page));
  const today = localDate(context.now());
  const problems = rules.flatMap(({ page }): Problem[] => {
    if (!isGranted(page)) return [];
    const retire = `Close it with \`pi-brain reject ${page.path}\`, or delete it.`;
    if (hasExpired(page, today))
      return [warningAt(page.path, 1, `The waiver ended on ${textOf(page.fields, "until")}. ${retire}`)];
    const isOrphan = !constraints.some((rule) => isWaiverOf(page, rule.page));
    return isOrphan ? [warningAt(page.path, 1, `The waiver names no active constraint of ${page.scope}. ${retire}`)] : [];
  });
  if (constraints.length === 0) return problems;
  const trial = new Trial(await findRepositories(home, context.cwd, context.env));
  for (const rule of constraints) {
    const { path } = rule.page;
    problems.push(...rule.page.problems.filter(({ rule: own }) => own === path));
    problems.push(...(await trial.problemsOf(rule, () => readHomeBytes(home, path)?.toString() ?? "")));
  }
  return problems;
}

/** For the approval dialog: what each constraint or waiver among the pages will do. Throws if one cannot work. */
export async function previewRules(
  context: Context,
  home: Home,
  pages: readonly { page: Entry; text: string }[],
): Promise<string[]> {
  const wanted = pages.filter(
    ({ page }) => (isConstraint(page) || page.kind === "waiver") && classOf(page.status) === "in force",
  );
  if (wanted.length === 0) return [];
  const { all, candidates } = await withCatalog(home, (catalog) => ({
    all: rulesOf(catalog),
    candidates: wanted.map(({ page, text }) => ({ rule: asActive(toRule(withKnownScope(catalog, page))), text })),
  }));
  const trial = new Trial(await findRepositories(home, context.cwd, context.env));
  const lines: string[] = [];
  for (const { rule, text } of candidates) {
    const { page } = rule;
    const problems = [...page.problems, ...(isConstraint(page) ? await trial.problemsOf(rule, () => text) : [])];
    const faults = problems.filter(isError).map(({ line, message }) => `line ${line}: ${message}`);
    if (faults.length > 0)
      throw new BrainError(`${page.path} cannot be approved yet: ${faults.join(" ")}\nFix that, then ask again.`);
    const waivers = all.filter((other) => isGranted(other.page));
    lines.push(...(isConstraint(page) ? await explain(context, home, trial, rule, waivers) : [explainWaiver(page, all)]));
    lines.push(...problems.filter((problem) => !page.problems.includes(problem)).map(({ message }) => `Warning: ${message}`));
  }
  return lines;
}

function explainWaiver(page: Entry, rules: readonly Rule[]): string {
  const target = rules.find((rule) => isConstraint(rule.page) && isWaiverOf(page, rule.page))?.page;
  if (!target)
    throw new BrainError(`${page.path} cannot be approved yet: \`waives\` must name a constraint under wiki/${page.scope}/.`);
  const until = textOf(page.fields, "until");
  return `This excuses ${listOf(page.fields, "globs").join(", ")} from "${target.title}" (${target.path}), ${until ? `until ${until}` : "with no end date"}.`;
}

async function explain(context: Context, home: Home, trial: Trial, rule: Rule, waivers: readonly Rule[]): Promise<string[]> {
  const { page, globs, checks, must } = rule;
  if (isProse(rule)) return [`"${page.title}" is prose: the agent is shown it, and it stops nothing.`];
  if (wordOf(page.fields, "severity") === "may")
    return [`"${page.title}" is a \`may\`: the agent is shown it, and it stops nothing.`];
  const stopped = joinLines(`"${page.title}" will ${must ? "stop" : "warn of, and not stop"}:`, whatItStops(rule));
  if (globs.length === 0) return [stopped];

  const files = (await trial.filesOf(rule)).filter(({ places }) =>
    places.some((place) => rule.constrains(place.path) && checks.some(({ kind }) => !isExempt(kind, place))),
  );
  const absent = trial.hasCodeOf(rule) ? "" : ` on this machine, which may not have all the code of ${rule.scope}`;
  const covers = `It covers ${count(files.length, "file")} today${absent}`;
  if (checks.every(({ kind }) => kind === guard || !kind.readsText)) return [stopped, `${covers}.`];
  const found = await presentViolations(rulebookOf(context, home, [rule, ...waivers]), files);
  const violations = found.filter(({ isUnchecked, allowedBy }) => !isUnchecked && !allowedBy);
  const unparsed = found.filter(({ isUnchecked, identity }) => isUnchecked && identity).length;
  return [
    stopped,
    `${covers}, with ${count(violations.length, "violation")}${violations.length > 0 ? ", which may stay:" : "."}`,
    ...firstLines(
      violations.map(({ path, line, what }) => `  ${path}:${line}: ${what.replace(/^adds /, "")}`),
      MAX_SHOWN,
      "`pi-brain check --all --drafts` lists all",
    ),
    ...(unparsed > 0 ? [`Warning: ${count(unparsed, "file")} cannot be parsed.`] : []),
  ];
}
