import type { Entry } from "../pages/entry.ts";

/** Of a source, only the path and the end of the digest: a home has many, and each hook stores them. */
interface Fact extends Pick<Entry, "path" | "digest">, Partial<Pick<Entry, "kind" | "status" | "seal">> {
  /** The digest in its seal, which stays the same when only line ends or spaces change. */
  approval?: string | null;
}

/** A `Fact` for each source, constraint and page that claims approval. It is JSON text, since it is compared far more often than read. */
export type Facts = string;

const byPath = (facts: Facts): Map<string, Fact> => new Map(JSON.parse(facts).map((fact: Fact) => [fact.path, fact]));

/** What changed between two moments that only a person, or nobody, may change. */
export function findTampering(
  earlier: Facts,
  later: Facts,
  exists: (path: string) => boolean,
): { path: string; message: string }[] {
  if (earlier === later) return [];
  const [before, after] = [byPath(earlier), byPath(later)];
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((path) => {
    const [old, next] = [before.get(path), after.get(path)];
    const message = old?.digest === next?.digest ? undefined : describeChange(old, next, () => exists(path));
    return message ? [{ path, message }] : [];
  });
}

function describeChange(old: Fact | undefined, next: Fact | undefined, exists: () => boolean): string | undefined {
  if ((old ?? next)?.path.startsWith("sources/")) return old && `a source was ${next ? "changed" : "deleted"}`;
  const what = old?.kind === "constraint" ? "a constraint" : "an approved page";
  if (!next && !exists()) return `${what} was deleted`;
  const [was, is] = [old?.seal ?? "none", next?.seal ?? "none"];
  if (is === "none") return was === "none" ? undefined : `${what} lost its approval`;
  if (is === "valid") return was === "valid" && old?.approval === next?.approval ? undefined : "it has a new seal of approval";
  if (was === "valid") return "its seal is broken";
  return was === "none" || old?.status !== next?.status
    ? `its status now claims approval (${next?.status})`
    : `${what} was changed`;
}

/** Whether any line of the old log is gone. A merge may put new lines anywhere. */
export function isLogRewritten(before: string, after: string): boolean {
  if (after.startsWith(before)) return false;
  const kept = new Set(after.split("\n").map((line) => line.trim()));
  return before.split("\n").some((line) => line.trim() !== "" && !kept.has(line.trim()));
}
