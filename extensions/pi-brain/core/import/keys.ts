import { posix } from "node:path";
import { commonOrder, readDate } from "../dates.ts";
import type { Resolver } from "../links/resolve.ts";
import { CONFIDENCES, claimsApproval } from "../pages/kinds.ts";
import { pageId } from "../pages/paths.ts";
import { clip } from "../text.ts";
import { type Fields, fieldOf, isFields, textOf, wordOf } from "../yaml/values.ts";
import type { FieldChanges } from "../yaml/write.ts";
import type { Adr } from "./adr.ts";

/** The header keys that an imported file gets, and what the person should know about them. */
export interface Keys {
  keys: FieldChanges;
  remarks: string[];
}

/** A note keeps its own status, which claims nothing. Only a person gives high confidence, and only this home gives seals. */
export function noteKeys(fields: Fields, byPerson: boolean): Keys {
  const confidence = wordOf(fields, "confidence");
  const keepsConfidence = CONFIDENCES.includes(confidence) && (byPerson || confidence !== "high");
  const keys = {
    kind: "note",
    ...(textOf(fields, "status") === "" && { status: "draft" }),
    ...(!keepsConfidence && { confidence: "low" }),
    ...(isFields(fieldOf(fields, "approved")) && { approved: undefined }),
  };
  return { keys, remarks: [] };
}

export interface AdrFolder {
  /** By their paths in the folder. */
  adrs: ReadonlyMap<string, Adr>;
  resolve: Resolver;
  /** Where each goes in the home. */
  moves: ReadonlyMap<string, string>;
  /** The status of an ADR that states none. */
  unstated(path: string): string;
}

/** The keys of each ADR. Supersession is written on both sides, and dates are read as the folder's other dates prove. */
export function adrKeys(folder: AdrFolder): Map<string, Keys> {
  const { adrs, moves, unstated } = folder;
  const order = commonOrder([...adrs.values()].map(({ date }) => date));
  const { successors, predecessors } = supersession(folder);
  const idsOf = (paths: ReadonlySet<string>): string | string[] => {
    const ids = [...paths].map((path) => pageId(moves.get(path) ?? path));
    return ids.length === 1 ? String(ids[0]) : ids;
  };

  const keysOf = (path: string, adr: Adr): Keys => {
    const [newer, older] = [successors.get(path), predecessors.get(path)];
    const unsaid = newer ? "superseded" : unstated(path);
    const status = adr.status ?? (adr.stated ? "draft" : unsaid);
    const date = adr.date ? readDate(adr.date, order) : readDate(posix.basename(path).slice(0, 10));
    const standsDespiteSuccessor = newer !== undefined && (status === "accepted" || status === "draft");
    const remarks = [
      adr.stated &&
        !adr.status &&
        status === "draft" &&
        `The status "${clip(adr.stated, 60)}" is unknown or no clear approval, so it is a draft.`,
      adr.date && !date && `The date "${clip(adr.date, 60)}" is ambiguous or no day, so none was set. Write it as YYYY-MM-DD.`,
      standsDespiteSuccessor && `It stays ${status} as it says, though ${[...newer][0]} claims to supersede it.`,
      status === "superseded" && !newer && "It is superseded, but its successor is not in the folder.",
    ];
    const keys = {
      kind: "decision",
      status,
      confidence: claimsApproval(status) ? "medium" : "low",
      approved: undefined,
      ...(date && { created: date }),
      ...(adr.deciders.length > 0 && { deciders: adr.deciders }),
      ...(older && { supersedes: idsOf(older) }),
      ...(newer && !standsDespiteSuccessor && { superseded_by: idsOf(newer) }),
    };
    return { keys, remarks: remarks.filter((remark): remark is string => Boolean(remark)) };
  };
  return new Map([...adrs].map(([path, adr]) => [path, keysOf(path, adr)]));
}

type Relation = Map<string, Set<string>>;

function supersession({ adrs, resolve }: AdrFolder): { successors: Relation; predecessors: Relation } {
  const successors: Relation = new Map();
  const predecessors: Relation = new Map();
  const add = (relation: Relation, from: string, to: string): void => {
    relation.set(from, (relation.get(from) ?? new Set<string>()).add(to));
  };
  for (const [path, { status, supersedes, supersededBy }] of adrs) {
    const find = (spellings: readonly string[]): string[] =>
      spellings
        .flatMap((target) => resolve(path, { kind: "markdown", target }) ?? resolve(path, { kind: "supersedes", target }) ?? [])
        .filter((other) => other !== path && adrs.has(other))
        .slice(0, 1);
    for (const newer of supersededBy.flatMap(find)) {
      add(successors, path, newer);
      add(predecessors, newer, path);
    }
    for (const older of supersedes.flatMap(find)) {
      add(predecessors, path, older);
      // A proposal has replaced nothing yet.
      if (status !== undefined && status !== "draft" && status !== "rejected") add(successors, older, path);
    }
  }
  return { successors, predecessors };
}
