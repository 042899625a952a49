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
}

export interface Reference {
  id: string;
  title: string;
  detail?: string;
  standing?: Standing;
  /** Where in the file to land. */
  line?: number;
  /** In a way from pitch to record, the ids that it came from. */
  from?: string[];
}

export interface Detail extends ViewNode {
  /** The body of `markdown` is HTML in the browser, that of `image` its address, and `binary` has none. */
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
  /** Set where the answer is not yes or no, but what to do about secrets in the text. */
  aboutSecrets?: true;
}

export interface Preview {
  question?: Question;
  /** The lines of the question that should give the person pause. */
  warnings?: string[];
  /** Why the page cannot be approved yet. */
  refusal?: { cause: string; shown: string };
  /** The ways of saying no that fit the page. */
  choices: { reject: boolean; restore: boolean };
  /** How a page that was never approved differs from the last commit. */
  diff?: string;
}

/** A file as an editor holds it. A file that is not there has the revision "". */
export interface Stored {
  text: string;
  revision: string;
}

/** Names one state of one draft. Each tab has its own draft of a page, so no tab writes over another's. */
export interface DraftMark {
  id: string;
  tab: string;
  /** When it was last typed in, in milliseconds. */
  at: number;
}

/** Unsaved text. `revision` and `base` are the file that it started from. */
export interface Draft extends Stored, DraftMark {
  base?: string;
  /** The draft that this one took over, which goes unless it was typed in since. */
  replaces?: DraftMark;
  /** The entry of the trash that this one came from. */
  restores?: string;
  /** Where the page is now, if it has moved. */
  movedTo?: string;
}

export interface Trashed {
  entry: string;
  id: string;
  title: string;
  at: number;
  /** Set for text that was discarded or saved over. Without it, a page was deleted. */
  draft?: Draft;
}

/** What is wrong with a text that is being typed, and how it would look. */
export interface Checked {
  problems: { line: number; message: string; severity: "error" | "warning" }[];
  html: string;
}

export interface Done {
  message: string;
  /** Where the page now is. */
  id?: string;
  /** The entry of the trash that holds what was removed. */
  undo?: string;
  /** The file, where it now holds all that was typed. */
  saved?: Stored;
  /** The message should stay until it is read. */
  isWarning?: boolean;
}

export const PERSONAL = "personal/";
export const REPO = "repo/";
export const TAG = "tag/";
export const GHOST = "ghost/";
export const REVIEW = "review";
export const HEALTH = "health";
export const LOG = "log";
export const TRASH = "trash";
export const LINEAGE = "From pitch to record";

export const parentOf = (id: string): string => id.slice(0, Math.max(0, id.lastIndexOf("/")));
export const nameOf = (id: string): string => id.slice(id.lastIndexOf("/") + 1);

/** `ADR — Use Postgres` → `Use Postgres`, where space is short and the shelf says the rest. */
export const shortTitle = (title: string): string =>
  title.replace(/^(?:ADR|PRD|RFC|Bet|Epic|Pitch|Record|Constraint)(?: [—–-]|:) (?=.)/, "");

/** A place in a page: a heading or a block by its anchor, or a line. */
export interface Spot {
  anchor?: string | undefined;
  line?: number | undefined;
}

/** `wiki/org/a b.md` → `#/wiki/org/a%20b.md`, which is also safe as a Markdown link's destination. */
export function addressOf(id: string, { anchor, line }: Spot = {}): string {
  const encode = (text: string): string =>
    encodeURIComponent(text.toWellFormed()).replaceAll("%2F", "/").replaceAll("(", "%28").replaceAll(")", "%29");
  return `#/${encode(id)}${line ? `?line=${line}` : ""}${anchor ? `#${encode(anchor)}` : ""}`;
}

export function readAddress(address: string): Spot & { id: string } {
  const [, path = "", query = "", anchor = ""] = /^#\/([^#?]*)([^#]*)#?(.*)$/s.exec(address) ?? [];
  const line = Number(/^\?line=(\d+)/.exec(query)?.[1]) || undefined;
  try {
    return { id: decodeURIComponent(path).replace(/\/$/, ""), anchor: decodeURIComponent(anchor), line };
  } catch {
    return { id: path, anchor, line };
  }
}

export const isPageNode = ({ kind }: ViewNode): boolean => !["source", "inbox", "file", "code"].includes(kind);

export function referenceTo({ id, title, kind, status, standing }: ViewNode, detail?: string): Reference {
  return { id, title, standing, detail: detail ?? [kind, status].filter(Boolean).join(" · ") };
}
