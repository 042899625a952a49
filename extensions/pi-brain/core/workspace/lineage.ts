import type { Edge } from "../links/graph.ts";
import { nameOf } from "./model.ts";

const STAGES = ["pitch", "rfc", "epic", "initiative", "decision", "bet", "record"];
const DERIVING_KEYS = ["prd", "adr", "decided_by", "parent_epic", "sources"];

/**
 * The way from pitch to record through one page, in that order: what it came from and what came of it.
 * A link in the text is a step only where no header key could say it. No step turns back, so an epic's other work stays out.
 */
export function lineageOf(path: string, edgesAt: (path: string) => readonly Edge[], kindOf: (path: string) => string): string[] {
  const stageOf = (page: string): number => STAGES.indexOf(kindOf(page));
  const isStep = ({ kind, source, target }: Edge): boolean =>
    DERIVING_KEYS.includes(kind) ||
    nameOf(source) === nameOf(target) ||
    [kindOf(source), kindOf(target)].sort().join() === "decision,initiative" ||
    [source, target].some((page) => ["pitch", "rfc"].includes(kindOf(page)));
  const walk = (direction: number): Set<string> => {
    const reached = new Set([path]);
    for (const page of reached) {
      for (const edge of edgesAt(page)) {
        const other = edge.source === page ? edge.target : edge.source;
        if (stageOf(other) !== -1 && Math.sign(stageOf(other) - stageOf(page)) === direction && isStep(edge)) reached.add(other);
      }
    }
    return reached;
  };
  const pages = stageOf(path) === -1 ? [] : [...new Set([...walk(-1), ...walk(1)])];
  return pages.length > 1 ? pages.sort((a, b) => stageOf(a) - stageOf(b)) : [];
}
