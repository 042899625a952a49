import { posix } from "node:path";
import { BrainError } from "../../core/errors.ts";
import { isPage } from "../../core/pages/paths.ts";
import { joinLines } from "../../core/text.ts";
import { type Done, PERSONAL } from "../../core/workspace/model.ts";
import { graphOf } from "../../store/catalog/links.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { hasFile } from "../../store/home/files.ts";
import { decide } from "../approval/plan.ts";
import type { Context } from "../context.ts";
import { writablePersonalHome } from "../home/personal.ts";
import { capture } from "../inbox/capture.ts";
import { proposeMove } from "../moves/move.ts";
import { draft } from "../shaping/draft.ts";
import { contextFor } from "./consent.ts";
import type { Space, Workspace } from "./workspace.ts";

export interface Creation {
  kind: string;
  /** `personal` is the personal brain. */
  scope?: string;
  title?: string;
  /** The id of an inbox item, which the page takes over and closes. */
  from?: string;
  /** The target of a dead link, which is to lead to the page. */
  wanted?: string;
}

async function spaceFor({ team, context }: Workspace, isPersonal: boolean): Promise<Space> {
  return team && !isPersonal ? { prefix: "", home: team } : { prefix: PERSONAL, home: await writablePersonalHome(context) };
}

/** A new page from its kind's template. */
export async function createPage(workspace: Workspace, { kind, scope, title, from, wanted }: Creation): Promise<Done> {
  if (!title) throw new BrainError("Type a title for the page.");
  const item = from === undefined ? undefined : workspace.spaceOf(from);
  const space = item?.space ?? (await spaceFor(workspace, scope === "personal"));
  const context = contextFor(workspace, space);
  const { data } = await draft(context, { kind, title, ...(scope && { scope }), ...(item && { from: item.path }) });
  const path = wanted === undefined ? data.path : await moveToWhereWanted(context, space, data.path, wanted);
  const message = joinLines(`Drafted ${space.prefix}${path}${item ? ", and closed the inbox item" : ""}.`, data.warnings);
  return { message, id: space.prefix + path, isWarning: data.warnings.length > 0 };
}

/** A page is filed under its title. If a dead link still does not find it there, it goes where the link points. */
async function moveToWhereWanted(context: Context, { home }: Space, path: string, wanted: string): Promise<string> {
  const link = (await withCatalog(home, graphOf)).deadLinks.find(({ target }) => target === wanted);
  if (!link) return path;
  const isRelative = link.kind === "markdown" || wanted.startsWith(".");
  const folder = /^\/|^wiki\//.test(wanted)
    ? "."
    : isRelative
      ? posix.dirname(link.source)
      : wanted.includes("/")
        ? "wiki"
        : posix.dirname(path);
  const to = posix.join(folder, `${wanted.replace(/\.md$/i, "")}.md`);
  if (!isPage(to) || hasFile(home, to)) return path;
  const made = await decide(context, home, () => proposeMove(context, home, { from: path, to }), "if needed");
  return made?.moves.get(path) ?? path;
}

export async function captureNote(workspace: Workspace, { note, scope }: { note?: string; scope?: string }): Promise<Done> {
  if (!note) throw new BrainError("Type the note to capture.");
  const context = contextFor(workspace, await spaceFor(workspace, false));
  return { message: (await capture(context, { note, ...(scope && { scope }) })).text };
}
