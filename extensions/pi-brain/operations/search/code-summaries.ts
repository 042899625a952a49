import { join } from "node:path";
import { late } from "../../core/late.ts";
import { clip, oneLine } from "../../core/text.ts";
import { exists, realPath } from "../../store/disk/files.ts";
import { findRepositoryRoot } from "../../store/git/main-checkout.ts";
import type { Home } from "../../store/home/home.ts";
import { findRepositories } from "../../store/repositories/links.ts";
import { type FileSummary, isCurrent, readSummaries, SUMMARIES } from "../../store/repositories/summaries.ts";
import type { Context } from "../context.ts";

const MAX_HITS = 5;
const MAX_LISTED = 30;

export interface CodeHit extends Omit<FileSummary, "digest"> {
  /** The repository that `path` starts in. */
  root: string;
  score: number;
}

const formatSummary = ({ path, summary }: Omit<FileSummary, "digest">): string =>
  `${oneLine(path)}\n  ${clip(oneLine(summary), 300)}`;

/** The repository at hand or, from the home or for named scopes, those of the home's scopes. */
async function repositoriesFor({ cwd, env }: Context, home: Home, scopes: readonly string[]): Promise<string[]> {
  const here = findRepositoryRoot(cwd);
  if (here && here !== home.root && scopes.length === 0) return [here];
  const { folders } = await findRepositories(home, cwd, env);
  const wanted = [...folders].filter(([scope]) => scopes.length === 0 || scopes.includes(scope));
  return [...new Set([...wanted.map(([, folder]) => folder), ...(here && scopes.length === 0 ? [here] : [])])];
}

/** The source files whose summaries best answer a question. A file that changed since its summary is left out. */
export async function searchSummaries(
  context: Context,
  home: Home,
  question: string,
  scopes: readonly string[],
): Promise<{ hits: CodeHit[]; lines: string[] }> {
  const roots = (await repositoriesFor(context, home, scopes)).filter((root) => exists(join(root, SUMMARIES)));
  if (roots.length === 0) return { hits: [], lines: [] };
  const { rankDocuments } = await late(() => import("../../core/search/loose.ts"));
  const documents = roots.flatMap((root) =>
    readSummaries(root).map((file) => ({ root, file, title: "", labels: file.path, body: file.summary, bodyLine: 1 })),
  );
  const hits = rankDocuments(question, documents, 4 * MAX_HITS)
    .filter(({ document }) => isCurrent(document.root, document.file))
    .slice(0, MAX_HITS)
    .map(({ document: { root, file }, score }) => ({ root, path: file.path, summary: file.summary, score }));
  const lines = [...Map.groupBy(hits, ({ root }) => root)].flatMap(([root, found]) => [
    `Code in ${root}, by a model's summaries:`,
    ...found.map(formatSummary),
  ]);
  return { hits, lines };
}

/** Gives the current summary of any absolute file in the repository that holds `place`. */
export function summariesAround(place: string): (file: string) => string | undefined {
  const root = findRepositoryRoot(place);
  if (!root) return () => undefined;
  const byFile = new Map(readSummaries(root).map((entry) => [join(root, entry.path), entry]));
  return (file) => {
    const entry = byFile.size > 0 ? byFile.get(realPath(file)) : undefined;
    return entry && isCurrent(root, entry) ? entry.summary : undefined;
  };
}

/** For an overview: the current summaries of one file, or of those in a folder, the shallowest first. */
export function summaryLines(root: string, folder = ""): string[] {
  const depthOf = ({ path }: FileSummary): number => path.split("/").length;
  const inside = readSummaries(root)
    .filter(({ path }) => folder === "" || path === folder || path.startsWith(`${folder}/`))
    .sort((a, b) => depthOf(a) - depthOf(b));
  const limit = folder === "" ? MAX_LISTED / 3 : MAX_LISTED;
  const shown = inside.slice(0, limit).filter((entry) => isCurrent(root, entry));
  const more = inside.length > limit ? [`… and ${inside.length - limit} more (give a path)`] : [];
  return shown.length === 0 ? [] : ["Files, by a model's summaries:", ...shown.map(formatSummary), ...more];
}
