import { type ExtensionAPI, type ExtensionContext, VERSION } from "@earendil-works/pi-coding-agent";
import { BrainError } from "../../core/errors.ts";
import { late } from "../../core/late.ts";

/** The first pi that can start background work. */
const OLDEST_PI = "1.7.0";
/** Before this one, pi lacks what the tools and the gates are built on. */
const OLDEST_USABLE_PI = "1.5.0";

const isOlderThan = (version: string): boolean => VERSION.localeCompare(version, "en", { numeric: true }) < 0;

const OLD_PI = `pi-brain needs pi ${OLDEST_PI} or later, and this is ${VERSION}. Run \`pi update\`.`;

/** Why pi-brain cannot run in this pi at all, if it cannot. */
function hostFault(): string | undefined {
  if (isOlderThan(OLDEST_USABLE_PI)) return OLD_PI;
  if (process.getBuiltinModule?.("node:sqlite")) return undefined;
  const runtime = process.versions.bun ? `Bun ${process.versions.bun}` : `Node ${process.version}`;
  return `pi-brain needs node:sqlite, which this pi's runtime (${runtime}) lacks. Run pi on Node 22.19 or later, or on Bun 1.5 or later.`;
}

function warn(ctx: ExtensionContext, message: string): void {
  if (ctx.hasUI) ctx.ui.notify(message, "warning");
  else console.error(message);
}

/** In a pi that cannot run the package: says so once, lets ordinary work pass, and stops what the gates would have to judge. */
function registerUnsupported(pi: ExtensionAPI, fault: string): void {
  const notice = `${fault} Until then the brain's tools are off, and the agent cannot change the home or what a constraint covers.`;
  pi.on("session_start", (_event, ctx) => warn(ctx, notice));
  pi.registerCommand("brain", { description: "Say why the brain is off", handler: async (_line, ctx) => warn(ctx, notice) });
  pi.on("tool_call", async ({ input, toolName }, { cwd }) => {
    const path = ["write", "edit"].includes(toolName) && "path" in input ? String(input.path) : undefined;
    const command = "command" in input ? String(input.command) : undefined;
    if (path === undefined && command === undefined) return undefined;
    const { needsJudging } = await late(() => import("../../operations/gates/without-catalog.ts"));
    const cause = needsJudging({ cwd, env: process.env }, { path, command });
    return cause ? { block: true, reason: `${cause}, and that cannot be checked here. ${fault} Tell the person.` } : undefined;
  });
}

/** Says once what this pi lacks, if anything. False if the package cannot run in it. */
export function checkHost(pi: ExtensionAPI): boolean {
  const fault = hostFault();
  if (fault) registerUnsupported(pi, fault);
  else if (isOlderThan(OLDEST_PI))
    pi.on("session_start", (_event, ctx) => warn(ctx, `${OLD_PI} Until then background work cannot start.`));
  return !fault;
}

export function requireCurrentPi(): void {
  if (isOlderThan(OLDEST_PI)) throw new BrainError(OLD_PI);
}
