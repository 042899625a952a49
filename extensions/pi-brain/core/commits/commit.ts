import type { Approvals } from "../approval/standing.ts";
import { sharedFileOf } from "../branches/pending.ts";
import { describePage } from "../catalog/describe.ts";
import { digestOf } from "../digest.ts";
import { forgottenMark, withoutForgotten } from "../forgetting/marks.ts";
import { isLogRewritten } from "../gates/tampering.ts";
import { parseConfig } from "../home/config.ts";
import { CONFIG, INBOX, INDEX, isIntentOutput, isPage, isSource, LOG } from "../pages/paths.ts";
import { errorAt, isError, type Problem } from "../problems.ts";
import { sealError } from "../sync/health.ts";

/** One file of a diff. The texts are there only if a rule needs them. */
export interface Difference {
  path: string;
  status: "added" | "changed" | "deleted";
  before?: string | undefined;
  after?: string | undefined;
  /** In a merge, the other side's text. */
  theirs?: string | undefined;
  /** Why the home could not read the new bytes as a page, though a rule can as text. */
  encodingFault?: string | undefined;
}

export interface Committer {
  isAgent: boolean;
  /** The digest of the text that a person agreed to at a path of the home; "" if they agreed to its going. */
  agreedTo(path: string): string | undefined;
}

export function isCheckedPage(path: string): boolean {
  return isPage(path) && path !== INDEX && !isIntentOutput(path);
}

/** The inbox or the log and its pending files, as one file. */
function withPendingJoined(files: readonly Difference[]): Difference[] {
  return [...Map.groupBy(files, ({ path }) => sharedFileOf(path)?.path)].flatMap(([path, parts]): Difference[] => {
    const joined = (side: "before" | "after"): string => parts.map((part) => part[side] ?? "").join("\n");
    return path ? [{ path, status: "changed", before: joined("before"), after: joined("after") }] : parts;
  });
}

/** What a commit to a home may not do. Only what the commit itself changes is judged. */
export function homeCommitProblems(
  files: readonly Difference[],
  approvalsOnDisk: Approvals,
  committer: Committer,
  logOnDisk = "",
): Problem[] {
  const differences = withPendingJoined(files);
  const config = differences.find(({ path }) => path === CONFIG);
  const approvalsIn = (text = ""): Approvals => parseConfig(text, "").approvals;
  const approvals = config ? approvalsIn(config.after) : approvalsOnDisk;
  const log = differences.find(({ path }) => path === LOG);
  const oldLog = new Set(log?.before?.split("\n"));
  const logged =
    log?.after
      ?.split("\n")
      .filter((line) => !oldLog.has(line))
      .join("\n") ?? "";
  const inbox = differences.find(({ path }) => path === INBOX)?.after ?? "";
  const clean = withoutForgotten(inbox, `${logOnDisk}\n${log?.after ?? ""}`);
  const removed = differences.filter(({ path, status }) => status === "deleted" && isPage(path));

  return differences.flatMap((difference): Problem[] => {
    const { path, status, before, after } = difference;
    const refuse = (message: string): Problem[] => [errorAt(path, 1, message)];
    if (
      isSource(path) &&
      status !== "added" &&
      !path.includes("/.") &&
      !(status === "deleted" && (logged.includes(forgottenMark(path)) || committer.agreedTo(path) === ""))
    ) {
      return refuse(
        `A source was ${status}, and sources never change. Restore it with \`git restore\`; ingest a new version, or remove it with \`pi-brain forget\`.`,
      );
    }
    if (after !== undefined && ((path === INBOX && clean.inbox !== after) || (path === LOG && !clean.log.endsWith(after))))
      return refuse(
        "A merge brought back text that was forgotten. Run `pi-brain sync`, which removes it, and stage this file again.",
      );
    if (
      path === LOG &&
      isLogRewritten(withoutForgotten("", before ?? "").log, after ?? "") &&
      !/: forget: [\da-f]{12}\b/.test(logged)
    ) {
      return refuse(
        "The log was rewritten, and lines may only be added. Restore the old lines; `pi-brain forget` removes what must go.",
      );
    }
    if (path === CONFIG) {
      const weakens = before !== undefined && approvalsIn(before) === "required" && approvals === "warn";
      if (weakens && committer.isAgent && committer.agreedTo(path) !== digestOf(after ?? ""))
        return refuse("An agent's commit cannot weaken `approvals`. A person must commit that.");
      return parseConfig(after ?? "", "").problems.filter(isError);
    }
    return isCheckedPage(path) ? pageCommitProblems(difference, approvals, committer, removed) : [];
  });
}

function pageCommitProblems(
  { path, before, after, encodingFault }: Difference,
  approvals: Approvals,
  { isAgent, agreedTo }: Committer,
  removed: readonly Difference[],
): Problem[] {
  if (encodingFault) return [errorAt(path, 1, encodingFault)];
  const next = after === undefined ? undefined : describePage(path, after);
  const problems = next?.problems.filter(isError) ?? [];
  const isUnsealed = next?.seal === "missing" || next?.seal === "broken";
  if (next && isUnsealed && approvals === "required") return [...problems, sealError(next)];
  if (!isAgent) return problems;

  const old = before === undefined ? undefined : describePage(path, before);
  const wasMoved = (): boolean =>
    removed.some((other) => agreedTo(other.path) === "" && describePage(other.path, other.before ?? "").title === next?.title);
  if (next && isUnsealed && (old ? old.status !== next.status || old.seal === "valid" || old.seal === "none" : !wasMoved())) {
    return [
      ...problems,
      errorAt(path, 1, `An agent's commit cannot add an unsealed approval. Ask the person to run \`pi-brain accept ${path}\`.`),
    ];
  }
  const isLost = old && (old.seal !== "none" || (old.kind === "constraint" && !next)) && (next?.seal ?? "none") === "none";
  if (isLost && agreedTo(path) !== "") {
    const what = old.kind === "constraint" ? "a constraint" : "an approved page";
    return [
      ...problems,
      errorAt(
        path,
        1,
        `An agent's commit cannot ${next ? "take the approval from" : "delete"} ${what}. Restore it, or leave the commit to the person.`,
      ),
    ];
  }
  return problems;
}
