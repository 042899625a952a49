import type { ExtensionCommandContext, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { BrainError } from "../../core/errors.ts";
import { late } from "../../core/late.ts";
import { joinLines } from "../../core/text.ts";
import type { Context } from "../../operations/context.ts";
import { readLine } from "../../operations/jobs/arguments.ts";
import { Workspace } from "../../operations/workspace/workspace.ts";
import { editorOf, type LendTerminal, openBrowser } from "../../web/launch.ts";
import type { Server } from "../../web/server.ts";
import { runOperation } from "../session/run-command.ts";
import type { Session } from "../session/session.ts";

/** The one workspace of a pi process. */
export interface Viewer {
  /** The current session's context. */
  ctx?: ExtensionContext;
  running?: { server: Server; place: string };
}

const USAGE = { verb: "view", params: { tui: { position: "word" }, no_open: { type: "flag" } } } as const;

export function runView(session: Session, ctx: ExtensionCommandContext, viewer: Viewer, line: string): Promise<void> {
  return runOperation(session, ctx, async ({ cwd, env, now, actor }) => {
    const { tui, no_open } = readLine(USAGE, line);
    if (tui !== undefined && tui !== "tui") throw new BrainError("Usage: /brain:view [--no-open], or /brain:view tui");
    const context: Context = { cwd, env, now, actor };
    await (tui ? explore(ctx, context) : open(ctx, context, viewer, no_open !== true));
    return { text: "", data: {} };
  });
}

async function explore(ctx: ExtensionContext, context: Context): Promise<void> {
  if (ctx.mode !== "tui") throw new BrainError("The explorer needs pi's terminal interface. Use /brain:view for the browser.");
  await (await late(() => import("./explorer.ts"))).showExplorer(ctx.ui, new Workspace(context));
}

async function open(ctx: ExtensionContext, context: Context, viewer: Viewer, opensBrowser: boolean): Promise<void> {
  if (!ctx.hasUI) throw new BrainError("The workspace would stop with pi, which exits after this command. Run `pi-brain view`.");
  const workspace = new Workspace(context);
  const place = `${context.cwd}\n${workspace.team?.root}`;
  if (!viewer.running?.server.isRunning || viewer.running.place !== place) {
    viewer.running?.server.stop();
    const { startServer } = await late(() => import("../../web/server.ts"));
    const openEditor = editorOf(context.env, ctx.mode === "tui" ? terminalOf(viewer) : undefined);
    viewer.running = { server: await startServer({ workspace, openEditor }), place };
  }
  const { url, launchUrl } = viewer.running.server;
  // A notice is in no message and no session file, so neither the model nor its tools can read the token.
  ctx.ui.notify(
    joinLines(
      `The workspace is at\n${url}`,
      workspace.isReadOnly && "It is read-only, because a coding agent's shell started pi.",
    ),
    "info",
  );
  if (opensBrowser) await openBrowser(launchUrl, context.env);
}

function terminalOf(viewer: Viewer): LendTerminal {
  return async (edit) =>
    viewer.ctx?.ui.custom<void>(async (tui, _theme, _keys, done) => {
      tui.stop();
      await edit().finally(() => {
        tui.start();
        tui.requestRender(true);
        done();
      });
      return { render: () => [], invalidate() {} };
    });
}
