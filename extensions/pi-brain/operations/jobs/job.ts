import { late } from "../../core/late.ts";
import type { Context, Outcome } from "../context.ts";
import type { Operation, Params } from "./params.ts";

export interface Tool {
  name: string;
  /** The job's summary if absent. */
  description?: string;
  /** When pi offers it to the model. */
  active: "always" | "with home" | "without home";
  /** It changes nothing but caches. One that also keeps a local history is safe in a brainstorm, but is not announced as read-only. */
  readOnly?: true | "but for its history";
  /** It may overwrite or move what exists, and does not only add to it. */
  destructive?: true;
  /** The same call again changes nothing more. */
  idempotent?: true;
  /** It reaches the network, or files outside the home and its repositories. */
  openWorld?: true;
  /** It may open a dialog or rewrite pages, so pi runs its batch one call at a time. */
  sequential?: true;
}

interface Doors {
  /** The CLI verb and the `/brain:` command, such as `ask` or `tend resolve`. Absent for a job that is only a tool. */
  verb?: string;
  /** Keeps the verb to one of those two doors. */
  only?: "cli" | "pi";
  summary: string;
  tool?: Tool;
}

/** An operation, and how each door offers it. */
export interface Job extends Doors {
  params: Params;
  /** Checks the input, whichever door it came through, then loads the operation and runs it. */
  run(context: Context, input: unknown): Promise<Outcome>;
}

interface Declaration<P extends Params> extends Doors {
  params: P;
  /** Imports the operation on first use, which keeps start-up quick. */
  load(): Promise<Operation<P>>;
}

export function job<const P extends Params>(declared: Declaration<P>): Job {
  return { ...declared, run: async (context, input) => (await late(() => import("./run.ts"))).runJob(declared, context, input) };
}

export function fitsHome({ active }: Tool, hasHome: boolean): boolean {
  return active === "always" || (active === "with home") === hasHome;
}

export function toolDescription({ tool, summary }: Job): string {
  return tool?.description ?? `${summary}.`;
}

/** All four of MCP's hints, since a host takes a missing one at its worst. */
export function toolAnnotations({
  readOnly,
  destructive,
  idempotent,
  openWorld,
}: Tool): Record<`${"readOnly" | "destructive" | "idempotent" | "openWorld"}Hint`, boolean> {
  return {
    readOnlyHint: readOnly === true,
    destructiveHint: destructive === true,
    idempotentHint: (idempotent ?? readOnly) === true,
    openWorldHint: openWorld === true,
  };
}
