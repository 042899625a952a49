import { findKind, type Kind, kindOnShelf, needsApproval } from "./kinds.ts";

export const CONFIG = "brain.config.yml";
export const INBOX = "wiki/_state/inbox.md";
export const INDEX = "wiki/index.md";
export const LOG = "log/log.md";
/** Where a branch keeps what it adds to the inbox and the log. */
export const PENDING_INBOX = "wiki/_state/inbox";
export const PENDING_LOG = "log/pending";
export const POINTER = ".pi/brain-home";
export const OVERRIDES = ".brain/overrides";

/** What a page's path says about it. */
export interface Place {
  scope: string;
  shelf: string;
  suggestion: boolean;
  archived: boolean;
}

/** `wiki\ops\kiln.md` → `wiki/ops/kiln.md` */
export function toPosix(path: string): string {
  return path.replaceAll("\\", "/");
}

export const MARKDOWN_ENDING = /\.(?:md|markdown|mdx)$/i;
export const isMarkdown = (path: string): boolean => MARKDOWN_ENDING.test(path);
export const withoutEnding = (path: string): string => path.replace(MARKDOWN_ENDING, "");

export function isPage(path: string): boolean {
  return /^wiki\//i.test(path) && isMarkdown(path) && !path.startsWith("wiki/_state/") && !path.includes("/.");
}

export function isInbox(path: string): boolean {
  return path === INBOX || path.startsWith(`${PENDING_INBOX}/`);
}

export function isSource(path: string): boolean {
  return path.startsWith("sources/");
}

/** Built code and drift reports: written by the product, and no part of what the team knows. */
export function isIntentOutput(path: string): boolean {
  return /^wiki\/[^/]+\/ai-suggestions\/(?:build|drift)\//.test(path);
}

/** `wiki/shop/_archive/adrs/x.md` → scope `shop`, shelf `adrs`, archived */
export function placeOf(path: string): Place {
  const [scope = "", ...folders] = path.split("/").slice(1, -1);
  const shelves = folders.map((folder) => folder.toLowerCase());
  const shelf = shelves.find((folder) => folder !== "_archive" && folder !== "ai-suggestions") ?? "";
  return { scope, shelf, suggestion: shelves.includes("ai-suggestions"), archived: shelves.includes("_archive") };
}

/** The commitment or record kind that a page falls under, by its header or else by its shelf. */
export function governedKind(path: string, kindName: string): Kind | undefined {
  return [findKind(kindName), kindOnShelf(placeOf(path).shelf)].find(needsApproval);
}

/** By its header or, where that names no kind that is known, by its shelf. */
export function isConstraint({ path, kind }: { path: string; kind: string }): boolean {
  return kind !== "" && governedKind(path, kind)?.name === "constraint" && (kind === "constraint" || !findKind(kind));
}

/** `wiki/shop/adrs/x.md` → `shop/adrs/x`, as header keys name pages. */
export function pageId(path: string): string {
  return withoutEnding(path.replace(/^wiki\//, ""));
}

/** A scope is one folder name. */
export function isScopeName(name: string): boolean {
  return /^[\p{L}\p{N}][\p{L}\p{N}\p{M}._-]{0,99}$/u.test(name);
}

/** Scopes whose rules apply in the home, in each known repository and in the project that points at the home. */
const SHARED_SCOPES = ["org", "brain", "global"];

export function isShared(scope: string): boolean {
  return SHARED_SCOPES.includes(scope.toLowerCase());
}
