import { type Links, PERSONAL, parentOf, REPO, type ViewNode } from "./model.ts";

/** A home of up to this many files is drawn whole. In a larger one, only the smallest clusters start open. */
const COMFORTABLE_DOTS = 500;
const SMALL_CLUSTER = 12;
/** A larger cluster is divided by its subfolders, unless they are too many to tell apart. */
const LARGE_CLUSTER = 600;
const MAX_PARTS = 250;
/** Collapsed clusters all link to each other a little, so each shows only its strongest ties. */
const TIES_PER_CLUSTER = 3;
/** An open cluster shows at most this many of its files, the best linked first. */
const MAX_MEMBERS = 2500;
const MAX_LINES = 8000;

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
function clusterOf({ id }: ViewNode): string {
  return folderAt(id, id.startsWith(PERSONAL) ? 1 : id.startsWith("sources/") ? 2 : 3);
}

const folderAt = (id: string, depth: number): string => parentOf(id).split("/", depth).join("/");

function divided([id, members]: [string, ViewNode[]]): [string, ViewNode[]][] {
  if (members.length <= LARGE_CLUSTER || id.startsWith(REPO)) return [[id, members]];
  const depth = id.split("/").length + 1;
  const parts = [...Map.groupBy(members, (node) => folderAt(node.id, depth))];
  if (parts.length > MAX_PARTS) return [[id, members]];
  return parts.length === 1 && parts[0]?.[0] !== id ? parts.flatMap(divided) : parts;
}

/** `chosen` holds the person's own choices: true for collapsed. */
export function clustersOf(nodes: readonly ViewNode[], chosen: ReadonlyMap<string, boolean>): Cluster[] {
  // The index and the inbox have no links of their own.
  const drawn = nodes.filter(({ id }) => !/^wiki\/(?:index\.md|_state\/)/.test(id));
  const isSmallHome = drawn.filter(({ id }) => !id.startsWith(REPO)).length <= COMFORTABLE_DOTS;
  let room = COMFORTABLE_DOTS / (isSmallHome ? 1 : 5);
  return [...Map.groupBy(drawn, clusterOf)]
    .flatMap(divided)
    .map(([id, members]) => {
      const fits = !id.startsWith(REPO) && members.length <= (isSmallHome ? room : Math.min(room, SMALL_CLUSTER));
      if (fits) room -= members.length;
      return { id, members, isCollapsed: chosen.get(id) ?? !fits };
    })
    .sort((a, b) => a.id.localeCompare(b.id));
}

/** `wiki/shop/adrs` → `shop/adrs` */
export const clusterLabel = (id: string): string =>
  id
    .replace(/^(?:wiki|repo)\//, "")
    .split("/")
    .slice(-2)
    .join("/");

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
  const homes = new Map(clusters.flatMap(({ id, members }) => members.map((node) => [node.id, id] as const)));
  const dotOf = (id: string): string => (dots.has(id) ? id : (homes.get(id) ?? ""));
  const ties = new Map(clusters.map(({ id }) => [id, new Map<string, number>()]));
  for (const [source, target] of edges) {
    const [from, to] = [dotOf(source), dotOf(target)];
    const tally = ties.has(to) && from !== to ? ties.get(from) : undefined;
    if (tally) tally.set(to, (tally.get(to) ?? 0) + 1);
    else if (lines.size < MAX_LINES || pinned.has(source) || pinned.has(target)) join(from, to, true);
  }
  for (const [from, tally] of ties) {
    for (const [to] of [...tally].sort((a, b) => b[1] - a[1]).slice(0, TIES_PER_CLUSTER)) join(from, to, true);
  }
  return { dots: [...dots.values()], lines: [...lines.values()] };
}
