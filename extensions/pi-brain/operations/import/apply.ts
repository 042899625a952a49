import type { Change } from "../../core/edits.ts";
import { logLine } from "../../core/home/log.ts";
import type { Home } from "../../store/home/home.ts";
import { applyChanges } from "../../store/write/apply.ts";
import { planSeals } from "../approval/seals.ts";
import type { Context } from "../context.ts";
import { formatAmounts } from "./describe.ts";
import type { ImportPlan, PlannedPage } from "./plan.ts";

export const textOfPage = ({ bytes }: PlannedPage): string => new TextDecoder().decode(bytes);

/** Seals and writes a plan, all or nothing. The caller has the person's yes, and refreshes the views. */
export async function applyImport(context: Context, home: Home, plan: ImportPlan): Promise<void> {
  const isPlain = ({ before, seals }: PlannedPage): boolean => !seals && before === undefined;
  const updates = plan.pages
    .filter((page) => !isPlain(page))
    .map((page) => ({ path: page.path, before: page.before, after: textOfPage(page), approves: page.seals }));
  const sealing = await planSeals(context, home, updates, { via: "import" });
  const pages: Change[] = [
    ...plan.pages.filter(isPlain).map(({ path, bytes }) => ({ path, bytes })),
    ...sealing.pages.map(({ path, before, text }) => ({ path, before, after: text, verbatim: true })),
  ];
  const log = logLine(
    context.now(),
    `import: ${formatAmounts(plan)} from ${plan.origin}${sealing.by ? `, sealed by ${sealing.by}` : ""}`,
  );
  await applyChanges(home, [...pages, ...sealing.changes, ...plan.attachments, ...plan.memory, log]);
}
