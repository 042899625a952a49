import { late } from "../../core/late.ts";
import type { Session } from "../session/session.ts";
import type { Viewer } from "./command.ts";

const ARGUMENTS = [
  { value: "tui", label: "tui", description: "Explore in this terminal" },
  { value: "--no-open", label: "--no-open", description: "Only show the address" },
];

/** On the global object, so that an open workspace outlives /new, /resume and /reload, which load this extension anew. */
const shared: typeof globalThis & { piBrainViewer?: Viewer } = globalThis;

export function registerView(session: Session): void {
  const { pi } = session;
  shared.piBrainViewer ??= {};
  const viewer = shared.piBrainViewer;
  pi.registerCommand("brain:view", {
    description: "Open the workspace in a browser, or with `tui` in this terminal",
    // Enter picks an offer in place of running the command, so there is none for a bare command or a whole word.
    getArgumentCompletions: (typed) =>
      ARGUMENTS.filter(({ value }) => typed !== "" && value !== typed && value.startsWith(typed)),
    handler: async (line, ctx) => (await late(() => import("./command.ts"))).runView(session, ctx, viewer, line),
  });
  pi.on("session_start", (_event, ctx) => {
    viewer.ctx = ctx;
  });
  pi.on("session_shutdown", ({ reason }) => {
    if (reason === "quit") viewer.running?.server.stop();
  });
}
