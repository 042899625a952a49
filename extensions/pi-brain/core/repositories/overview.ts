import { count, firstLines } from "../text.ts";
import type { Structure } from "./structure.ts";

/** A structure as Markdown lines. `limit` caps each list, since a model pays for every line. */
export function formatStructure({ languages, packages, modules, entryPoints }: Structure, limit: number): string[] {
  const list = (title: string, items: readonly string[]): string[] =>
    items.length === 0 ? [] : [`${title}:`, ...firstLines(items, limit).map((item) => `- ${item}`)];
  const spoken = languages.slice(0, 8).map(({ name, files }) => `${name} ${files.toLocaleString("en-US")}`);
  return [
    ...(spoken.length > 0 ? [`Languages, by files: ${spoken.join(", ")}`] : []),
    ...list(
      "Packages",
      packages.map(({ name, manifest, description }) => `${name} (${manifest})${description && `: ${description}`}`),
    ),
    ...list(
      "Modules",
      modules.map(({ path, files, language }) => `${path}/ ${count(files, "file")}${language && `, ${language}`}`),
    ),
    ...list("Entry points", entryPoints),
  ];
}

/** The part of a structure that lies in a folder, or holds it. */
export function structureWithin(structure: Structure, folder: string): Structure {
  const isInside = (path: string): boolean => `${path}/`.startsWith(`${folder}/`);
  return {
    ...structure,
    languages: [],
    packages: structure.packages.filter(({ manifest }) => isInside(manifest)),
    modules: structure.modules.filter(({ path }) => isInside(path) || folder.startsWith(`${path}/`)),
    entryPoints: structure.entryPoints.filter(isInside),
  };
}
