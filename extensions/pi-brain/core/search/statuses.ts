import { BrainError } from "../errors.ts";
import { classOf, KINDS, LIFECYCLE } from "../pages/kinds.ts";

const APPROVED = LIFECYCLE.filter((status) => classOf(status) === "in force" || classOf(status) === "done");
const KNOWN = ["approved", ...LIFECYCLE, ...KINDS.flatMap(({ statuses }) => statuses), "source", "unreviewed"];

/** The statuses that a filter's values stand for. `present` are the home's, which may have some of its own. */
export function statusesOf(typed: readonly string[], present: readonly string[] = []): string[] {
  const known = new Set([...KNOWN, ...present].filter(Boolean));
  return typed.flatMap((value) => {
    const status = value.toLowerCase();
    if (!known.has(status))
      throw new BrainError(`There is no status "${value}". Use one of: ${[...known].slice(0, 40).join(", ")}.`);
    return status === "approved" ? [status, ...APPROVED] : [status];
  });
}
