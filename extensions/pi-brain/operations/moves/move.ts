import { join, posix } from "node:path";
import { describePage } from "../../core/catalog/describe.ts";
import { isRecasing } from "../../core/edits.ts";
import { BrainError } from "../../core/errors.ts";
import { faultInName } from "../../core/moves/names.ts";
import { INDEX, isPage, toPosix } from "../../core/pages/paths.ts";
import { clip, count, firstLines, joinLines, oneLine } from "../../core/text.ts";
import { allPaths } from "../../store/catalog/links.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { isFolder, pathWithin, readBytes, realPath, resolvePath } from "../../store/disk/files.ts";
import type { Home } from "../../store/home/home.ts";
import { decide, type Proposal } from "../approval/plan.ts";
import { type Context, declined, type Outcome, requireHome } from "../context.ts";
import { locateByName } from "../pages/locate.ts";

/** File names hold 255 bytes, and `.md` may be added. */
const MAX_NAME_BYTES = 252;

const isMovable = (path: string): boolean => /^wiki\/(?!_state(?:\/|$))./.test(path) && path !== INDEX && !path.includes("/.");

/** Where a file lies in the home. A disk that ignores case would answer in the case of the name that is there now. */
function asTyped(home: Home, file: string): string | undefined {
  const real = pathWithin(home.root, realPath(file));
  const typed = toPosix(file).slice(-(real?.length ?? 0));
  return isRecasing(real, typed) ? typed : real;
}

/** A destination typed from the home, from the current folder, or as a page id. */
function destination({ cwd }: Context, home: Home, from: string, typed: string): string {
  const path = toPosix(typed.trim());
  const asPageId = /^(?:sources|log|\.\.?|~|)\//.test(path) ? [] : [join(home.root, "wiki", path)];
  // The disk would refuse even to look for such a name.
  if (path.split("/").some((name) => Buffer.byteLength(name) > MAX_NAME_BYTES) || path.includes("\0"))
    throw new BrainError(`No disk can hold the name ${clip(oneLine(typed), 60)}. Choose a shorter or plainer one.`);
  const places = path.startsWith("wiki/") ? [join(home.root, path)] : [resolvePath(cwd, path), ...asPageId];
  const to = places.map((file) => asTyped(home, file)).find((inside) => inside && isMovable(inside));
  if (!to) throw new BrainError(`${typed} is not a place for pages. Give a path under wiki/, such as wiki/shop/adrs/name.md.`);
  if (isFolder(join(home.root, from))) return to;
  if (path.endsWith("/") || isFolder(join(home.root, to))) return posix.join(to, posix.basename(from));
  return isPage(from) && !isPage(to) ? `${to}.md` : to;
}

/** What moving a page, an attachment or a folder would do. */
export async function proposeMove(
  context: Context,
  home: Home,
  input: { from: string; to: string },
): Promise<Proposal & { moves: Map<string, string> }> {
  const from = locateByName(context, home, input.from);
  if (!from || !isMovable(from))
    throw new BrainError(
      `No page or folder of pages at ${input.from}. Only what is under wiki/ moves: sources and the log stay where they are.`,
    );
  const to = destination(context, home, from, input.to);
  if (to === from || to.startsWith(`${from}/`)) throw new BrainError(`${from} cannot move into itself. Name another place.`);
  const all = await withCatalog(home, allPaths);
  const paths = all.filter((path) => path === from || path.startsWith(`${from}/`));
  const moves = new Map(paths.map((path) => [path, to + path.slice(from.length)]));
  const fault = faultInName(to, all, moves);
  if (fault) throw new BrainError(`${fault} Choose another name.`);
  if (moves.size === 0) throw new BrainError(`${from} holds no files, so there is nothing to move.`);
  for (const [old, path] of moves) {
    // A note may say `status: accepted` freely, but moved among the decisions it would pass for an approved one.
    const text = isPage(path) ? readBytes(join(home.root, old))?.toString() : undefined;
    if (text && describePage(path, text).seal !== "none" && !(isPage(old) && describePage(old, text).seal !== "none"))
      throw new BrainError(
        `${old} would claim approval at ${path}. Set \`status: draft\` first, or accept it, which moves a suggestion to its shelf.`,
      );
  }
  const notes = firstLines(
    [...moves].map(([old, path]) => `${old} → ${path}`),
    30,
  );
  return { title: `Move ${from} to ${to}?`, notes, updates: [], moves, log: [`move: ${from} to ${to}`] };
}

export async function move(context: Context, input: { from: string; to: string }): Promise<Outcome> {
  const home = requireHome(context);
  const made = await decide(context, home, () => proposeMove(context, home, input), "if needed");
  if (!made) return declined();
  return {
    text: joinLines(`Moved ${count(made.moves.size, "file")}, and rewrote the links that needed it.`, made.sideEffects),
    data: { moved: [...made.moves].map(([from, to]) => ({ from, to })) },
  };
}
