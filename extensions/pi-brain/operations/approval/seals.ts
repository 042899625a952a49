import { join } from "node:path";
import { approvalOf, formatApproval } from "../../core/approval/seal.ts";
import {
  diffSinceApproval,
  isRevived,
  type PageUpdate,
  readSeal,
  type Sealed,
  type Signer,
  settleSeal,
} from "../../core/approval/sealing.ts";
import { isInForce } from "../../core/approval/standing.ts";
import { describePage } from "../../core/catalog/describe.ts";
import { localTime } from "../../core/dates.ts";
import { formatDiff } from "../../core/diff.ts";
import type { Change } from "../../core/edits.ts";
import { inFormat2, needsFormat2 } from "../../core/home/format.ts";
import { CONFIG } from "../../core/pages/paths.ts";
import { whatItStops } from "../../core/rules/explain.ts";
import { toRule } from "../../core/rules/rules.ts";
import { joinLines } from "../../core/text.ts";
import { listOf } from "../../core/yaml/values.ts";
import { type ApprovedText, keepApproved, lastApproved } from "../../store/approval/copies.ts";
import { grant } from "../../store/approval/grants.ts";
import { authorName } from "../../store/git/repository.ts";
import { readConfig } from "../../store/home/config.ts";
import { requireKnownFormat } from "../../store/home/format.ts";
import type { Home } from "../../store/home/home.ts";
import type { Context } from "../context.ts";

const RAISES_FORMAT =
  "This sets `format_version: 2`, because pi-brain 1 would misread the page. Teammates and CI must then update pi-brain.";

/** A change to a page, with its seal settled. `to` is where the page ends up. */
export interface SealedUpdate extends PageUpdate, Sealed {
  to: string;
}

export interface SealPlan {
  pages: SealedUpdate[];
  /** Who approves, if anything is approved or loses its approval. */
  by: string | undefined;
  /** What the person must know, beside the pages' own changes. */
  notes: string[];
  /** What is written beside the pages. */
  changes: Change[];
}

/** Who would be approving now, by the git identity that holds in the home. */
export async function approverAt({ now }: Context, home: Home): Promise<Signer> {
  requireKnownFormat(home);
  const { format, fields } = readConfig(home);
  return { by: await authorName(home.root), at: localTime(now()), format, settings: fields };
}

/** Settles the seals of a change, whichever door it came through. Throws a `NotApproverError` if this person may not. */
export async function planSeals(
  context: Context,
  home: Home,
  updates: readonly PageUpdate[],
  { moves, via }: { moves?: ReadonlyMap<string, string> | undefined; via?: string | undefined } = {},
): Promise<SealPlan> {
  const signer = await approverAt(context, home);
  const raises =
    signer.format < 2 && updates.some(({ path, after, approves }) => approves && needsFormat2(readSeal(path, after).fields));
  const pages = updates.map((update) => {
    const to = moves?.get(update.path) ?? update.path;
    return { ...update, to, ...settleSeal(update, { ...signer, ...(raises && { format: 2 }), ...(via && { via }) }, to) };
  });
  const sealed = pages.flatMap(({ to, action, text }) =>
    text && ["seal", "carry over"].includes(action) ? [[to, text] as const] : [],
  );
  const raise = raises ? [{ path: CONFIG, amend: inFormat2 }, ...(await grant([join(home.root, CONFIG)]))] : [];
  return {
    pages,
    by: pages.some(({ action }) => action === "seal" || action === "unseal") ? signer.by : undefined,
    notes: [...pages.flatMap(sideEffectOf), ...(raises ? [RAISES_FORMAT] : [])],
    changes: [...(await keepApproved(home, new Map(sealed), moves)), ...raise],
  };
}

/** What happens to a seal without the person having asked for it. */
function sideEffectOf({ path, to, action, approves }: SealedUpdate): string[] {
  if (action === "carry over") return [`This changes the approved page ${path}, which keeps its approver and date.`];
  return action === "seal" && !approves ? [`${to} is in another scope, so your yes approves it there.`] : [];
}

/** What a person must read before their yes: how the page differs from the text that was last approved, else all of it. */
export async function showUpdate(home: Home, { path, to, before, after, action, text }: SealedUpdate): Promise<string> {
  if (after === undefined || text === undefined) return `Removes ${path}`;
  if (action === "none" || action === "carry over") return after === before ? "" : formatDiff({ path: to, before, after });
  const last = await lastApproved(home, path, before);
  const loss = lossOfEffect(path, last?.text ?? before ?? "", text);
  if (action === "unseal") return joinLines(loss, formatDiff({ path: to, before, after: text }));
  // What was rejected or retired was sealed, but its words were not agreed to.
  const isWhole = !last?.isLatest || isRevived(readSeal(path, last.text).fields, readSeal(path, after).fields);
  return joinLines(
    loss,
    sinceApproval(path, before, last),
    last && diffSinceApproval(to, last.text, after),
    isWhole && `=== ${to}\n${after}`,
  );
}

/** Who last approved a page, and what has become of its seal. "" for a page that was never approved. */
export function sinceApproval(path: string, text: string | undefined, last: ApprovedText | undefined): string {
  const { state, fields } = readSeal(path, text);
  const stated = approvalOf(fields);
  if (last?.isLatest) {
    const approved = `last approved ${formatApproval(last.approval)}`;
    const fault = state === "broken" ? "broken" : state === "missing" && "removed";
    return fault
      ? `Warning: Seal ${fault}. ${path} was ${approved}, and has changed since:`
      : `${path} was ${approved}. Since then:`;
  }
  if (!stated || state === "none") return "";
  return joinLines(
    `Warning: Seal broken. The seal of ${path} says that it was approved ${formatApproval(stated)}, but the approved text cannot be found in this checkout or its history. Read all of it.`,
    last && `Since an earlier approval, ${formatApproval(last.approval)}:`,
  );
}

/** What will stop applying, if a change takes a rule or a commitment out of force. */
function lossOfEffect(path: string, approved: string, text: string): string | undefined {
  const [old, next] = [describePage(path, approved), describePage(path, text)];
  const rule = toRule(old);
  if (rule.binds && !toRule(next).binds) {
    const stopped = whatItStops(rule);
    return joinLines(
      `Warning: The constraint "${old.title}" will stop applying. ${old.gist}`,
      stopped.length > 0 && "It will no longer stop:",
      stopped,
    );
  }
  const globs = listOf(old.fields, "authorizes");
  const stops = globs.length > 0 && isInForce(old, "warn") && !isInForce(next, "warn");
  return stops ? `"${old.title}" will no longer authorize changes to: ${globs.join(", ")}` : undefined;
}
