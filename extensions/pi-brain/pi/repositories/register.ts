import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { BrainError } from "../../core/errors.ts";
import { late } from "../../core/late.ts";
import { findRepositoryRoot } from "../../store/git/main-checkout.ts";
import type { Session } from "../session/session.ts";

const STATUS_KEY = "brain-repo";
/** The check waits until pi has started, and a burst of changes counts as one. */
const CHECK_DELAY_MS = 250;

/** Shows in the status line whether the repository's index is fresh. It never scans. */
export function registerRepositories(session: Session): void {
  let timer: NodeJS.Timeout | undefined;
  let running: AbortController | undefined;

  const check = async (ctx: ExtensionContext, cwd: string, signal: AbortSignal): Promise<void> => {
    const { repositoryIndexStatus } = await late(() => import("../../store/repositories/code-index.ts"));
    const { settleKilledConversion } = await late(() => import("../../store/repositories/conversion.ts"));
    let text: string | undefined;
    try {
      await settleKilledConversion(cwd, (notice) => session.isOpen && ctx.ui.notify(notice, "warning"));
      const root = findRepositoryRoot(cwd);
      text = root && `repo: ${(await repositoryIndexStatus(root, signal)).state}`;
    } catch (error) {
      // `/brain:repo` gives the whole cause; a status line has no room for it.
      text = error instanceof BrainError ? "repo: git failed" : "repo: unreadable";
    }
    if (!signal.aborted) ctx.ui.setStatus(STATUS_KEY, text);
  };
  const stop = (): void => {
    clearTimeout(timer);
    running?.abort();
  };
  const checkSoon = (ctx: ExtensionContext): void => {
    if (!ctx.hasUI || !session.isOpen) return;
    stop();
    running = new AbortController();
    timer = setTimeout(check, CHECK_DELAY_MS, ctx, ctx.cwd, running.signal).unref();
  };

  session.pi.on("session_start", (_event, ctx) => checkSoon(ctx));
  session.pi.on("agent_end", (_event, ctx) => checkSoon(ctx));
  session.pi.on("session_shutdown", stop);
  session.onChange(checkSoon);
}
