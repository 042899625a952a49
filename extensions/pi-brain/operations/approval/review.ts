import { diffSinceApproval } from "../../core/approval/sealing.ts";
import { formatPageLine } from "../../core/approval/standing.ts";
import { BrainError, StaleError } from "../../core/errors.ts";
import { type InboxItem, resolveItem } from "../../core/inbox/items.ts";
import { count, joinLines, localDate } from "../../core/text.ts";
import { type ApprovedText, lastApproved } from "../../store/approval/copies.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { readConfig } from "../../store/home/config.ts";
import { hasFile } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import { applyChanges } from "../../store/write/apply.ts";
import { type Context, type Outcome, type Person, requireHome } from "../context.ts";
import { readOpenItems } from "../inbox/items.ts";
import { type Candidate, DecidedError, proposeAcceptance, readCandidate, requireUndecided } from "./accept.ts";
import { applyPlan, decide, type PagePlan, planPages } from "./plan.ts";
import { parseRequest } from "./requests.ts";
import { isTamperedWith, proposeRestoration } from "./restore.ts";
import { sinceApproval } from "./seals.ts";
import { propose, proposeRejection, supersede } from "./status-change.ts";
import { waitingPages } from "./waiting.ts";

/** What was done about one thing, or `undefined` if the person ended the review. */
type Step = Promise<string | undefined>;

export async function review(context: Context): Promise<Outcome> {
  const home = requireHome(context);
  const { approvals } = readConfig(home);
  const pages = await withCatalog(home, (catalog) => waitingPages(catalog, approvals));
  const requests = readOpenItems(home).filter(
    (item) => parseRequest(item) && !pages.some(({ path }) => path === parseRequest(item)?.path),
  );
  const total = pages.length + requests.length;
  if (total === 0) return { text: "Nothing waits for approval.", data: { pages } };
  const { person } = context;
  if (!person) {
    const lines = [...pages.map((page) => formatPageLine(page, approvals)), ...requests.map(({ summary }) => summary)];
    return {
      text: joinLines(
        `${count(total, "thing waits", "things wait")} for a person, in a terminal or in interactive pi:`,
        lines.map((line) => `- ${line}`),
      ),
      data: { pages },
    };
  }

  const done: string[] = [];
  for (const thing of [...pages, ...requests]) {
    const place = `${done.length + 1} of ${total}`;
    const result = await ("path" in thing
      ? reviewPage(context, home, person, thing.path, place)
      : reviewRequest(context, home, person, thing, place));
    if (result === undefined) break;
    done.push(result);
  }
  return { text: joinLines(`Reviewed ${done.length} of ${total}.`, done), data: { done } };
}

/** A failure that the person can mend, as a value. */
async function orRefusal<Result>(work: () => Promise<Result>): Promise<Result | BrainError> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof BrainError) return error;
    throw error;
  }
}

const RESTORE = "Restore the approved text";

async function reviewPage(context: Context, home: Home, person: Person, path: string, place: string): Step {
  let notice = "";
  while (hasFile(home, path)) {
    const candidate = await orRefusal(async () => readCandidate(context, home, path));
    if (candidate instanceof BrainError) return candidate.message;
    const plan: PagePlan | BrainError = await orRefusal(async () =>
      planPages(context, home, await proposeAcceptance(context, home, [requireUndecided(candidate)])),
    );
    if (plan instanceof DecidedError) return plan.message;
    const isReady = !(plan instanceof BrainError);
    const { changes, choices } = await readUndecided(home, candidate);
    const body = joinLines(notice, isReady ? plan.shown : [plan.message, `\n${changes ?? `=== ${path}\n${candidate.text}`}`]);
    // "Skip" comes first, so that an Enter typed ahead decides nothing.
    const choice = await person.choose(
      `${place}: ${isReady ? plan.proposal.title : path}`,
      [
        "Skip",
        ...(isReady ? ["Accept"] : []),
        "Edit",
        ...(choices.reject ? ["Reject"] : []),
        ...(choices.restore ? [RESTORE] : []),
      ],
      body,
    );
    if (choice === undefined || choice === "Skip") return choice && `Skipped ${path}.`;

    const result = await orRefusal(async () => {
      if (choice === "Edit") {
        const after = await person.edit(path, candidate.text);
        if (after !== undefined) await applyChanges(home, [{ path, before: candidate.before, after }]);
        return undefined;
      }
      if (choice === "Accept" && isReady) {
        await applyPlan(context, home, plan);
        return `Approved ${plan.proposal.moves?.get(path) ?? path}.`;
      }
      if (choice === RESTORE)
        return (await decide(context, home, () => proposeRestoration(context, home, path), "if it approves"))?.report;
      const reason = await person.input("Why is it rejected?");
      if (reason === undefined) return undefined;
      await applyPlan(context, home, await planPages(context, home, await proposeRejection(context, home, candidate, reason)));
      return `Rejected ${path}.`;
    });
    if (typeof result === "string") return result;
    notice =
      result instanceof StaleError
        ? "Warning: the page changed while you read it. This is the new text."
        : (result?.message ?? "");
  }
  return `${path} is gone.`;
}

interface Undecided {
  last: ApprovedText | undefined;
  /** Who last approved it, and the diff since, if that text can be found. */
  changes: string | undefined;
  /** The ways of saying no. An edit to an approved page is turned down by restoring the page. */
  choices: { reject: boolean; restore: boolean };
}

/** What a review says of a page's earlier approval, the same at every door. */
export async function readUndecided(home: Home, { path, text }: Candidate): Promise<Undecided> {
  const last = await lastApproved(home, path, text);
  return {
    last,
    changes: last && joinLines(sinceApproval(path, text, last), diffSinceApproval(path, last.text, text)),
    choices: { reject: !last || !isTamperedWith(path, text), restore: last !== undefined },
  };
}

/** A request about a page that is no draft, such as to retire a constraint. */
async function reviewRequest(context: Context, home: Home, person: Person, item: InboxItem, place: string): Step {
  const choice = await person.choose(`${place}: a request`, ["Skip", "Look at the change", "Dismiss"], item.summary);
  const request = parseRequest(item);
  if (choice === undefined || choice === "Skip" || !request) return choice && `Skipped ${item.id}.`;
  if (choice === "Dismiss") {
    await applyChanges(home, [resolveItem(item.id, localDate(context.now()), "dismissed")]);
    return `Dismissed ${item.id}.`;
  }
  const result = await orRefusal(async () =>
    request.successor ? supersede(context, { old: request.path, new: request.successor }) : propose(context, request),
  );
  return result instanceof BrainError ? result.message : result.text;
}
