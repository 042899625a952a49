// The listing as it is sent. As objects, 100,000 files are 22 MB of JSON, most of it the same few words and folders.
import { nameOf, parentOf, type ViewNode } from "./model.ts";

type Sort = Omit<ViewNode, "id" | "title">;

export interface Packed {
  /** Each different combination of kind, status, provenance, standing and tags. */
  sorts: Sort[];
  /** Neighbouring files of one folder: their names joined by `/`, their titles by a line feed, and their sorts. */
  runs: [folder: string, names: string, titles: string, sorts: number[]][];
}

export function packNodes(nodes: readonly ViewNode[]): Packed {
  const sorts = new Map<string, [number, Sort]>();
  const sortOf = ({ kind, status, provenance, standing, tags }: ViewNode): number => {
    const key = `${kind}\n${status}\n${provenance}\n${standing}\n${tags?.join("\n")}`;
    if (!sorts.has(key)) sorts.set(key, [sorts.size, { kind, status, provenance, standing, ...(tags && { tags }) }]);
    return sorts.get(key)?.[0] ?? 0;
  };
  const runs: [string, ViewNode[]][] = [];
  for (const node of nodes) {
    const [folder, last] = [parentOf(node.id), runs.at(-1)];
    if (last?.[0] === folder) last[1].push(node);
    else runs.push([folder, [node]]);
  }
  return {
    runs: runs.map(([folder, files]) => [
      folder,
      files.map(({ id }) => nameOf(id)).join("/"),
      files.map(({ title }) => title.replaceAll("\n", " ")).join("\n"),
      files.map(sortOf),
    ]),
    sorts: [...sorts.values()].map(([, sort]) => sort),
  };
}

export function unpackNodes({ sorts, runs }: Packed): ViewNode[] {
  return runs.flatMap(([folder, joinedNames, joinedTitles, indexes]) => {
    const [names, titles] = [joinedNames.split("/"), joinedTitles.split("\n")];
    return indexes.flatMap((sort, index) =>
      sorts[sort] ? { id: `${folder}/${names[index]}`, title: titles[index] ?? "", ...sorts[sort] } : [],
    );
  });
}
