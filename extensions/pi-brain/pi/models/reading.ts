import { existsSync } from "node:fs";
import { type ExtensionContext, getAgentDir, type ToolCallEvent } from "@earendil-works/pi-coding-agent";
import { late } from "../../core/late.ts";
import { withoutSecretFiles } from "../../core/models/matches.ts";
import { redact } from "../../core/secrets/redact.ts";
import { requireHome } from "../../operations/context.ts";
import { reasonNotToRead } from "../../operations/models/reach.ts";
import { READERS } from "../../operations/models/tools.ts";
import { resolvePath } from "../../store/disk/files.ts";
import type { Session } from "../session/session.ts";

/** Nobody watches a child, so what is private or secret must reach neither the provider nor what it writes for the team. */
export function confineReading(session: Session): void {
  session.pi.on("tool_call", async (event, ctx) => {
    const reason = await refusal(session, event, ctx);
    return reason === undefined ? undefined : { block: true, reason };
  });
  session.pi.on("tool_result", async ({ toolName, content }) => {
    const clean = async (text: string): Promise<string> =>
      (await redact(toolName === "grep" ? withoutSecretFiles(text) : text)).text;
    return {
      content: await Promise.all(
        content.map(async (part) => (part.type === "text" ? { ...part, text: await clean(part.text) } : part)),
      ),
    };
  });
}

async function refusal(session: Session, { toolName, input }: ToolCallEvent, ctx: ExtensionContext): Promise<string | undefined> {
  const context = await session.context(ctx, "model");
  if (toolName === "brain_deepdive" && "target" in input) {
    const { findTarget } = await late(() => import("../../operations/sources/target.ts"));
    return reasonNotToRead(context, findTarget(context, String(input.target).trim()).path, [getAgentDir()]);
  }
  if (!READERS.includes(toolName)) return undefined;
  const typed = "path" in input && typeof input.path === "string" ? input.path : ".";
  // The paths that the brain's tools give start at the home.
  const path = [ctx.cwd, requireHome(context).root].map((folder) => resolvePath(folder, typed)).find(existsSync);
  if (!path) return `Path not found: ${typed}`;
  // pi tries other spellings of a path, so it is handed the very one that was judged.
  Object.assign(input, { path });
  return reasonNotToRead(context, path, [getAgentDir()]);
}
