import { decidersOf } from "../approval/dates.ts";
import { type Approvals, sealFault } from "../approval/standing.ts";
import { withoutLinks, withoutWikilinks } from "../markdown/patterns.ts";
import { noteSource, noteTags } from "../notes/note.ts";
import type { Entry, Summary } from "../pages/entry.ts";
import { classOf, findKind } from "../pages/kinds.ts";
import { governedKind } from "../pages/paths.ts";
import { mayHoldSecrets } from "../secrets/files.ts";
import { type Fields, fieldOf, isFields, listOf, textOf, wordOf } from "../yaml/values.ts";
import type { LogRow } from "./log.ts";
import { nameOf, type Provenance, type Standing, type ViewNode } from "./model.ts";

/** Keys and credentials, git's own files, and what belongs to this checkout. None is listed, searched or served. */
export function isPrivate(path: string): boolean {
  return /(?:^|\/)\.(?:git|brain)(?:\/|$)/i.test(path) || mayHoldSecrets(path);
}

/** Header keys that name people, which a vault often does with a link. */
export const PEOPLE_KEYS = ["author", "owner", "deciders", "decision-makers", "consulted", "informed"];

/** A title or a name without its Markdown. What was code stays letter for letter. */
function plainWords(text: string): string {
  if (!/[`*[]/.test(text)) return text;
  const ofProse = (prose: string): string => withoutWikilinks(withoutLinks(prose)).replace(/\*\*(?=[^\s/])([^*]+)\*\*/g, "$1");
  const pieces = text.split(/`([^`]+)`/).map((piece, index) => (index % 2 === 1 ? piece : ofProse(piece)));
  return pieces.join("") || text;
}

const isSuggestion = (path: string): boolean => path.includes("/ai-suggestions/");

function provenanceOf({ type, path, kind, seal }: Summary, fields: Fields): Provenance {
  if (type === "source") return "external";
  if (kind === "note" || ["human", "agent", "generated"].includes(wordOf(fields, "source"))) return noteSource(fields);
  const author = textOf(fields, "author");
  if (isSuggestion(path) || wordOf(fields, "ai_suggestion") === "true" || /\b(?:agent|bot)\b/i.test(author)) return "agent";
  if (findKind(kind)?.layer === "view") return "generated";
  if (author) return "human";
  return seal === "valid" ? "sealed" : "unrecorded";
}

/** A seal has words of its own, and that nothing is recorded is no news. */
export function originInWords({ provenance }: ViewNode, fields: Fields): string {
  const author = plainWords(textOf(fields, "author"));
  return {
    human: `written by ${author || "a person"}`,
    agent: `written by an agent${author && ` (${author})`}`,
    generated: "generated",
    external: "outside material",
    sealed: "",
    unrecorded: "",
  }[provenance];
}

function standingOf(file: Summary, approvals: Approvals): Standing {
  if (sealFault(file, approvals) || (file.type === "page" && file.kind === "")) return "fault";
  const standing = classOf(file.status);
  if (standing === "past") return "past";
  if (file.seal !== "none") return "approved";
  return standing === "unapproved" && (isSuggestion(file.path) || governedKind(file.path, file.kind)) ? "waiting" : "free";
}

export function homeNode(
  prefix: string,
  file: Summary,
  fields: Fields,
  approvals: Approvals,
  textTags: readonly string[] = [],
): ViewNode {
  const tags = [...new Set([...noteTags(fields).map((tag) => tag.toLowerCase()), ...textTags])];
  return {
    id: prefix + file.path,
    title: plainWords(file.title),
    kind: file.kind || file.type,
    status: file.type === "page" ? file.status : "",
    provenance: provenanceOf(file, fields),
    standing: standingOf(file, approvals),
    ...(tags.length > 0 && { tags }),
  };
}

/** A file of which only the name is known. */
export function plainNode(id: string, kind: "code" | "file"): ViewNode {
  return { id, title: nameOf(id), kind, status: "", provenance: "unrecorded", standing: "free" };
}

export function sealInWords(entry: Entry, approvals: Approvals): string {
  const seal = fieldOf(entry.fields, "approved");
  if (entry.seal === "none") return "";
  if (entry.seal === "valid" && isFields(seal)) return `Sealed by ${textOf(seal, "by")}, ${textOf(seal, "at").slice(0, 10)}`;
  const fault = entry.seal === "broken" ? "Seal broken" : "Unsealed";
  return approvals === "warn" ? fault : `${fault}: not approved`;
}

const SHOWN_ELSEWHERE = ["kind", "status", "confidence", "title", "approved", "tags", "ai_suggestion", "import_id"];

/** The header's plain values, without those that have a place of their own. */
export function factsOf({ fields, links }: Entry): [string, string][] {
  const linked = new Set(links.map(({ target }) => target));
  return Object.keys(fields)
    .filter((key) => !SHOWN_ELSEWHERE.includes(key.toLowerCase()))
    .map((key): [string, string] => [
      key,
      listOf(fields, key)
        .filter((value) => !linked.has(value))
        .map((value) => (PEOPLE_KEYS.includes(key.toLowerCase()) ? plainWords(value) : value))
        .join(", "),
    ])
    .filter(([, value]) => value !== "");
}

/** A commitment or a record has a row in the log. A suggestion gets one only once a person has ruled on it. */
export function logRowOf({ id, title, kind, status, standing }: ViewNode, { path, scope, seal, date, fields }: Entry): LogRow[] {
  if (isSuggestion(path) ? seal === "none" : !governedKind(path, kind)) return [];
  return [{ id, title, kind, status, standing, scope, date, by: [...new Set(decidersOf(fields).map(plainWords))] }];
}
