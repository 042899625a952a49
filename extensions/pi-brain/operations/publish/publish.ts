import { BrainError } from "../../core/errors.ts";
import { selectFiles, selectPersonal } from "../../core/publish/selection.ts";
import { fileOf, type SitePage, siteFiles } from "../../core/publish/site.ts";
import { count, firstLines, joinLines, oneLine } from "../../core/text.ts";
import { PERSONAL } from "../../core/workspace/model.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { pathWithin, realPath, resolvePath } from "../../store/disk/files.ts";
import { readConfig } from "../../store/home/config.ts";
import { filesOfSite, writeSite } from "../../store/publish/folder.ts";
import { ICON, loadBundle, rendererFiles } from "../../store/workspace/bundles.ts";
import { type Context, type Outcome, requireHome } from "../context.ts";
import { personalHome } from "../home/personal.ts";
import { type Rendered, renderPages } from "./pages.ts";

/** A site carries a heavy renderer only if one of its pages has this. */
const RENDERERS = {
  code: /<code data-language="(?!mermaid")/,
  math: /<span class="math/,
  diagram: /<code data-language="mermaid"/,
};

async function assetsFor(pages: readonly SitePage[]): Promise<[string, string | Buffer][]> {
  const assets = new Map<string, string | Buffer>([...Object.entries((await loadBundle("site")).files), ["icon.svg", ICON]]);
  for (const [renderer, sign] of Object.entries(RENDERERS)) {
    if (pages.some(({ html }) => sign.test(html)))
      for (const [name, content] of await rendererFiles(renderer)) assets.set(name, content);
  }
  // Without `.nojekyll`, GitHub Pages leaves out folders such as `_archive`.
  return [[".nojekyll", ""], ...[...assets].map(([name, content]): [string, string | Buffer] => [`assets/${name}`, content])];
}

/** `--scope a,b` and `--scope a --scope b` say the same. */
const namesIn = (typed: readonly string[]): string[] =>
  typed.flatMap((text) => (text.includes("/") ? text : text.split(","))).map((name) => name.trim());

/** Writes a static site of the sealed pages, and of whatever else is asked for by name. */
export async function publish(context: Context, input: { dir: string; scope?: string[]; include?: string[] }): Promise<Outcome> {
  const home = requireHome(context);
  const folder = realPath(resolvePath(context.cwd, input.dir));
  if (/^(?:wiki|sources|log|\.git|\.brain)(?:\/|$)/i.test(pathWithin(home.root, folder) ?? ""))
    throw new BrainError(`${input.dir} is among the home's own files. Name a folder such as site.`);
  filesOfSite(folder);
  const [include, scopes] = [namesIn(input.include ?? []), namesIn(input.scope ?? [])];

  const { team, unsealed } = await withCatalog(home, (catalog) => {
    const files = catalog.entries({ type: include.length > 0 ? ["page", "source", "inbox"] : "page" });
    const chosen = new Set(selectFiles(files, include, scopes));
    const left = files.filter((file) => !chosen.has(file) && (scopes.length === 0 || scopes.includes(file.scope)));
    return {
      team: renderPages(catalog, { home, prefix: "" }, [...chosen]),
      unsealed: left.filter(({ seal }) => seal === "missing" || seal === "broken"),
    };
  });
  const homes: Rendered[] = [team];
  const personal = include.includes("personal") ? personalHome(context) : undefined;
  if (personal && personal.root !== home.root)
    homes.push(
      await withCatalog(personal, (catalog) =>
        renderPages(catalog, { home: personal, prefix: PERSONAL }, selectPersonal(catalog.pages())),
      ),
    );

  const pages = homes.flatMap((rendered) => rendered.pages);
  const images = new Map(homes.flatMap((rendered) => [...rendered.images]));
  const { removed } = writeSite(
    folder,
    new Map([...siteFiles(readConfig(home).org, pages), ...images, ...(await assetsFor(pages))]),
  );
  const leftOut = [
    ...unsealed.map(({ path, seal }) => ({ path, reason: seal === "broken" ? "its seal is broken" : "it has no seal" })),
    ...homes
      .flatMap(({ skipped }) => skipped)
      .filter((path) => !images.has(path))
      .map((path) => ({ path, reason: "it is not text, is too large, or may hold secrets" })),
  ];
  const text = joinLines(
    `Published ${count(pages.length, "page")} and ${count(images.size, "image")} to ${folder}.`,
    [...pages.map(({ id, kind, status }) => `${id} [${[kind, status].filter(Boolean).join(", ")}]`), ...images.keys()].map(
      (line) => `- ${oneLine(line)}`,
    ),
    removed.length > 0 && `Removed ${count(removed.length, "file")} that the site no longer has.`,
    firstLines(
      leftOut.map(({ path, reason }) => `Left out ${oneLine(path)}: ${reason}.`),
      20,
      "--json lists all",
    ),
    pages.length === 0
      ? "Only sealed pages are published. `pi-brain review` approves some, and --include names others."
      : "Open index.html there, or put the folder on any static host.",
  );
  const listed = pages.map(({ id, title, kind, status }) => ({ path: id, title, kind, status, file: fileOf(id) }));
  return { text, data: { dir: folder, pages: listed, images: [...images.keys()], removed, leftOut } };
}
