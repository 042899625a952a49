import { isUtf8 } from "node:buffer";
import { join, posix } from "node:path";
import { digestOf } from "../../core/digest.ts";
import { BrainError } from "../../core/errors.ts";
import { isImage, type Surroundings } from "../../core/markdown/html/render.ts";
import { INDEX, isMarkdown, isPage } from "../../core/pages/paths.ts";
import { addressOf, type Detail, GHOST, TAG, type ViewNode } from "../../core/workspace/model.ts";
import { factsOf, homeNode, isPrivate, originInWords, plainNode, sealInWords } from "../../core/workspace/nodes.ts";
import type { Catalog } from "../../store/catalog/catalog.ts";
import { resolverOf } from "../../store/catalog/links.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { pathWithin, readBytes, realPath } from "../../store/disk/files.ts";
import { readConfig } from "../../store/home/config.ts";
import { readHomeFile } from "../../store/home/files.ts";
import { plainFileSize } from "../../store/workspace/files.ts";
import { repo } from "../repositories/repo.ts";
import type { Checkout } from "./checkouts.ts";
import { type Location, MissingError, type Space, type Workspace } from "./workspace.ts";

const MAX_FILE_BYTES = 20_000_000;
/** A browser takes seconds to lay out more than this. */
const MAX_SHOWN_CHARACTERS = 600_000;

const isEditable = (path: string): boolean => isPage(path) && path !== INDEX;

export function editablePage(workspace: Workspace, id: string): { space: Space; path: string; text: string | undefined } {
  const { space, path } = workspace.spaceOf(id);
  if (!isEditable(path)) throw new BrainError(`${id} is read-only: sources, code and generated files are not edited here.`);
  const file = join(space.home.root, path);
  // Through a link, an edit could reach a source or an approved page under another name.
  if (realPath(file) !== file) throw new BrainError(`${id} leads through a symbolic link. Edit the file that it points at.`);
  return { space, path, text: readHomeFile(space.home, path) };
}

/** The one gate to the disk: a listed file, which no symbolic link leads out of its root or to a secret. */
export function fileAt(id: string, location: Location): string {
  const root = "space" in location ? location.space.home.root : location.checkout.folder;
  const isShown = (path: string | undefined): boolean =>
    path !== undefined &&
    !isPrivate(path) &&
    ("space" in location ? /^(?:wiki|sources)\/|\.md$/i.test(path) : location.checkout.paths.has(path));
  const file = isShown(location.path) ? realPath(join(root, location.path)) : undefined;
  const size = file && isShown(pathWithin(root, file)) ? plainFileSize(file) : undefined;
  if (!file || size === undefined) throw new MissingError(id);
  if (size > MAX_FILE_BYTES) throw new BrainError(`${id} is over 20 MB, too large to show. Open it in an editor.`);
  return file;
}

export async function readImage(workspace: Workspace, id: string): Promise<Buffer> {
  const bytes = isImage(id) ? readBytes(fileAt(id, await workspace.locate(id))) : undefined;
  if (!bytes) throw new MissingError(id);
  return bytes;
}

/** How a door shows files: the browser as HTML, and the terminal as Markdown. */
export interface Display {
  markdown(id: string, text: string, around: Surroundings): string;
  imageSrc(id: string): string;
}

/** The bytes of a file that may be shown, or `undefined` where `fileAt` refuses it. */
export function shownBytes(id: string, location: Location): Buffer | undefined {
  try {
    return readBytes(fileAt(id, location));
  } catch (error) {
    if (error instanceof BrainError) return undefined;
    throw error;
  }
}

const ADDRESSES = {
  href: (id: string, anchor: string) => addressOf(id, { anchor }),
  deadHref: (target: string) => addressOf(GHOST + target),
  tagHref: (tag: string) => addressOf(TAG + tag),
  anchorAttribute: "data-anchor",
} as const;

export function homeSurroundings(catalog: Catalog, space: Space, { imageSrc }: Display): Surroundings {
  const pathOf = (id: string): string => id.slice(space.prefix.length);
  return {
    ...ADDRESSES,
    imageSrc,
    locate(from, link) {
      const target = resolverOf(catalog)(pathOf(from), link);
      return target && !target.startsWith("..") ? space.prefix + target : undefined;
    },
    read(id) {
      if (!isMarkdown(id)) return undefined;
      const text = shownBytes(id, { space, path: pathOf(id) })
        ?.toString()
        .slice(0, MAX_SHOWN_CHARACTERS);
      return text === undefined ? undefined : { text, title: catalog.entry(pathOf(id))?.title ?? id };
    },
  };
}

export async function readDetail(workspace: Workspace, id: string, display: Display): Promise<Detail> {
  const location = await workspace.locate(id);
  if ("checkout" in location && location.path === "") return repositoryDetail(workspace, location.checkout);
  const bytes = readBytes(fileAt(id, location));
  if (!bytes) throw new MissingError(id);
  if ("space" in location) return homeDetail(location.space, location.path, bytes, display);
  const { checkout, path } = location;
  const locate: Surroundings["locate"] = (_from, { target }) => {
    const beside = posix.join(posix.dirname(path), target);
    return checkout.paths.has(beside) ? `${checkout.id}/${beside}` : undefined;
  };
  return detailOf(plainNode(id, "code"), bytes, display, {
    ...ADDRESSES,
    imageSrc: display.imageSrc,
    locate,
    read: () => undefined,
  });
}

function homeDetail(space: Space, path: string, bytes: Buffer, display: Display): Promise<Detail> {
  const { home, prefix } = space;
  const { approvals } = readConfig(home);
  return withCatalog(home, (catalog) => {
    const entry = catalog.entry(path);
    const node = entry ? homeNode(prefix, entry, entry.fields, approvals) : plainNode(prefix + path, "file");
    const detail = detailOf(node, bytes, display, homeSurroundings(catalog, space, display));
    if (!entry) return detail;
    const canEdit = entry.type === "page" && isEditable(path) && isUtf8(bytes);
    return {
      ...detail,
      confidence: entry.confidence,
      seal: sealInWords(entry, approvals),
      origin: originInWords(node, entry.fields),
      facts: factsOf(entry),
      problems: [...detail.problems, ...entry.problems.map(({ line, message }) => `Line ${line}: ${message}`)],
      ...(canEdit && { revision: digestOf(bytes), canDelete: entry.seal === "none" }),
    };
  });
}

const BLANK = { body: "", confidence: "", seal: "", origin: "", facts: [], problems: [], canDelete: false };

function detailOf(node: ViewNode, bytes: Buffer, display: Display, around: Surroundings): Detail {
  if (isImage(node.id)) return { ...node, ...BLANK, format: "image", body: display.imageSrc(node.id) };
  if (bytes.includes(0)) return { ...node, ...BLANK, format: "binary" };
  const whole = bytes.toString();
  const text = whole.slice(0, MAX_SHOWN_CHARACTERS);
  const problems = text === whole ? [] : ["Only the start of this long file is shown."];
  if (!isMarkdown(node.id)) return { ...node, ...BLANK, problems, format: "code", body: text };
  return { ...node, ...BLANK, problems, format: "markdown", body: display.markdown(node.id, text, around) };
}

/** What the repository's index says. Looking never scans. */
async function repositoryDetail({ context }: Workspace, { id, folder }: Checkout): Promise<Detail> {
  const { text, data } = await repo({ ...context, cwd: folder }, { action: "overview" });
  return { ...plainNode(id, "code"), ...BLANK, kind: "repository", status: data.state, format: "code", body: text };
}
