import type { Entry } from "../../core/pages/entry.ts";
import { reasonAgainst } from "../../core/precedents/alternatives.ts";
import { clip, oneLine } from "../../core/text.ts";
import { textOf } from "../../core/yaml/values.ts";
import { readHomeBytes } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";

const MAX_OPTIONS = 6;
const MAX_REASON = 160;

/** Why a page was rejected, or why it turned down one of its options. "" if it does not say. */
export function reasonFor(home: Home, page: Entry, option: string): string {
  if (page.status === "rejected") return oneLine(textOf(page.fields, "rejected_reason"));
  return reasonAgainst(option, readHomeBytes(home, page.path)?.toString() ?? "");
}

/** A line for each of the pages that was rejected or turned options down, with the reasons. */
export function rejectionLines(home: Home, pages: readonly Entry[]): string[] {
  return pages.flatMap((page) => {
    const isRejected = page.status === "rejected";
    const options = (isRejected ? [page.title] : page.alternatives.slice(0, MAX_OPTIONS)).map((option) => {
      const reason = reasonFor(home, page, option);
      return reason ? `${option} (${clip(reason, MAX_REASON)})` : option;
    });
    return options.length === 0 ? [] : `- ${page.path} ${isRejected ? "was rejected" : "turned down"}: ${options.join("; ")}`;
  });
}
