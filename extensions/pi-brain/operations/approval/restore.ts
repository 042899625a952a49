import { formatApproval } from "../../core/approval/seal.ts";
import { readSeal } from "../../core/approval/sealing.ts";
import { BrainError } from "../../core/errors.ts";
import { joinLines } from "../../core/text.ts";
import { lastApproved } from "../../store/approval/copies.ts";
import { readHomeFile } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import { ASIDE } from "../../store/home/local.ts";
import { type Context, declined, type Outcome, requireHome } from "../context.ts";
import { pathOfPage } from "../pages/locate.ts";
import { requireUndecided } from "./accept.ts";
import { decide, type Proposal } from "./plan.ts";

export interface Restoration extends Proposal {
  /** What was done, for afterwards. */
  report: string;
  /** Where the edit is kept, unless the page was deleted. */
  aside: string | undefined;
}

/** Whether a page was changed behind its seal's back, as opposed to being a draft or approved as it is. */
export function isTamperedWith(path: string, text: string): boolean {
  const { state, fields } = readSeal(path, text);
  return state !== "valid" && (state !== "none" || "approved" in fields || Object.keys(fields).length === 0);
}

/** What putting back a page's approved text would do. */
export async function proposeRestoration(context: Context, home: Home, path: string): Promise<Restoration> {
  const before = readHomeFile(home, path);
  if (before !== undefined) requireUndecided({ path, before, text: before });
  const last = await lastApproved(home, path, before);
  if (!last)
    throw new BrainError(
      `No approved text of ${path} can be found in this checkout or its history. In a shallow clone, run \`git fetch --unshallow\`; otherwise mend the page and accept it.`,
    );
  // A seal that a person withdrew or replaced, or gave in another scope, does not come back by itself.
  const approves =
    !last.isLatest || readSeal(path, last.text).state !== "valid" || (before !== undefined && !isTamperedWith(path, before));
  const aside = before === undefined ? undefined : `${ASIDE}/${context.now().toISOString().replaceAll(":", "")}/${path}`;
  const approved = `the text that was approved ${formatApproval(last.approval)}`;
  return {
    title: `Restore ${path} to ${approved}${approves ? ", and approve it anew" : ""}?`,
    notes: aside ? [`The edit is kept aside, in ${ASIDE}/.`] : [],
    updates: [{ path, before, after: last.text, approves }],
    extra: aside ? [{ path: aside, amend: () => before, verbatim: true }] : [],
    log: [`restore: ${path}`],
    report: joinLines(`Restored ${path} to ${approved}.`, aside && `The edit is kept in ${aside}`),
    aside,
  };
}

export async function restore(context: Context, input: { path: string }): Promise<Outcome> {
  const home = requireHome(context);
  const path = pathOfPage(context, home, input.path);
  // Nothing is lost and nothing is approved, so a person's own command needs no second yes.
  const ask = context.actor === "person" && !context.person ? "if it approves" : "always";
  const made = await decide(context, home, () => proposeRestoration(context, home, path), ask);
  return made ? { text: made.report, data: { restored: path, aside: made.aside ?? null } } : declined();
}
