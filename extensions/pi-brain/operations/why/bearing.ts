import { setImmediate as pause } from "node:timers/promises";
import type { Entry } from "../../core/pages/entry.ts";
import { governedKind } from "../../core/pages/paths.ts";
import type { ScopedFile } from "../../core/rules/rules.ts";
import { isSecretFile } from "../../core/secrets/files.ts";
import type { Evidence, Finding } from "../../core/why/evidence.ts";
import { type GoverningPage, pagesGoverning, withFindings } from "../../core/why/why.ts";
import type { Catalog } from "../../store/catalog/catalog.ts";
import { lookupOf } from "../../store/catalog/links.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { rulesOf } from "../../store/catalog/rules.ts";
import { modifiedAt } from "../../store/disk/files.ts";
import type { Home } from "../../store/home/home.ts";
import { codeReader } from "../../store/repositories/code-index.ts";
import type { Root } from "../../store/repositories/links.ts";
import { candidatesOf, evidenceFor } from "../../store/why/evidence.ts";

/** A file, by its path in each root that holds it. */
export type PlacedFile = readonly (ScopedFile & Root)[];

type Reader = (path: string) => string;

const FILES_BETWEEN_PAUSES = 100;

/** The pages whose headers tie them to a file. Only these may stop anything. */
export function findGoverningPages(catalog: Catalog, scopedFiles: readonly ScopedFile[]): GoverningPage[] {
  return pagesGoverning(rulesOf(catalog), scopedFiles, () => lookupOf(catalog));
}

/** For each file, how one page bears on it, if `why` gives that page. The code is read only for a page that evidence can find. */
export async function bearingOfPage(
  home: Home,
  path: string,
  files: readonly PlacedFile[],
): Promise<(GoverningPage | undefined)[]> {
  const { isFindable, isTied } = await withCatalog(home, (catalog) => ({
    isFindable: candidatesOf(catalog).pages.some((page) => page.path === path),
    isTied: governedKind(path, catalog.entry(path)?.kind ?? "") || rulesOf(catalog).some(({ page }) => page.path === path),
  }));
  if (!isFindable && !isTied) return [];
  const bearing = isFindable
    ? await pagesBearingOn(home, files)
    : await withCatalog(home, (catalog) => files.map((file) => findGoverningPages(catalog, file)));
  return bearing.map((pages) => pages.find(({ page }) => page.path === path));
}

/** For each file, the pages that are declared or found to bear on it, the best first. */
export async function pagesBearingOn(home: Home, files: readonly PlacedFile[]): Promise<GoverningPage[][]> {
  const findings = await findingsAbout(home, files);
  return withCatalog(home, (catalog) =>
    files.map((file, index) => withFindings(findGoverningPages(catalog, file), findings[index] ?? [], () => lookupOf(catalog))),
  );
}

/** So that a process which stays up reads only the files that changed. */
const remembered = new WeakMap<Evidence, Map<string, { modified: number | undefined; findings: Finding[] }>>();

async function findingsAbout(home: Home, files: readonly PlacedFile[]): Promise<Finding[][]> {
  const candidates = await withCatalog(home, candidatesOf);
  const checkouts = new Map<string, { evidence: Evidence | undefined; read: Reader }>();
  const all: Finding[][] = [];
  for (const [index, file] of files.entries()) {
    if (index % FILES_BETWEEN_PAUSES === FILES_BETWEEN_PAUSES - 1) await pause();
    const code = file.find(({ isHome }) => !isHome) ?? file.find(({ path }) => !isHomeContent(path));
    if (code && !checkouts.has(code.folder))
      checkouts.set(code.folder, { evidence: await evidenceFor(home, candidates, code), read: readerOf(code) });
    const checkout = code && checkouts.get(code.folder);
    all.push(code && checkout?.evidence ? findingsOf(checkout.evidence, checkout.read, code) : []);
  }
  return all;
}

/** Each of a root's files with each page whose tie to it someone wrote down. No texts are compared, so it suits a whole repository. */
export async function strongTiesIn(home: Home, root: Root, paths: readonly string[]): Promise<{ path: string; page: Entry }[]> {
  const evidence = await evidenceFor(home, await withCatalog(home, candidatesOf), root);
  if (!evidence) return [];
  const read = readerOf(root);
  return paths.flatMap((path) => evidence.strongTies(path, read(path)).map((page) => ({ path, page })));
}

/** A secret, binary or missing file reads as empty. */
function readerOf({ folder }: Root): Reader {
  const read = codeReader(folder);
  return (path) => {
    const text = (!isSecretFile(path) && read(path)) || "";
    return text.includes("\0") ? "" : text;
  };
}

const isHomeContent = (path: string): boolean => /^(?:wiki|sources|log|\.brain)\//.test(path);

function findingsOf(evidence: Evidence, read: Reader, { folder, path }: ScopedFile & Root): Finding[] {
  if (!remembered.has(evidence)) remembered.set(evidence, new Map());
  const known = remembered.get(evidence)?.get(path);
  const modified = modifiedAt(`${folder}/${path}`);
  if (known && known.modified === modified) return known.findings;
  const findings = evidence.about(path, read(path));
  remembered.get(evidence)?.set(path, { modified, findings });
  return findings;
}
