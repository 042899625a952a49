import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { flag } from "../../core/home/config.ts";
import { clip, oneLine } from "../../core/text.ts";
import { offerEmbedding } from "../../operations/embedding/state.ts";
import { enforcementGaps } from "../../operations/status/enforcement.ts";
import { formatCounts, readBriefing } from "../../operations/status/status.ts";
import { readConfig } from "../../store/home/config.ts";
import type { Home } from "../../store/home/home.ts";
import type { Session } from "../session/session.ts";
import { applyThemeOverride } from "./theme.ts";

/** The offer is made once, and the glance that shows it may be drawn again. */
const offers = new WeakMap<Session, string | undefined>();

/** Updates the status line and, until the first prompt, the glance above the editor. */
export async function showBriefing(session: Session, ctx: ExtensionContext, showsGlance: () => boolean): Promise<void> {
  const home = session.home(ctx);
  if (!home) return;
  const context = await session.context(ctx, "person");
  const briefing = await readBriefing(home);
  if (!session.isOpen) return;
  const { org, inbox, waiting, newest, errors } = briefing;
  ctx.ui.setStatus("brain", [`brain: ${org}`, `inbox ${inbox}`, ...(waiting > 0 ? [`review ${waiting}`] : [])].join(" · "));
  applyThemeOverride(ctx, home);
  const gaps = showsGlance() ? await enforcementGaps(context, home) : [];
  if (!session.isOpen || !showsGlance()) return;

  const paint = (colour: "accent" | "muted" | "dim" | "warning" | "error", text: string): string =>
    ctx.mode === "tui" ? ctx.ui.theme.fg(colour, text) : text;
  const next = ["/brain:ask", ...(inbox > 0 ? ["/brain:tend"] : []), ...(waiting > 0 ? ["/brain:review"] : []), "/brain:help"];
  const offer = offers.get(session) ?? offerEmbedding("/brain:embed");
  offers.set(session, offer);
  ctx.ui.setWidget("brain", [
    `${paint("accent", org)}  ${paint("muted", formatCounts(briefing))}`,
    ...errors.map((error) => paint("error", error)),
    ...gaps.map((gap) => paint("warning", gap)),
    ...briefing.detached.map((line) => paint("accent", line)),
    ...newest.slice(0, 3).map(({ summary }) => paint("muted", `  · ${clip(oneLine(summary), 70)}`)),
    ...(offer ? [paint("muted", offer)] : []),
    paint("dim", next.join("  ")),
  ]);
}

/** Tells other extensions, if the home asks for that. */
export function announceChange(session: Session, home: Home): void {
  if (session.isOpen && flag(readConfig(home), "brain_event_bus", false))
    session.pi.events.emit("brain:stateChanged", { home: home.root });
}
