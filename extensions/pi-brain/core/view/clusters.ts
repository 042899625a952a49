import { type Links, parentOf, REPO, type ViewNode } from "./model.ts";

/** Past this many dots, the largest clusters start collapsed. */
const COMFORTABLE_DOTS = 1200;
/** An open cluster shows at most this many of its files, the best linked first. */
const MAX_MEMBERS = 2500;
const MAX_LINES = 20_000;

export interface Cluster {
  id: string;
  members: ViewNode[];
  isCollapsed: boolean;
}

export interface Dot {
  id: string;
  label: string;
  cluster: string;
  /** Absent for the dot of a cluster itself. */
  node?: ViewNode;
  /** Links for a file. For a cluster, the files that it stands for. */
  weight: number;
}

export interface Drawing {
  dots: Dot[];
  /** A line that is no link only ties a file to its cluster. */
  lines: { from: string; to: string; isLink: boolean }[];
}

/** A shelf, a kind of source, a top folder of a repository, or the personal brain. */
export function clusterOf(id: string): string {
  const depth = id.startsWith("personal/") ? 1 : id.startsWith("sources/") ? 2 : 3;
  return parentOf(id).split("/", depth).join("/");
}

/** `chosen` holds the person's own choices: true for collapsed. */
export function clustersOf(nodes: readonly ViewNode[], chosen: ReadonlyMap<string, boolean>): Cluster[] {
  // The index and the inbox have no links of their own.
  const drawn = nodes.filter(({ id }) => !/^wiki\/(?:index\.md|_state\/)/.test(id));
  const groups = [...Map.groupBy(drawn, ({ id }) => clusterOf(id))].sort((a, b) => a[1].length - b[1].length);
  let room = COMFORTABLE_DOTS;
  return groups
    .map(([id, members]) => {
      const fits = !id.startsWith(REPO) && members.length <= room;
      if (fits) room -= members.length;
      return { id, members, isCollapsed: chosen.get(id) ?? !fits };
    })
    .sort((a, b) => a.id.localeCompare(b.id));
}

/** `wiki/shop/adrs` → `shop/adrs` */
export const clusterLabel = (id: string): string => id.replace(/^(?:wiki|repo)\//, "");

/** What to draw. The links of a collapsed cluster's files become its own, but `pinned` files always show. */
export function drawingOf(clusters: readonly Cluster[], edges: Links["edges"], pinned: ReadonlySet<string>): Drawing {
  const degrees = new Map<string, number>();
  for (const edge of edges) for (const id of edge) degrees.set(id, (degrees.get(id) ?? 0) + 1);
  const degreeOf = ({ id }: ViewNode): number => degrees.get(id) ?? 0;

  const dots = new Map<string, Dot>();
  const lines = new Map<string, Drawing["lines"][number]>();
  const join = (from: string, to: string, isLink: boolean): void => {
    if (from !== to && dots.has(from) && dots.has(to)) lines.set([from, to].sort().join("\n"), { from, to, isLink });
  };
  for (const { id: cluster, members, isCollapsed } of clusters) {
    const ranked = isCollapsed || members.length <= MAX_MEMBERS ? members : members.toSorted((a, b) => degreeOf(b) - degreeOf(a));
    const shown = ranked.filter(({ id }, rank) => pinned.has(id) || (!isCollapsed && rank < MAX_MEMBERS));
    dots.set(cluster, { id: cluster, label: clusterLabel(cluster), cluster, weight: members.length - shown.length });
    for (const node of shown) {
      dots.set(node.id, { id: node.id, label: node.title, cluster, node, weight: degreeOf(node) });
      join(cluster, node.id, false);
    }
  }
  for (const { id } of clusters) join(parentOf(id), id, false);
  const dotOf = (id: string): string => (dots.has(id) ? id : clusterOf(id));
  for (const [from, to] of edges) {
    if (lines.size < MAX_LINES || pinned.has(from) || pinned.has(to)) join(dotOf(from), dotOf(to), true);
  }
  return { dots: [...dots.values()], lines: [...lines.values()] };
}
