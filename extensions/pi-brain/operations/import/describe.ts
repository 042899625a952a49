import { redactionNotice } from "../../core/secrets/notice.ts";
import { count, firstLines, joinLines } from "../../core/text.ts";
import type { Skipped } from "../../store/sources/folder.ts";
import type { ImportPlan } from "./plan.ts";

const LISTED = 20;

/** `12 ADRs (9 accepted, 3 draft) and 2 attachments`, or "" if there is nothing. */
export function formatAmounts({ shelf, pages, attachments, memory }: ImportPlan): string {
  const statuses = [...Map.groupBy(pages, ({ status }) => status)].map(([status, { length }]) => `${length} ${status}`);
  return new Intl.ListFormat("en").format(
    [
      pages.length > 0 &&
        (shelf.endsWith("/adrs") ? `${count(pages.length, "ADR")} (${statuses.join(", ")})` : count(pages.length, "note")),
      attachments.length > 0 && count(attachments.length, "attachment"),
      memory.length > 0 && count(memory.length, "memory file"),
    ].filter((part) => part !== false),
  );
}

export function listPages({ pages, memory, attachments }: ImportPlan): string[] {
  const lines = pages.map(({ path, status, before }) => `- ${path}${status && ` [${status}]`}${before ? " (updated)" : ""}`);
  return firstLines([...lines, ...[...memory, ...attachments].map(({ path }) => `- ${path}`)], 10 * LISTED, "--json lists all");
}

/** What the person should know before their yes: updates, redactions, remarks and what is left out. */
export function describePlan({ pages, unchanged, unstated, remarks, skipped, secrets, redacted }: ImportPlan): string {
  const list = (title: string, items: readonly Skipped[]): string[] =>
    items.length === 0
      ? []
      : [
          title,
          ...firstLines(
            items.map(({ path, cause }) => `- ${path}: ${cause}`),
            LISTED,
            "--json lists all",
          ),
        ];
  const updated = pages.filter(({ before }) => before !== undefined).length;
  return joinLines(
    updated > 0 && `${count(updated, "page replaces", "pages replace")} what an earlier import wrote, which nobody had edited.`,
    unchanged > 0 && `${count(unchanged, "file is", "files are")} there already.`,
    unstated > 0 &&
      `${count(unstated, "ADR states no status, and is a draft", "ADRs state no status, and are drafts")}. Approve them with \`pi-brain review\`, or import again with --unstated accepted.`,
    redactionNotice(secrets, redacted),
    list("Worth a look:", remarks),
    list("Skipped:", skipped),
  );
}
