import { nameOf, parentOf, shortTitle, type ViewNode } from "./model.ts";

export interface Branch {
  id: string;
  label: string;
  /** How many files are in and below it. */
  size: number;
  folders: Branch[];
  files: ViewNode[];
}

export interface Row {
  id: string;
  label: string;
  depth: number;
  /** Its place among its siblings, from 1, and their number. */
  position: number;
  siblings: number;
  node?: ViewNode;
  folder?: { size: number; isOpen: boolean };
}

export interface TreeFilter {
  text?: string;
  status?: string;
  provenance?: string;
}

const ROOTS = new Map([
  ["wiki", "Wiki"],
  ["sources", "Sources"],
  ["personal", "Personal"],
  ["repo", "Code"],
]);

const fold = (text: string): string => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const haystacks = new WeakMap<ViewNode, string>();

function haystackOf(node: ViewNode): string {
  const known = haystacks.get(node) ?? fold(`${node.title} ${node.id} ${node.tags?.map((tag) => `#${tag}`).join(" ") ?? ""}`);
  haystacks.set(node, known);
  return known;
}

/** The nodes with every word of the text in their title, path or tags, whatever the case and accents. */
export function filterNodes(nodes: readonly ViewNode[], { text = "", status, provenance }: TreeFilter): ViewNode[] {
  const words = fold(text).split(/\s+/).filter(Boolean);
  return nodes.filter(
    (node) =>
      (!status || node.status === status) &&
      (!provenance || node.provenance === provenance) &&
      words.every((word) => haystackOf(node).includes(word)),
  );
}

/** The folder that shows an id. The inbox's own folder and the personal brain's one scope would tell a reader nothing. */
function folderOf(id: string): string {
  const parent = parentOf(id);
  return parent === "wiki/_state" ? "wiki" : ["personal/wiki", "personal/wiki/personal"].includes(parent) ? "personal" : parent;
}

export function buildTree(nodes: readonly ViewNode[]): Branch {
  const root: Branch = { id: "", label: "", size: 0, folders: [], files: [] };
  const branches = new Map([["", root]]);
  const branchAt = (id: string): Branch => {
    let branch = branches.get(id);
    if (!branch) {
      branch = { id, label: ROOTS.get(id) ?? nameOf(id), size: 0, folders: [], files: [] };
      branches.set(id, branch);
      branchAt(folderOf(id)).folders.push(branch);
    }
    return branch;
  };
  for (const node of nodes) branchAt(folderOf(node.id)).files.push(node);
  const order = [...ROOTS.keys()];
  root.folders = root.folders.sort((a, b) => order.indexOf(a.id) - order.indexOf(b.id)).map(tidy);
  return { ...root, size: nodes.length };
}

/** Counts files, puts `_archive` and the like last, and joins a folder to its only subfolder. */
function tidy(branch: Branch): Branch {
  const isAside = ({ label }: Branch): number => Number(/^[_.]/.test(label));
  const folders = branch.folders.map(tidy).sort((a, b) => isAside(a) - isAside(b));
  const [only] = folders;
  const isFixed = ROOTS.has(branch.id) || parentOf(branch.id) === "wiki" || parentOf(branch.id) === "repo";
  if (only && folders.length === 1 && branch.files.length === 0 && !isFixed)
    return { ...only, label: `${branch.label}/${only.label}` };
  return { ...branch, folders, size: folders.reduce((sum, { size }) => sum + size, branch.files.length) };
}

/** The rows that show, top to bottom. */
export function rowsOf(tree: Branch, isOpen: (id: string) => boolean): Row[] {
  const rows: Row[] = [];
  const visit = ({ folders, files }: Branch, depth: number): void => {
    const siblings = folders.length + files.length;
    let position = 0;
    for (const branch of folders) {
      const folder = { size: branch.size, isOpen: isOpen(branch.id) };
      rows.push({ id: branch.id, label: branch.label, depth, position: ++position, siblings, folder });
      if (folder.isOpen) visit(branch, depth + 1);
    }
    for (const node of files)
      rows.push({ id: node.id, label: shortTitle(node.title), depth, position: ++position, siblings, node });
  };
  visit(tree, 0);
  return rows;
}

/** At first the wiki shows its scopes and their shelves. */
export function startsOpen(id: string): boolean {
  return id === "wiki" || id === "repo" || parentOf(id) === "wiki";
}

/** `a/b/c.md` → `a`, `a/b` */
export function foldersAbove(id: string): string[] {
  const parent = parentOf(id);
  return parent === "" ? [] : [...foldersAbove(parent), parent];
}

/** The row of the folder that holds a row. */
export function parentRow(rows: readonly Row[], index: number): number {
  const depth = rows[index]?.depth ?? 0;
  return depth === 0 ? index : rows.findLastIndex((row, other) => other < index && row.depth < depth);
}
