import { type Approvals, isInForce } from "../approval/standing.ts";
import type { Entry } from "../pages/entry.ts";
import { classOf } from "../pages/kinds.ts";
import { isShared, placeOf } from "../pages/paths.ts";
import { listOf, textOf, wordOf } from "../yaml/values.ts";
import { globMatcher, type PathMatcher } from "./globs.ts";
import { addedMatch, matches } from "./patterns.ts";

/** A folder in which rules apply: the home, a scope's repository, or both. */
export interface ScopedFolder {
  isHome: boolean;
  /** A home that lies in a code repository. The rules for the code around it are not about its files. */
  isInsideCode?: boolean | undefined;
  /** Whether a scope's own rules apply here. */
  hasScope(scope: string): boolean;
}

/** A file, by its path from the root of such a folder. */
export interface ScopedFile extends ScopedFolder {
  path: string;
}

/** A page that says something about paths or commands. */
export interface Rule {
  page: Entry;
  scope: string;
  /** An active constraint. It binds even with a missing or broken seal. */
  binds: boolean;
  /** False for `should` and `may`, which only inform. */
  must: boolean;
  globs: string[];
  forbid: string[];
  commands: string[];
  constrains: PathMatcher;
  /** Ties the page to paths, and permits nothing. */
  appliesTo: PathMatcher;
  authorizes: PathMatcher;
  implements: PathMatcher;
}

/** To fail safe, a missing or unknown severity is `must`. */
export function isMust({ fields }: Entry): boolean {
  return !["should", "may"].includes(wordOf(fields, "severity"));
}

const rulesByPage = new WeakMap<Entry, Rule>();

/** The same object for the same entry, so that its globs are compiled once. */
export function toRule(page: Entry): Rule {
  const rule = rulesByPage.get(page) ?? readRule(page);
  rulesByPage.set(page, rule);
  return rule;
}

function readRule(page: Entry): Rule {
  const { fields } = page;
  const place = placeOf(page.path);
  const isConstraint = page.kind === "constraint";
  const forbid = isConstraint ? listOf(fields, "forbid") : [];
  const written = isConstraint ? listOf(fields, "globs") : [];
  const globs = written.length === 0 && forbid.length > 0 ? ["**"] : written;
  return {
    page,
    scope: (isConstraint && textOf(fields, "scope")) || place.scope || "org",
    binds: isConstraint && classOf(page.status) === "in force" && !place.suggestion,
    must: isMust(page),
    globs,
    forbid,
    commands: isConstraint ? listOf(fields, "commands") : [],
    constrains: globMatcher(globs),
    appliesTo: globMatcher(listOf(fields, "applies_to")),
    authorizes: globMatcher(page.kind === "constraint" ? [] : listOf(fields, "authorizes")),
    implements: globMatcher(listOf(fields, "implemented_in").map(codePathOf)),
  };
}

/** `src/cart.ts:12 (the reducer)` → `src/cart.ts` */
export function codePathOf(entry: string): string {
  return entry.replace(/ \(.*|:\d[\d-]*$|#.*/, "");
}

export function appliesIn({ scope }: Pick<Rule, "scope">, folder: ScopedFolder): boolean {
  return isShared(scope) ? !folder.isInsideCode || scope === "brain" : folder.hasScope(scope);
}

/** The constraints that code enforces in a folder. */
export function enforcedIn(rules: readonly Rule[], folder: ScopedFolder): Rule[] {
  return rules.filter((rule) => rule.binds && rule.must && appliesIn(rule, folder));
}

/** The active constraints that a scope's pages must respect. */
export function constraintsOf(rules: readonly Rule[], scope: string): Rule[] {
  return rules.filter((rule) => rule.binds && (isShared(rule.scope) || rule.scope === scope));
}

export function isProse({ globs, commands }: Rule): boolean {
  return globs.length === 0 && commands.length === 0;
}

/**
 * The constraints under which a file changes only on the person's yes, since none of `authorities` is a commitment that covers it.
 * The wiki and the log have their own gate.
 */
export function guardsAt(
  rules: readonly Rule[],
  files: readonly ScopedFile[],
  approvals: Approvals,
  authorities = rules,
): Rule[] {
  const open = files.filter(
    (file) =>
      !(file.isHome && /^(?:wiki|log)\//.test(file.path)) &&
      !authorities.some((rule) => isInForce(rule.page, approvals) && appliesIn(rule, file) && rule.authorizes(file.path)),
  );
  return rules.filter((rule) => rule.forbid.length === 0 && open.some((file) => holds(rule, file)));
}

const holds = (rule: Rule, file: ScopedFile): boolean =>
  rule.binds && rule.must && appliesIn(rule, file) && rule.constrains(file.path);

/** A constraint may quote what it forbids, and so may what the home keeps or generates about it. */
const MAY_QUOTE = /^(?:(?:wiki\/(?:_state|.*\/constraints)|sources|log)\/|wiki\/(?:index|[^/]+\/(?:state|roadmap|options))\.md$)/;

/** The constraints that forbid some text in a file. */
export function bansAt(rules: readonly Rule[], files: readonly ScopedFile[]): Rule[] {
  const open = files.filter(({ isHome, path }) => !(isHome && MAY_QUOTE.test(path)));
  return rules.filter((rule) => rule.forbid.length > 0 && open.some((file) => holds(rule, file)));
}

export interface Breach {
  rule: Rule;
  line: number;
  message: string;
}

/** The forbidden text that a change adds. */
export function breachesOf(bans: readonly Rule[], before: string, after: string): Breach[] {
  return bans.flatMap((rule) =>
    rule.forbid.flatMap((pattern) => {
      const line = addedMatch(pattern, before, after);
      return line === undefined
        ? []
        : [{ rule, line, message: `adds text matching /${pattern}/, which is forbidden by ${nameRule(rule)}` }];
    }),
  );
}

export function commandGuards(rules: readonly Rule[], folders: readonly ScopedFolder[], command: string): Rule[] {
  const enforced = new Set(folders.flatMap((folder) => enforcedIn(rules, folder)));
  return [...enforced].filter((rule) => rule.commands.some((pattern) => matches(pattern, command)));
}

/** `"No raw SQL" (wiki/shop/constraints/no-raw-sql.md)` */
export function nameRule({ page }: Rule): string {
  return `"${page.title}" (${page.path})`;
}
