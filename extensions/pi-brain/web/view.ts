import { setTimeout as sleep } from "node:timers/promises";
import { BrainError } from "../core/errors.ts";
import { joinLines } from "../core/text.ts";
import type { Context, Outcome } from "../operations/context.ts";
import { Workspace } from "../operations/workspace/workspace.ts";
import { editorOf, openBrowser } from "./launch.ts";
import { startServer } from "./server.ts";

const MAX_WAIT_MS = 1000;

/** `pi-brain view`. The server keeps the process up after the outcome is printed. */
export async function view(context: Context, input: { no_open?: boolean }): Promise<Outcome> {
  const workspace = new Workspace(context);
  const openEditor = editorOf(context.env, process.stdin.isTTY ? (edit) => edit() : undefined);
  const { url, launchUrl, ready, stop } = await startServer({ workspace, openEditor });
  const readOnly = workspace.isReadOnly;
  const isOpen = !input.no_open && (await openBrowser(launchUrl, context.env));
  // An agent's shell prints into a model's context, so the address goes there only when it is asked for outright.
  const isPrinted = !readOnly || input.no_open === true;
  if (!isOpen && !isPrinted) {
    stop();
    throw new BrainError(
      "No browser opened, and this shell belongs to a coding agent, so the address is not printed. Ask the person to run /brain:view or `pi-brain view`. With --no-open, a read-only address is printed.",
    );
  }
  // A browser is on its way already. Whoever opens the printed address finds the home read, unless that takes long.
  await Promise.race([ready, sleep(MAX_WAIT_MS, undefined, { ref: false })]);
  return {
    text: joinLines(
      isPrinted ? url : "The workspace is open in the browser.",
      readOnly && "It is read-only, because this shell belongs to a coding agent.",
      "It stops on Ctrl+C, or 30 minutes after its last tab is closed.",
    ),
    data: { ...(isPrinted && { url }), readOnly },
  };
}
