/** A reference from a page to something else, as it was written. */
export interface Link {
  /** `markdown`, `wiki`, `citation`, or the header key that holds it. */
  kind: string;
  /** Without its anchor. */
  target: string;
  /** The other side of `[[a|b]]`: older homes put the target last. */
  alternative?: string;
  line: number;
  inHeader?: true;
  /** Inside a section that the product generates. */
  generated?: true;
}

/** Header keys whose values name pages. */
export const PAGE_KEYS = ["related", "supersedes", "superseded_by", "parent_epic", "prd", "adr", "decided_by", "waives"];
