import { type Approvals, formatPageLine, sealFault } from "../approval/standing.ts";
import type { Entry } from "../pages/entry.ts";
import { classOf } from "../pages/kinds.ts";
import { governedKind, isMarkdown, placeOf } from "../pages/paths.ts";
import { type Lookup, latest } from "../pages/succession.ts";
import { globMatcher, normalizeGlob } from "../rules/globs.ts";
import { appliesIn, codePathOf, isMust, type Rule, type ScopedFile } from "../rules/rules.ts";
import { isGranted } from "../rules/waivers.ts";
import { listOf, textOf } from "../yaml/values.ts";
import { originalOf } from "./citations.ts";
import type { Finding } from "./evidence.ts";

export interface GoverningPage {
  page: Entry;
  /** The header key that ties it to the file. A page that was only found, by `evidence`, informs and never stops anything. */
  through: (typeof TIES)[number] | "evidence" | `successor of ${string}`;
  because: string;
  /** Higher for a narrower tie, and for stronger evidence. */
  score: number;
}

const TIES = ["globs", "applies_to", "authorizes", "implemented_in", "waives"] as const;
/** Evidence alone may outrank a tie to a whole tree, but hardly one to a folder within it. */
const SCORE_PER_FOLDER = 4;

/** The pages whose headers tie them to a file, the most specific first. */
export function pagesGoverning(
  rules: readonly Rule[],
  scopedFiles: readonly ScopedFile[],
  lookup: () => Lookup,
): GoverningPage[] {
  const tied = rules.flatMap((rule) => {
    const ties = scopedFiles.flatMap((scoped) => (appliesIn(rule, scoped) ? tiesOf(rule, scoped.path) : []));
    return ranked(ties).slice(0, 1);
  });
  return withSuccessors(tied, lookup).filter(({ page }) => stands(page));
}

function tiesOf(rule: Rule, path: string): GoverningPage[] {
  const { page } = rule;
  const matchers = {
    globs: rule.constrains,
    applies_to: rule.appliesTo,
    authorizes: rule.authorizes,
    implemented_in: rule.implements,
    waives: (file: string) => isGranted(page) && rule.waives(file),
  };
  return TIES.filter((key) => matchers[key](path)).flatMap((through) => {
    const written =
      through === "globs" ? rule.globs : listOf(page.fields, through === "waives" ? "globs" : through).map(codePathOf);
    const narrowest = written
      .filter((glob) => !glob.startsWith("!") && globMatcher([glob])(path))
      .sort((a, b) => narrowness(b, path) - narrowness(a, path));
    const glob = narrowest[0] ?? "**";
    const until = textOf(page.fields, "until");
    const terms = through === "waives" ? ` from ${textOf(page.fields, "waives")}${until && `, until ${until}`}` : "";
    return { page, through, because: `${through}: ${glob}${terms}`, score: SCORE_PER_FOLDER * (1 + narrowness(glob, path)) };
  });
}

