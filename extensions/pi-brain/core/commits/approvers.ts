import { approverFault } from "../approval/approvers.ts";
import { type Approval, approvalOf, isSameApproval } from "../approval/seal.ts";
import { readSeal } from "../approval/sealing.ts";
import { placeOf } from "../pages/paths.ts";
import { errorAt, type Problem } from "../problems.ts";
import type { Fields } from "../yaml/values.ts";
import { type Difference, isCheckedPage } from "./commit.ts";

function validApproval(path: string, text: string | undefined): Approval | undefined {
  const { state, fields } = readSeal(path, text);
  return state === "valid" ? approvalOf(fields) : undefined;
}

/** The new seals that come from someone whom `settings`, those of the base revision, do not list. */
export function approverProblems(differences: readonly Difference[], settings: Fields): Problem[] {
  const pages = differences.filter(({ path }) => isCheckedPage(path));
  // A seal that a move, a merge or a restoration carries along is not new, even if its approver has left since.
  const wasGiven = (approval: Approval, { path, before, theirs }: Difference): boolean => {
    const moved = pages.filter((other) => other.status === "deleted" && placeOf(other.path).scope === placeOf(path).scope);
    const earlier = [before, theirs, ...moved.map((other) => other.before)];
    return earlier.some(
      (text) => text?.includes(approval.at) && isSameApproval(approvalOf(readSeal(path, text).fields), approval),
    );
  };
  return pages.flatMap((page) => {
    const approval = validApproval(page.path, page.after);
    const fault = approval && approverFault(settings, approval.by, page.path);
    return fault && !wasGiven(approval, page)
      ? [errorAt(page.path, 1, `The seal is new, but ${fault}. Set \`status: draft\`, and ask one of them to accept it.`)]
      : [];
  });
}
