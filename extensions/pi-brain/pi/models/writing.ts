import { isFields } from "../../core/yaml/values.ts";
import { requireHome } from "../../operations/context.ts";
import type { Additions, Attempt } from "../../operations/models/additions.ts";
import { localPathRemover } from "../../operations/models/reach.ts";
import { WRITERS } from "../../operations/models/tools.ts";
import { pathWithin, realPath, resolvePath } from "../../store/disk/files.ts";
import type { Home } from "../../store/home/home.ts";
import type { Session } from "../session/session.ts";

/** Holds a child to its own pages and its cap, and takes this machine's paths out of what it writes. It must precede the gates. */
export function confineWriting(session: Session, additions: Additions): void {
  const attempts = new Map<string, Attempt>();
  session.pi.on("tool_call", async ({ toolName, toolCallId, input }, ctx) => {
    if (!WRITERS.includes(toolName)) return undefined;
    const context = await session.context(ctx, "model");
    const home = requireHome(context);
    clean(input, await localPathRemover(context, home));
    const attempt = attemptOf(home, ctx.cwd, toolName, input);
    // pi tries other spellings of a path, so it is handed the very one that was judged.
    if (attempt.path) Object.assign(input, { path: resolvePath(home.root, attempt.path) });
    const reason = additions.refusal(home, attempt);
    if (reason) return { block: true, reason };
    attempts.set(toolCallId, attempt);
    return undefined;
  });
  session.pi.on("tool_result", async ({ toolCallId, isError, details }, ctx) => {
    const attempt = attempts.get(toolCallId);
    const drafted = attempt?.tool === "brain_draft" && isFields(details) ? String(details.path) : undefined;
    if (attempt) await additions.note(requireHome(await session.context(ctx, "model")), attempt, isError, drafted);
  });
}

function attemptOf(home: Home, cwd: string, tool: string, input: object): Attempt {
  const { path, title, note, scope, kind }: Record<string, unknown> = { ...input };
  if (tool === "brain_draft" && title) return { tool, words: `${title} ${scope} ${kind}` };
  if (tool !== "write" && tool !== "edit") return { tool, words: String(note ?? Object.values(input).join(" ")) };
  // As pi reads a path: without its `@`, and with plain spaces.
  const typed = String(path)
    .replace(/^@/, "")
    .replace(/\p{Zs}/gu, " ");
  // The paths that the brain's tools give start at the home.
  const file = realPath(resolvePath(typed.startsWith("wiki/") ? home.root : cwd, typed));
  return { tool, path: pathWithin(home.root, file) ?? file };
}

/** Changes each text of a tool's input in place, but for those that say where to write. */
function clean(input: object, change: (text: string) => string): void {
  for (const [key, value] of Object.entries(input)) {
    if (typeof value === "object" && value !== null) clean(value, change);
    else if (typeof value === "string" && key !== "path") Object.assign(input, { [key]: change(value) });
  }
}
