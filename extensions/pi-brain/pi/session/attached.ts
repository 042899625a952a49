import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { messageOf } from "../../core/errors.ts";
import type { Context, Outcome } from "../../operations/context.ts";
import { show } from "./output.ts";
import type { Session } from "./session.ts";

/** Does work while the person goes on with theirs: its progress is in the status line, and it ends with pi. */
export async function runAttached(
  session: Session,
  ctx: ExtensionContext,
  name: string,
  work: (context: Context) => Promise<Outcome>,
  signal?: AbortSignal,
): Promise<void> {
  if (!session.isOpen) return;
  const key = `brain-${name}`;
  let showsProgress = false;
  const progress = (text: string): void => {
    showsProgress = true;
    ctx.ui.setStatus(key, text);
  };
  const { text, exitCode } = await session
    .context(ctx, "person", { progress, signal })
    .then(work)
    .catch((error): Outcome => ({ text: messageOf(error), data: {}, exitCode: 2 }));
  if (!session.isOpen) return;
  if (text) show(session, ctx, text, exitCode ? "warning" : "info");
  if (!showsProgress) return;
  ctx.ui.setStatus(key, undefined);
  session.changed(ctx);
}
