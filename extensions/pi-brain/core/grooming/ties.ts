import { posix } from "node:path";
import type { Edge } from "../links/graph.ts";
import type { Entry } from "../pages/entry.ts";
import { classOf } from "../pages/kinds.ts";

const MAX_GLOBS = 12;

/** Globs for some of a repository's files: a whole folder where they are most of it, else each file. None if they are scattered. */
export function globsFor(files: readonly string[], all: readonly string[]): string[] {
  const globs = [...Map.groupBy(files, posix.dirname)].flatMap(([folder, inside]) => {
    const isMost = inside.length >= 3 && inside.length * 2 > all.filter((path) => path.startsWith(`${folder}/`)).length;
    return isMost && folder !== "." ? [`${folder}/**`] : inside;
  });
  const widest = globs.filter(
    (glob) => !globs.some((other) => other !== glob && other.endsWith("/**") && glob.startsWith(other.slice(0, -2))),
  );
  return widest.length > MAX_GLOBS ? [] : widest.sort();
}

/** Each active constraint that rests on a superseded decision, and does not name its successor. */
export function outlivedConstraints(
  pages: readonly Entry[],
  all: readonly Entry[],
  edges: readonly Edge[],
): { constraint: Entry; decision: Entry }[] {
  const decisions = new Map(all.filter(({ kind }) => kind === "decision").map((page) => [page.path, page]));
  const bySource = Map.groupBy(edges, ({ source }) => source);
  const has = (source: string, kind: string, target: string): boolean =>
    (bySource.get(source) ?? []).some((edge) => edge.kind === kind && edge.target === target);
  return pages
    .filter(({ kind, status }) => kind === "constraint" && classOf(status) === "in force")
    .flatMap((constraint) => {
      const named = (bySource.get(constraint.path) ?? []).flatMap(({ target }) => decisions.get(target) ?? []);
      const isSucceeded = (old: Entry): boolean =>
        named.some(({ path }) => has(old.path, "superseded_by", path) || has(path, "supersedes", old.path));
      const decision = named.find((page) => page.status === "superseded" && !isSucceeded(page));
      return decision ? [{ constraint, decision }] : [];
    });
}
