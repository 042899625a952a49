import type { PathMatcher } from "../../rules/globs.ts";
import { clip, oneLine, type Splice } from "../../text.ts";
import type { Checkout } from "../checkout.ts";
import type { Difference, DriftKind, Mismatch } from "../compare.ts";
import type { Intent, Origin, Part } from "../parts.ts";
import { alternativesOf, type ObjectShape, spell } from "../shape.ts";
import type { Document } from "./document.ts";

/** What a comparison is given. */
export interface Subject {
  intent: Intent;
  checkout: Checkout;
  /** A page's `implemented_in`, if it has one. */
  areaOf(page: string): Area | undefined;
  /** The built file, where that stands in for a repository. Whatever is missing goes there. */
  onlyFile?: string;
  /** The `types` target is compared in the same run, so no other need fall back on it. */
  skipsTypes?: boolean;
}

export interface Area {
  globs: readonly string[];
  covers: PathMatcher;
}

/** A change to one file that removes a drift. Fixes of one comparison can be made together. */
export type Fix = { path: string } & (
  | {
      splices: Splice[];
      /** What the file starts with, if it is new. */
      opening?: string;
    }
  | { document: Document; mutate(): void }
);

export interface Finding {
  name: string;
  /** `null` for the whole declaration. */
  field: string | null;
  /** In the repository. For what is nowhere in it, the block's place in the home. */
  path: string;
  line: number;
  message: string;
  /** The block that asks for it. */
  intent: Origin;
}

export interface Drift extends Finding {
  kind: DriftKind;
  /** Or why a person must make the change. */
  fix: Fix | string;
  /** A stub or a `todo` holds its place, and is drift until somebody writes it. */
  isUnwritten?: true;
}

/** What one comparison found. */
export class Findings {
  readonly drift: Drift[] = [];
  readonly unchecked: Finding[] = [];
  /** How many models, functions, endpoints or cases were compared. */
  compared = 0;
  /** The packages that the compared code needs, and that are not installed. */
  missingPackages: readonly string[] = [];

  add({ drift, unchecked, missingPackages }: Findings): this {
    this.drift.push(...drift);
    this.unchecked.push(...unchecked);
    this.missingPackages = [...new Set([...this.missingPackages, ...missingPackages])];
    return this;
  }

  /** Notes findings on one part, at `place` unless they have one of their own. */
  about({ name, origin }: Pick<Part, "name" | "origin">, place: Origin = origin): Notes {
    const finding = (field: string | null, message: string, at: Origin): Finding => ({
      name,
      field,
      path: at.path,
      line: at.line,
      message: clip(oneLine(message), 600),
      intent: origin,
    });
    const notes: Notes = {
      drift: (kind, field, message, fix, at = place) => this.drift.push({ kind, ...finding(field, message, at), fix }),
      unwritten: (field, message, at = place) =>
        this.drift.push({
          kind: "missing_in_code",
          ...finding(field, message, at),
          fix: "a person or the agent must write it",
          isUnwritten: true,
        }),
      unchecked: (field, why, at = place) => this.unchecked.push(finding(field, why, at)),
      difference(difference, fixOf, at, field = (difference.want ?? difference.have)?.name ?? null) {
        if (difference.kind === "unchecked") notes.unchecked(field, difference.why, at);
        else notes.drift(difference.kind, field, difference.describe(), fixOf(difference), at);
      },
    };
    return notes;
  }
}

export interface Notes {
  drift(kind: DriftKind, field: string | null, message: string, fix: Fix | string, at?: Origin): void;
  unwritten(field: string | null, message: string, at?: Origin): void;
  unchecked(field: string | null, why: string, at?: Origin): void;
  difference(difference: Difference, fixOf: (mismatch: Mismatch) => Fix | string, at?: Origin, field?: string | null): void;
}

/** A model lists all of its fields. Notes it if the code also takes others, as an index signature or a loose schema does. */
export function reportFurtherKeys({ index }: ObjectShape, notes: Notes): void {
  if (!index || alternativesOf(index).length === 0) return;
  const message = `the code also has any other key, as ${spell(index)}, and the intent lists all of its fields`;
  notes.drift("extra_in_code", null, message, "only a person can tell what uses the other keys");
}

/** `Cart.total`, or `Cart` */
export function labelOf({ name, field }: Pick<Finding, "name" | "field">): string {
  return clip(oneLine(field === null ? name : `${name}${/\s/.test(name + field) ? ": " : "."}${field}`), 160);
}

/** The items in the first tier that has any, or else all. */
export function preferring<Item>(items: readonly Item[], ...tiers: ((item: Item) => boolean)[]): Item[] {
  return tiers.reduce((best, isPreferred) => (best.some(isPreferred) ? best.filter(isPreferred) : best), [...items]);
}
