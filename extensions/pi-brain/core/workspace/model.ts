// What the workspace's server, its browser client and the terminal explorer say to each other.
//
// An id is a path. `wiki/…` and `sources/…` are in the team's home, `personal/…` in the personal brain,
// `repo/<name>/…` in a repository. `tag/<name>` and `ghost/<target>` name no file.

/** `sealed` names no writer, but a person has approved the text. */
export type Provenance = "human" | "agent" | "generated" | "external" | "sealed" | "unrecorded";

/** How far a reader may rely on something. `fault` claims an approval that it does not have. */
export type Standing = "approved" | "waiting" | "fault" | "past" | "free";

export interface ViewNode {
  id: string;
  title: string;
  /** A page's kind, or `source`, `inbox`, `file` or `code`. */
  kind: string;
  status: string;
  provenance: Provenance;
  standing: Standing;
  tags?: string[];
}

export interface Listing {
  title: string;
  readOnly: boolean;
  nodes: ViewNode[];
  /** Unsaved text by id. */
  drafts: [string, Draft][];
}

export interface Reference {
  id: string;
  title: string;
  detail?: string;
  standing?: Standing;
}

export interface Detail extends ViewNode {
  /** `markdown` holds links to ids. `image` and `binary` have no text. */
  format: "markdown" | "code" | "image" | "binary";
  body: string;
  confidence: string;
  /** The seal, in words. */
  seal: string;
  /** Who wrote it, in words. "" where nothing says. */
  origin: string;
  /** The header's other values. */
  facts: [string, string][];
  problems: string[];
  /** Set where the file may be edited. */
  revision?: string;
  canDelete: boolean;
}

export interface RailSection {
  title: string;
  entries: Reference[];
  total: number;
}

export interface Links {
  /** Pairs of ids. */
  edges: [string, string][];
  /** The dead links, then the pages that nothing links to. */
  health: RailSection[];
}

export interface Queue {
  waiting: Reference[];
  inbox: { id: string; date: string; kind: string; scope: string; summary: string; about?: string }[];
}

/** What a person is asked. Their yes is the `digest`, so it holds for this text and no other. */
export interface Question {
  title: string;
  body: string;
  digest: string;
}

export interface Preview {
  question?: Question;
  /** Why the page cannot be approved yet. */
  refusal?: { cause: string; shown: string };
  /** How it differs from the last commit. */
  diff?: string;
}

/** A file as an editor holds it. A file that is not there has the revision "". */
export interface Draft {
  text: string;
  revision: string;
}

export interface Done {
  message: string;
  /** Where the page now is. */
  id?: string;
  /** Brings a deleted page back. */
  undo?: string;
}

export const PERSONAL = "personal/";
export const REPO = "repo/";
export const TAG = "tag/";
export const GHOST = "ghost/";
export const REVIEW = "review";
export const HEALTH = "health";

export const parentOf = (id: string): string => id.slice(0, Math.max(0, id.lastIndexOf("/")));
export const nameOf = (id: string): string => id.slice(id.lastIndexOf("/") + 1);

/** `ADR — Use Postgres` → `Use Postgres`, where space is short and the shelf says the rest. */
export const shortTitle = (title: string): string =>
  title.replace(/^(?:ADR|PRD|RFC|Bet|Epic|Pitch|Record|Constraint)(?: [—–-]|:) (?=.)/, "");

/** `wiki/org/a b.md` → `#/wiki/org/a%20b.md`, which is also safe as a Markdown link's destination. */
export function addressOf(id: string): string {
  const encoded = encodeURIComponent(id.toWellFormed()).replaceAll("%2F", "/");
  return `#/${encoded.replaceAll("(", "%28").replaceAll(")", "%29")}`;
}

/** The id in an address, and the heading that follows it. */
export function readAddress(address: string): { id: string; heading: string } {
  const [, path = "", heading = ""] = /^#\/([^#?]*)[^#]*#?(.*)$/s.exec(address) ?? [];
  try {
    return { id: decodeURIComponent(path).replace(/\/$/, ""), heading: decodeURIComponent(heading) };
  } catch {
    return { id: path, heading };
  }
}

export function referenceTo({ id, title, kind, status, standing }: ViewNode, detail?: string): Reference {
  return { id, title, standing, detail: detail ?? [kind, status].filter(Boolean).join(" · ") };
}
