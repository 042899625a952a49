import type { Entry } from "../pages/entry.ts";
import { classOf } from "../pages/kinds.ts";
import { isConstraint, isShared, placeOf } from "../pages/paths.ts";
import { fieldOf, listOf, textOf, wordOf } from "../yaml/values.ts";
import { globMatcher, type PathMatcher } from "./globs.ts";
import { guard, RULE_KINDS } from "./kinds/all.ts";
import type { RuleKind } from "./kinds/kind.ts";
import { RULE_KEYS, Settings } from "./settings.ts";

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
  /** False for `should`, which warns, and for `may`, which only informs. */
  must: boolean;
  globs: string[];
  /** What it holds the files under its globs to. */
  checks: { kind: RuleKind; values: string[] }[];
  commands: string[];
  /** The keys whose values cannot be read. What they might forbid is stopped. */
  lost: string[];
  constrains: PathMatcher;
  /** Ties the page to paths, and permits nothing. */
  appliesTo: PathMatcher;
  authorizes: PathMatcher;
  implements: PathMatcher;
  /** For a waiver, the files that it excuses. */
  waives: PathMatcher;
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
  const { fields, status } = page;
  const place = placeOf(page.path);
  const [isOne, isWaiver] = [isConstraint(page), page.kind === "waiver"];
  const settings = new Settings(isOne ? fields : {});
  const lost = RULE_KEYS.filter((key) => settings.isLost(key));
  const keyed = RULE_KINDS.map((kind) => ({ kind, values: settings.list(kind.key) })).filter(({ values }) => values.length > 0);
  const written = settings.list("globs");
  const isAboutFiles = written.length > 0 || keyed.length > 0 || lost.some((key) => key !== "commands");
  // Exclusions alone mean every other path.
  const isEverywhere = isAboutFiles && written.every((glob) => glob.startsWith("!"));
  const globs = lost.includes("globs") ? ["**"] : isEverywhere ? ["**", ...written] : written;
  // A slip in the status of a page that was approved does not retire it.
  const isActive = classOf(status) === "in force" || (!classOf(status) && fieldOf(fields, "approved") !== undefined);
  return {
    page,
    scope: ((isOne || isWaiver) && textOf(fields, "scope")) || place.scope || "org",
    binds: isOne && isActive && !place.suggestion,
    must: isMust(page),
    globs,
    checks: isAboutFiles && keyed.length === 0 ? [{ kind: guard, values: [] }] : keyed,
    commands: settings.list("commands"),
    lost,
    constrains: globMatcher(globs),
    appliesTo: globMatcher(listOf(fields, "applies_to")),
    authorizes: globMatcher(isOne || isWaiver ? [] : listOf(fields, "authorizes")),
    implements: globMatcher(listOf(fields, "implemented_in").map(codePathOf)),
    waives: globMatcher(isWaiver ? listOf(fields, "globs") : []),
  };
}

/** `src/cart.ts:12 (the reducer)` → `src/cart.ts` */
export function codePathOf(entry: string): string {
  return entry.replace(/ \(.*|:\d[\d-]*$|#.*/, "");
}

export function appliesIn({ scope }: Pick<Rule, "scope">, folder: ScopedFolder): boolean {
  return isShared(scope) ? !folder.isInsideCode || scope === "brain" : folder.hasScope(scope);
}

/** The constraints that code holds changes to in a folder: a `must` with errors, a `should` with warnings. */
export function enforcedIn(rules: readonly Rule[], folder: ScopedFolder): Rule[] {
  return rules.filter((rule) => rule.binds && appliesIn(rule, folder) && wordOf(rule.page.fields, "severity") !== "may");
}

/** The active constraints that a scope's pages must respect. */
export function constraintsOf(rules: readonly Rule[], scope: string): Rule[] {
  return rules.filter((rule) => rule.binds && (isShared(rule.scope) || rule.scope === scope));
}

export function isProse({ globs, commands }: Rule): boolean {
  return globs.length === 0 && commands.length === 0;
}

/** `"No raw SQL" (wiki/shop/constraints/no-raw-sql.md)` */
export function nameRule({ page }: Rule): string {
  return `"${page.title}" (${page.path})`;
}
