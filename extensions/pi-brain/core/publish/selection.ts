import { BrainError } from "../errors.ts";
import type { Summary } from "../pages/entry.ts";
import { findKind } from "../pages/kinds.ts";
import { governedKind, pageId, placeOf, toPosix } from "../pages/paths.ts";
import { RULE_KEYS } from "../rules/settings.ts";
import { PEOPLE_KEYS } from "../workspace/nodes.ts";

/** Any other key may be a private remark, or name a file that the site does not hold. */
const PUBLISHED_KEYS = [
  ...PEOPLE_KEYS,
  ...["date", "created", "appetite", "severity", "category", "scope", "applies_to", "authorizes", "implemented_in", "until"],
  ...RULE_KEYS,
];

export const isPublishedKey = (key: string): boolean => PUBLISHED_KEYS.includes(key.toLowerCase());

/** What stays out of a site unless it is asked for by name. */
export const GROUPS = ["drafts", "notes", "sources", "inbox", "personal"] as const;

/** `undefined` for attachments, and for the generated lists, which name pages that are not published. */
function groupOf({ type, path, kind, seal }: Summary): (typeof GROUPS)[number] | "sealed" | undefined {
  if (type !== "page") return type === "source" ? "sources" : type === "inbox" ? "inbox" : undefined;
  if (findKind(kind)?.layer === "view") return undefined;
  const isCommitment = governedKind(path, kind) !== undefined || placeOf(path).suggestion;
  if (seal === "valid" && (isCommitment || kind !== "note")) return "sealed";
  return isCommitment ? "drafts" : "notes";
}

const isNamed = ({ path }: Summary, name: string): boolean => [path, pageId(path)].includes(toPosix(name));

/** The team's files that a site holds. Each of `include` is a group or a file's path. */
export function selectFiles<File extends Summary>(
  files: readonly File[],
  include: readonly string[],
  scopes: readonly string[],
): File[] {
  const unknown = include.find((name) => !GROUPS.some((group) => group === name) && !files.some((file) => isNamed(file, name)));
  if (unknown) throw new BrainError(`--include ${unknown} names nothing. Give a page's path, or one of: ${GROUPS.join(", ")}.`);
  const empty = scopes.find((scope) => !files.some((file) => file.scope === scope));
  if (empty) throw new BrainError(`The home has no scope "${empty}". Its scopes are the folders under wiki/.`);
  return files.filter((file) => {
    const group = groupOf(file);
    const isInScope = scopes.length === 0 || scopes.includes(file.scope) || group === "inbox";
    return (
      include.some((name) => isNamed(file, name)) || (isInScope && group !== undefined && ["sealed", ...include].includes(group))
    );
  });
}

/** The pages of a personal brain, without its generated lists. */
export const selectPersonal = <File extends Summary>(files: readonly File[]): File[] =>
  files.filter((file) => file.type === "page" && groupOf(file) !== undefined);
