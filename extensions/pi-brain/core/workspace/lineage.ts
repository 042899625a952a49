import type { Edge } from "../links/graph.ts";

const STAGES = ["pitch", "rfc", "epic", "initiative", "decision", "bet", "record"];
/** The header keys by which a page says what it came from. A link in the text says no such thing. */
const DESCENT_KEYS = ["prd", "adr", "decided_by", "parent_epic", "sources"];

export const statesDescent = ({ kind }: Edge): boolean => DESCENT_KEYS.includes(kind);

/** The way from pitch to record through one page, in that order: what it came from and what came of it. */
export function lineageOf(path: string, edgesAt: (path: string) => readonly Edge[], kindOf: (path: string) => string): string[] {
  const stageOf = (page: string): number => STAGES.indexOf(kindOf(page));
  const isDescent = (edge: Edge): boolean =>
    statesDescent(edge) && stageOf(edge.target) !== -1 && stageOf(edge.target) < stageOf(edge.source);
  // No step turns back, so an epic's other work stays out.
  const walk = (from: "source" | "target", to: "source" | "target"): Set<string> => {
    const reached = new Set([path]);
    for (const page of reached)
      for (const edge of edgesAt(page)) if (edge[from] === page && isDescent(edge)) reached.add(edge[to]);
    return reached;
  };
  const pages = [...new Set([...walk("source", "target"), ...walk("target", "source")])];
  return pages.length > 1 ? pages.sort((a, b) => stageOf(a) - stageOf(b)) : [];
}

/** For each file, the links from it and to it. */
export function edgesByPath(edges: readonly Edge[]): Map<string, Edge[]> {
  const byPath = new Map<string, Edge[]>();
  for (const edge of edges)
    for (const path of [edge.source, edge.target]) byPath.get(path)?.push(edge) ?? byPath.set(path, [edge]);
  return byPath;
}
