import { readDate } from "../dates.ts";
import { type Fields, listOf, textOf } from "../yaml/values.ts";
import { approvalOf } from "./seal.ts";

/** The day of a page's decision as YYYY-MM-DD, else of its writing, else "". Approving it again does not move it. */
export function dateOf(fields: Fields): string {
  const approval = approvalOf(fields);
  const { at: approved = "", via } = approval?.first ?? approval ?? {};
  const written = ["created", "ingested_at", "updated"].map((key) => textOf(fields, key));
  // A page that was sealed in bulk had been decided before, so the seal does not date it.
  const dates = via || textOf(fields, "imported_from") ? written : [approved, ...written];
  for (const text of [textOf(fields, "date"), ...dates]) {
    const date = text && readDate(text);
    if (date) return date;
  }
  return "";
}

/** Who decided: the people whom the page names, and those who approved it first and last. Importing it decides nothing. */
export function decidersOf(fields: Fields): string[] {
  const named = ["deciders", "decision-makers"].flatMap((key) => listOf(fields, key));
  const approval = approvalOf(fields);
  const approvers = [approval?.first, approval].flatMap((given) => (!given || (given.via && named.length > 0) ? [] : [given.by]));
  return [...named, ...approvers];
}
