import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { type ExtensionContext, getAgentDir, type ToolCallEvent } from "@earendil-works/pi-coding-agent";
import { messageOf } from "../../core/errors.ts";
import { late } from "../../core/late.ts";
import { pathsOfMatch, withoutSecretFiles } from "../../core/models/matches.ts";
import { redact } from "../../core/secrets/redact.ts";
import { type Context, requireHome } from "../../operations/context.ts";
import { reasonNotToRead, unshared, withoutIgnoredPages } from "../../operations/models/reach.ts";
import { READERS } from "../../operations/models/tools.ts";
import { isFolder, realPath, resolvePath } from "../../store/disk/files.ts";
import type { Session } from "../session/session.ts";

/** Nobody watches a child, so what is private or secret must reach neither the provider nor what it writes for the team. */
export function confineReading(session: Session): void {
  session.pi.on("tool_call", async (event, ctx) => {
    const reason = await refusal(session, event, ctx);
    return reason === undefined ? undefined : { block: true, reason };
  });
  session.pi.on("tool_result", async ({ toolName, content, input, isError }, ctx) => {
    const clean = async (text: string, index: number): Promise<string> => {
      const context = await session.context(ctx, "model");
      // A part after the first is a note from the gates.
      if (index > 0 || !READERS.includes(toolName)) return withoutIgnoredPages(requireHome(context), text);
      return toolName === "read" || isError ? text : withoutUnshared(context, toolName, String(input.path), text);
    };
    const parts = content.map(async (part, index) => {
      if (part.type !== "text") return part;
      // pi would pass on the result as it was if this handler threw.
      const text = await clean(part.text, index).catch((error) => `The result was withheld: ${messageOf(error)}`);
      return { ...part, text: (await redact(text)).text };
    });
    return { content: await Promise.all(parts) };
  });
}

/** A search's matches or a folder's names, less those that git ignores. A glob makes the search tools pass over `.gitignore`. */
async function withoutUnshared(context: Context, toolName: string, path: string, text: string): Promise<string> {
  const folder = isFolder(path) ? path : dirname(path);
  const lines = text.split("\n");
  const names = [...new Set(toolName === "grep" ? lines.flatMap(pathsOfMatch) : lines)];
  const files = new Map(
    names.filter((name) => existsSync(join(folder, name))).map((name) => [name, realPath(join(folder, name))]),
  );
  const closed = await unshared(context, [...files.values()]);
  const isClosed = (name: string): boolean => closed.has(files.get(name) ?? "");
  return toolName === "grep"
    ? withoutSecretFiles(text, isClosed)
    : lines.filter((line) => !isClosed(line)).join("\n") || "Nothing.";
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
