import { posix } from "node:path";
import { dateOf } from "../approval/dates.ts";
import { sealOf } from "../approval/seal.ts";
import { digestOf } from "../digest.ts";
import { ParseError, tryParse } from "../errors.ts";
import { distinctLinks } from "../links/extract.ts";
import { mayHaveAsides, withoutAsides } from "../markdown/asides.ts";
import { headingOn, withoutEscapes } from "../markdown/patterns.ts";
import { bodyOf, opensHeader } from "../markdown/split.ts";
import { tagsIn } from "../markdown/tags.ts";
import type { Entry } from "../pages/entry.ts";
import { type Page, parsePage } from "../pages/frontmatter.ts";
import { findKind } from "../pages/kinds.ts";
import {
  governedKind,
  INDEX,
  isInbox,
  isIntentOutput,
  isMarkdown,
  isPage,
  isSource,
  placeOf,
  withoutEnding,
} from "../pages/paths.ts";
import { gistOf } from "../pages/sections.ts";
import { rejectedAlternatives } from "../precedents/alternatives.ts";
import { encodingFault, errorAt, warningAt } from "../problems.ts";
import { salvageConstraint } from "../rules/salvage.ts";
import { textIn } from "../syntax/source.ts";
import { clip, oneLine } from "../text.ts";
import { type Fields, textOf, wordOf } from "../yaml/values.ts";
import { conflictProblems, pageProblems } from "./validation.ts";

const UNCLOSED = { line: 1, message: "The header is never closed. End it with a line of `---`." };

export interface Description {
  entry: Entry;
  /** The text to search, if the file is searched. */
  text?: string;
}

/** Reads one file of the home into its catalog entry. Never throws: a broken file has problems. */
export function describeFile(path: string, bytes: Buffer, digest = digestOf(bytes)): Description {
  const file = { ...blankEntry(path), digest };
  if (!isInbox(path) && !isSource(path) && (!isPage(path) || isIntentOutput(path))) return { entry: file };
  const fault = encodingFault(bytes);
  if (fault && !/\.(?:md|txt)$/i.test(path)) return { entry: file };

  const text = bytes.toString();
  const entry = isInbox(path)
    ? describeInbox(file, text)
    : isSource(path)
      ? describeSource(file, text)
      : describePage(path, text, file.digest);
  if (fault) {
    const isUnreadable = entry.type === "page" && entry.kind === "";
    entry.problems = isUnreadable ? [errorAt(path, 1, fault)] : [warningAt(path, 1, fault), ...entry.problems];
  }
  const isSearched = isInbox(path) ? text.includes("### ") : path !== INDEX;
  const salvaged = entry.type === "page" && entry.kind === "" ? asConstraint(entry, textIn(bytes)) : entry;
  return isSearched ? { entry: salvaged, text } : { entry };
}

/** An unreadable constraint stays a constraint, so that it still binds, is listed and waits for a person. */
function asConstraint(entry: Entry, text: string | undefined): Entry {
  const fields = salvageConstraint(entry.path, text);
  if (!fields) return entry;
  const status = wordOf(fields, "status");
  return {
    ...entry,
    type: "page",
    title: titleOf({}, bodyOf(text ?? "")) || blankEntry(entry.path).title,
    kind: "constraint",
    status,
    seal: status === "draft" ? "none" : "broken",
    fields,
    gist: gistOf(text ?? "", findKind("constraint")),
    problems: entry.problems.map((problem) => ({ ...problem, severity: "error" })),
  };
}

/** The entry of a file that was not read. */
export function describeUnread(path: string, digest: string, cause: string): Description {
  const problems = isMarkdown(path) ? [warningAt(path, 1, cause)] : [];
  const entry = { ...blankEntry(path), digest, problems };
  return { entry: isPage(path) ? asConstraint(entry, undefined) : entry };
}

export function describePage(path: string, text: string, digest = digestOf(text)): Entry {
  const entry: Entry = { ...blankEntry(path), type: "page", digest };
  const page = tryParse(() => parsePage(text));
  const conflicts = conflictProblems(path, text);
  if (page instanceof ParseError || (!page.header && opensHeader(text))) {
    const cause = conflicts[0] ?? (page instanceof ParseError ? page : UNCLOSED);
    return {
      ...entry,
      title: titleOf({}, bodyOf(text)) || entry.title,
      links: distinctLinks(text),
      problems: [errorAt(path, cause.line, cause.message)],
    };
  }
  const { fields } = page;
  const kind = wordOf(fields, "kind");
  const title = titleOf(fields, page.body);
  const seal = sealOf(path, page);
  const textTags = tagsIn(text);
  return {
    ...entry,
    ...(textTags.length > 0 && { textTags }),
    title: title || entry.title,
    kind: findKind(kind)?.name ?? kind,
    status: wordOf(fields, "status"),
    confidence: wordOf(fields, "confidence"),
    seal,
    date: dateOf(fields),
    fields,
    gist: gistOf(text, governedKind(path, kind)),
    alternatives: seal !== "none" && findKind(kind)?.name === "decision" ? rejectedAlternatives(title, text) : [],
    // The index links to every page, which says nothing about any of them.
    links: path === INDEX ? [] : distinctLinks(text, fields),
    problems: [...conflicts, ...pageProblems(path, page, text, title)],
  };
}

function describeSource(file: Entry, text: string): Entry {
  // Older homes wrote header values unquoted, and a source is never edited, so a bad header is only ignored.
  const parsed = tryParse(() => parsePage(text));
  const { fields, body }: Pick<Page, "fields" | "body"> =
    parsed instanceof ParseError ? { fields: {}, body: bodyOf(text) } : parsed;
  const title = (isMarkdown(file.path) && titleOf(fields, body)) || file.title;
  return {
    ...file,
    type: "source",
    kind: "source",
    status: "source",
    scope: textOf(fields, "scope"),
    date: dateOf(fields),
    title,
    fields,
  };
}

function describeInbox(file: Entry, text: string): Entry {
  return {
    ...file,
    type: "inbox",
    kind: "inbox",
    status: "unreviewed",
    scope: "",
    title: "Inbox",
    problems: conflictProblems(file.path, text),
  };
}

function blankEntry(path: string): Entry {
  const scope = isSource(path) ? "" : placeOf(path).scope;
  const title = withoutEnding(posix.basename(path));
  return {
    path,
    type: "file",
    title,
    kind: "",
    status: "",
    confidence: "",
    scope,
    seal: "none",
    date: "",
    fields: {},
    gist: "",
    alternatives: [],
    links: [],
    problems: [],
    digest: "",
  };
}

const FIRST_LINE = /^[^\S\n]{0,8}(?!>|<!---->)\S.*/m;

/** Outside quotes and comments. Few pages have a comment that early, and only those are parsed for it. */
function firstLineOf(body: string): string {
  const found = FIRST_LINE.exec(body.slice(0, 4000));
  if (!found || !mayHaveAsides(body.slice(0, found.index + found[0].length))) return found?.[0] ?? "";
  return FIRST_LINE.exec(withoutAsides(body.slice(0, 100_000)))?.[0] ?? "";
}

/** The heading that opens the body (a warning in a quote may precede it), else the `title` key, else the first line. */
export function titleOf(fields: Fields, body: string): string {
  const first = oneLine(firstLineOf(body));
  const heading = headingOn(first);
  const firstWords = /^(?:```|~~~|---|[-*+|] )/.test(first) ? "" : (heading?.text ?? first);
  return clip(withoutEscapes((heading?.level === 1 && heading.text) || oneLine(textOf(fields, "title")) || firstWords), 200);
}
