import { posix } from "node:path";
import type { Entry } from "../pages/entry.ts";
import { findKind } from "../pages/kinds.ts";
import { listOf } from "../yaml/values.ts";
import { fold, wordsOf } from "./terms.ts";

const MAX_NAME_LENGTH = 300;
/** `ARCH-007`, `RFC 1951` or `0012`, at the start of a title or a file's name. A date is none. */
const LEADING_ID = /^(?!\d{4}-\d\d-\d\d)(?:\p{L}{1,12}[-_ #]{0,2})?\d{1,6}(?![\p{L}\p{N}])/u;

type Named = Pick<Entry, "path" | "title" | "kind" | "fields">;

/** A name as one term, the same however it is spelled: `ARCH-007` and `arch 7` → `§arch7`. No word of a text can equal it. */
function nameTerm(name: string): string {
  const words = wordsOf(name.slice(0, MAX_NAME_LENGTH)).map((word) =>
    word.replace(/\\?#|\\?\+/g, (sign) => (sign.endsWith("#") ? "sharp" : "plus")),
  );
  return `§${words
    .map((word) => fold(word).replace(/(?<!\d)0+(?=\d)/g, ""))
    .join("·")
    .replace(/(?<=\p{L})·(?=\d)/gu, "")}`;
}

/** The terms of all that a file is called, its title first. */
export function namesOf({ path, title, fields }: Named): string[] {
  const own = [title, posix.basename(path).replace(/\.\w+$/, "")];
  const ids = own.flatMap((name) => LEADING_ID.exec(name)?.[0] ?? []);
  const declared = ["title", "id", "aliases"].flatMap((key) => listOf(fields, key)).slice(0, 20);
  const withoutId = title.replace(LEADING_ID, "");
  return [...new Set([...own, ...declared, ...ids, withoutId].map(nameTerm))].filter((term) => term !== "§");
}

/** The names that a question may be: itself and, for `ADR 12`, the bare number, which is all that such a file is often called. */
export function namesAskedBy(question: string): string[] {
  const term = nameTerm(question);
  return [term, term.replace(/^§\p{L}+(?=\d+$)/u, "§")];
}

/** 2 if the question is a file's title, 1 if it is another of its names, else 0. */
export function namingOf(question: string, file: Named): number {
  const [whole = "", number = ""] = namesAskedBy(question);
  const names = namesOf(file);
  if (names.includes(whole)) return names[0] === whole ? 2 : 1;
  const series = whole.slice(1).replace(/\d+$/, "");
  const isInSeries = wordsOf(file.path.toLowerCase()).some((word) => word.replace(/s$/, "") === series);
  const kind = findKind(series)?.name;
  return Number(
    names.includes(number) && (isInSeries || (kind !== undefined && [kind, "source", "note", ""].includes(file.kind))),
  );
}
