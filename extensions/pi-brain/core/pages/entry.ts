import type { Problem } from "../problems.ts";
import type { Fields } from "../yaml/values.ts";
import type { Link } from "./link.ts";

/**
 * - `none`: the page claims no approval, and carries no seal.
 * - `valid`: a person approved exactly this text.
 * - `missing`, `broken`: its status claims approval, but nobody sealed it, or it changed since.
 */
export type Seal = "none" | "valid" | "missing" | "broken";

/** What lists and search results show of a file. */
export interface Summary {
  path: string;
  /** `file` is anything that is only a link's target, such as an image. */
  type: "page" | "source" | "inbox" | "file";
  title: string;
  /** In lower case, as are status and confidence, and never an alias: `adr` is `decision`. */
  kind: string;
  status: string;
  confidence: string;
  scope: string;
  seal: Seal;
  /** The day of its decision, else of its writing, as YYYY-MM-DD, or "". */
  date: string;
}

/** All that the catalog knows of a file. */
export interface Entry extends Summary {
  fields: Fields;
  /** For a commitment or a record, how its main section starts. */
  gist: string;
  /** For an approved ADR, the options that it turned down. */
  alternatives: string[];
  links: Link[];
  /** The `#tags` in a page's text. Only the workspace's listing reads them back from the catalog. */
  textTags?: string[];
  /** What is wrong with the file itself, whatever else the home holds. */
  problems: Problem[];
  /** The digest of its bytes. */
  digest: string;
}

/** The four fields by which JSON results name a page. */
export function briefly({ path, title, kind, status }: Summary): Pick<Summary, "path" | "title" | "kind" | "status"> {
  return { path, title, kind, status };
}
