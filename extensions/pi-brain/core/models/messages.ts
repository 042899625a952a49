import type { Choice, Reply, Request } from "./run.ts";

/** What the CLI asks of the headless pi that lends it models. */
export type Call = { id: number } & (
  | { type: "choose"; wanted: string | undefined }
  | { type: "run"; request: Request }
  | { type: "abort" }
);

/** What that pi sends back. It starts with `ready`, and a run may report steps before its reply. */
export type Answer = { id: number } & (
  | { type: "ready" }
  | { type: "chosen"; choice: Choice | undefined }
  | { type: "step"; step: string; tokens: number | undefined }
  | { type: "reply"; reply: Reply }
);
