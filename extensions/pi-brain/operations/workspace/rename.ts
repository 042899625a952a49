import { describePage } from "../../core/catalog/describe.ts";
import { createFile } from "../../core/edits.ts";
import { BrainError } from "../../core/errors.ts";
import { logLine } from "../../core/home/log.ts";
import { isPage, toPosix } from "../../core/pages/paths.ts";
import { redactionNotice } from "../../core/secrets/notice.ts";
import { count, firstLines, joinLines } from "../../core/text.ts";
import { type Done, nameOf, PERSONAL, parentOf } from "../../core/workspace/model.ts";
import { graphOf } from "../../store/catalog/links.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { hasFile } from "../../store/home/files.ts";
import { NO_HOME } from "../../store/home/home.ts";
import { newTrashEntry, trashFile } from "../../store/workspace/trash.ts";
import { applyChanges } from "../../store/write/apply.ts";
import { decide } from "../approval/plan.ts";
import { writablePersonalHome } from "../home/personal.ts";
import { proposeMove } from "../moves/move.ts";
import { views } from "../sync/sync.ts";
import { type Act, contextFor } from "./consent.ts";
import { editablePage } from "./read.ts";
import type { Workspace } from "./workspace.ts";

/** The home that a typed path means, and the path within it. The scope `personal` is the personal brain's, unless the team has one. */
function destinationOf({ team }: Workspace, id: string, typed: string): { prefix: string; path: string } {
  // A bare name is a new name on the same shelf.
  const whole = typed.includes("/") ? typed : `${parentOf(id)}/${typed}`;
  if (whole.startsWith(`${PERSONAL}wiki/`)) return { prefix: PERSONAL, path: whole.slice(PERSONAL.length) };
  const path = /^(?:wiki|sources|log|\.\.?|~|)\//.test(whole) ? whole : `wiki/${whole}`;
  const isPersonal = path.startsWith("wiki/personal/") && (id.startsWith(PERSONAL) || !team || !hasFile(team, "wiki/personal"));
  return { prefix: isPersonal || !team ? PERSONAL : "", path };
}

export async function renamePage(workspace: Workspace, { id, to = "", confirmed }: Act & { to?: string }): Promise<Done> {
  if (to.trim() === "") throw new BrainError("Type the new name, or a path such as wiki/shop/notes/name.md.");
  const { space, path } = editablePage(workspace, id);
  const destination = destinationOf(workspace, id, toPosix(to.trim()));
  if (destination.prefix !== space.prefix) return moveBetweenHomes(workspace, { id, confirmed }, destination);
  const context = contextFor(workspace, space, confirmed);
  const made = await decide(
    context,
    space.home,
    () => proposeMove(context, space.home, { from: path, to: destination.path }),
    "if needed",
  );
  const moved = space.prefix + made?.moves.get(path);
  return { message: `It is now ${moved}, and every link is rewritten.`, id: moved };
}

/** Two homes share no lock, so the copy is written first, and only then does the original go to its trash. */
async function moveBetweenHomes(
  workspace: Workspace,
  { id, confirmed }: Act,
  to: { prefix: string; path: string },
): Promise<Done> {
  const { space, path, text } = editablePage(workspace, id);
  const named = to.path.endsWith("/") ? to.path + nameOf(path) : isPage(to.path) ? to.path : `${to.path}.md`;
  if (text === undefined) throw new BrainError(`${id} is gone, so there is nothing to move.`);
  if (!isPage(named) || named.includes("//"))
    throw new BrainError(`${to.path} is not a place for pages. Give a path such as wiki/shop/notes/name.md.`);
  if ([path, named].some((place) => describePage(place, text).seal !== "none"))
    throw new BrainError(`${id} claims approval, which holds only in its own home. Only notes and drafts move between homes.`);

  const { edges } = await withCatalog(space.home, graphOf);
  const cut = edges.flatMap(({ source, target }) => ([source, target].includes(path) ? `- ${source} → ${target}` : []));
  const [where, effect] = to.prefix
    ? ["your personal brain", "The team loses it, though it stays in the history of their git."]
    : ["the team's home", "Everyone who can read that home can read it, once it is pushed."];
  const links = cut.length > 0 && [
    `No link leads from one home to another, so this breaks ${count(cut.length, "link")}:`,
    ...firstLines(cut, 20),
  ];
  const context = contextFor(workspace, space, confirmed);
  await context.person?.confirm(`Move this page to ${where}?`, joinLines(`${id} → ${to.prefix}${named}`, effect, links));

  const home = to.prefix ? await writablePersonalHome(context) : workspace.team;
  if (!home) throw new BrainError(NO_HOME);
  if (editablePage(workspace, to.prefix + named).text !== undefined)
    throw new BrainError(`${to.prefix}${named} exists already. Choose another name.`);
  const { secrets, redacted } = await applyChanges(home, [createFile(named, text), logLine(context.now(), `add: ${named}`)]);
  await applyChanges(space.home, [
    { path: trashFile(newTrashEntry(), path), from: path },
    logLine(context.now(), `delete: ${path}`),
  ]);
  for (const { root } of [home, space.home]) await views({ ...context, homeFolder: root });
  return {
    message: joinLines(`It is now ${to.prefix}${named}, in ${where}.`, redactionNotice(secrets, redacted)),
    id: to.prefix + named,
  };
}