/** How many parts of the path a glob spells out. `*.ts` counts for a little, and the file itself for much. */
function narrowness(glob: string, path: string): number {
  const parts = normalizeGlob(glob).split("/");
  const spelled = parts.reduce((sum, part) => sum + (/^[*.]+$/.test(part) ? 0 : /[*?{]/.test(part) ? 0.2 : 1), 0);
  return spelled + (parts.join("/") === path ? 2 : 0);
}

function stands({ path, kind, status }: Entry): boolean {
  if (placeOf(path).suggestion) return false;
  const standing = classOf(status);
  if (!governedKind(path, kind)) return standing !== "past";
  return standing === "in force" || standing === "done" || status === "superseded";
}

/** An imported proposal counts too, since code and commits cite it. Its status shows that nobody approved it. */
export function mayBeFound(page: Entry): boolean {
  return stands(page) || (page.status === "draft" && originalOf(page) !== "" && !placeOf(page.path).suggestion);
}

/** Adds what was found to what is declared. */
export function withFindings(
  declared: readonly GoverningPage[],
  findings: readonly Finding[],
  lookup: () => Lookup,
): GoverningPage[] {
  const found = findings.map(({ page, score, reasons }) => ({
    page,
    score,
    through: "evidence" as const,
    because: reasons.slice(0, 2).join("; "),
  }));
  const byPath = new Map(withSuccessors(found, lookup).map((other) => [other.page.path, other]));
  const backed = declared.map((tie) => {
    const backing = byPath.get(tie.page.path)?.score ?? 0;
    byPath.delete(tie.page.path);
    // Among ties that are equally narrow, the evidence decides.
    return { ...tie, score: Math.max(backing, tie.score + SCORE_PER_FOLDER * Math.tanh(backing / 10)) };
  });
  return ranked([...backed, ...[...byPath.values()].filter(({ page }) => mayBeFound(page))]);
}

/** The pages of several files together. A close tie to one of them counts for more than loose ties to many. */
export function combined(byFile: ReadonlyMap<string, readonly GoverningPage[]>): (GoverningPage & { files: string[] })[] {
  const all = [...byFile].flatMap(([file, pages]) => {
    // An index or a hub touches on every decision, and so says little about which of them a change is about.
    const breadth = pages.reduce((sum, { score }) => sum + score, 0);
    const isProse = isMarkdown(file) && !pages.some(({ page }) => originalOf(page) === file);
    return pages.map((found) => ({ ...found, file, score: (found.score * (isProse ? 0.6 : 1)) / breadth ** 0.4 }));
  });
  return ranked(
    [...Map.groupBy(ranked(all), ({ page }) => page.path).values()].flatMap((group) => {
      const best = group.find(({ through }) => through !== "evidence") ?? group[0];
      const score = group.reduce((sum, found) => sum + found.score ** 4, 0) ** 0.25;
      return best ? [{ ...best, score, files: [...new Set([best, ...group].map(({ file }) => file))] }] : [];
    }),
  );
}

/** At the same score, a constraint comes first. */
function ranked<Found extends GoverningPage>(pages: readonly Found[]): Found[] {
  const isConstraint = ({ page }: Found): number => Number(page.kind === "constraint");
  return pages.toSorted((a, b) => b.score - a.score || isConstraint(b) - isConstraint(a));
}

/** A superseded page gives way to its successor, unless that has a tie of its own. */
function withSuccessors(pages: readonly GoverningPage[], lookup: () => Lookup): GoverningPage[] {
  const byPath = new Map<string, GoverningPage>();
  for (const found of pages) {
    const page = found.page.status === "superseded" ? latest(found.page, lookup()) : found.page;
    const successor = `successor of ${found.page.path}` as const;
    const through = found.through === "evidence" ? found.through : successor;
    if (page === found.page) byPath.set(page.path, found);
    else if (!byPath.has(page.path)) byPath.set(page.path, { ...found, page, through, because: successor });
  }
  return ranked([...byPath.values()]);
}

/** Whether the agent must have seen this page before it changes the file. It hears of a waiver when one lets it through. */
export function isBinding({ page }: GoverningPage, approvals: Approvals): boolean {
  return page.kind !== "waiver" && classOf(page.status) !== "past" && (page.kind === "constraint" || !sealFault(page, approvals));
}

/** A `should`, a `may` or a page that needs no approval: it informs, and never stops anything. */
export function isAdvice({ page }: GoverningPage): boolean {
  return page.kind === "constraint" ? !isMust(page) : !governedKind(page.path, page.kind);
}

export function reasonOf({ through, because }: GoverningPage): string {
  return through === "evidence" ? `found: ${because}` : because;
}

export function formatGoverningPage({ page }: GoverningPage, approvals: Approvals, reason: string): string {
  return `- ${formatPageLine(page, approvals)}${reason && ` (${reason})`}${page.gist && `: ${page.gist}`}`;
}
