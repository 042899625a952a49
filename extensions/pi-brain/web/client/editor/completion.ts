import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { CONFIDENCES, findKind, KINDS, LIFECYCLE } from "../../../core/pages/kinds.ts";
import { PAGE_KEYS } from "../../../core/pages/link.ts";
import { isPageNode, nameOf, PERSONAL, REPO, type ViewNode } from "../../../core/workspace/model.ts";
import { filterNodes } from "../../../core/workspace/tree.ts";

const MAX_OFFERS = 50;
const KEYS = [
  "kind",
  "status",
  "confidence",
  "title",
  "tags",
  "aliases",
  "sources",
  "authorizes",
  "implemented_in",
  ...PAGE_KEYS,
];

const pathOf = (id: string): string => (id.startsWith(PERSONAL) ? id.slice(PERSONAL.length) : id);
const pageIdOf = (id: string): string => pathOf(id).replace(/^wiki\/|\.md$/g, "");

function relativeAddress(from: string, to: string): string {
  const [folders, parts] = [from.split("/").slice(0, -1), to.split("/")];
  const shared = [...folders, ""].findIndex((folder, index) => folder !== parts[index]);
  const path = "../".repeat(folders.length - shared) + parts.slice(shared).join("/");
  return path.replace(/[\s%#?()<>]/g, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`);
}

/** Offers pages after `[[` and `](`, and in the header its keys and each key's values. */
export function completionsFor(id: string, allNodes: () => readonly ViewNode[]) {
  return (context: CompletionContext): CompletionResult | null => {
    const { state, pos } = context;
    const typed = state.sliceDoc(state.doc.lineAt(pos).from, pos);
    const nodes = allNodes().filter(
      (node) => !node.id.startsWith(REPO) && node.id.startsWith(PERSONAL) === id.startsWith(PERSONAL) && node.id !== id,
    );
    const words = (from: string, labels: readonly string[], end = ""): CompletionResult => ({
      from: pos - from.length,
      options: [...new Set(labels)].map((label) => ({ label, apply: label + end })),
    });
    const files = (text: string, among: readonly ViewNode[], spell: (id: string) => string): CompletionResult => ({
      from: pos - text.length,
      filter: false,
      options: filterNodes(among, { text })
        .sort((a, b) => Number(isPageNode(b)) - Number(isPageNode(a)) || a.title.length - b.title.length)
        .slice(0, MAX_OFFERS)
        .map((node): Completion => ({ label: node.title, detail: pageIdOf(node.id), apply: spell(node.id) })),
    });
    const closer = (mark: string): string => (state.sliceDoc(pos, pos + mark.length) === mark ? "" : mark);

    const wiki = /\[\[([^[\]|#]*)$/.exec(typed)?.[1];
    const isNameUnique = (to: string): boolean =>
      !allNodes().some((node) => node.id !== to && node.id.endsWith(`/${nameOf(to)}`));
    if (wiki !== undefined)
      return files(wiki, nodes, (to) => (isNameUnique(to) ? nameOf(pageIdOf(to)) : pageIdOf(to)) + closer("]]"));
    const address = /\]\(([^()\s:#]*)$/.exec(typed)?.[1];
    if (address !== undefined) return files(address, nodes, (to) => relativeAddress(id, to) + closer(")"));

    const above = state.sliceDoc(0, Math.min(pos, 20_000));
    if (!/^\s*---\n/.test(above) || /\S.*\n---/s.test(above) || pos > above.length) return null;
    if (/^\w*$/.test(typed)) return typed || context.explicit ? words(typed, KEYS, ": ") : null;
    const key = [...above.matchAll(/^(\w+):/gm)].at(-1)?.[1]?.toLowerCase() ?? "";
    const value = /(?:^\w+: +|^ *- +|[[,] *)([^[\],]*)$/.exec(typed)?.[1]?.trimStart();
    if (value === undefined) return null;
    if (PAGE_KEYS.includes(key)) return files(value, nodes.filter(isPageNode), pageIdOf);
    if (key === "sources") return files(value, nodes, pathOf);
    const kind = findKind(/^kind: *(\S+)/im.exec(state.sliceDoc(0, 20_000))?.[1]?.toLowerCase() ?? "");
    const values: Record<string, readonly string[] | undefined> = {
      kind: KINDS.map(({ name }) => name),
      status: kind?.statuses ?? LIFECYCLE,
      confidence: CONFIDENCES,
      tags: nodes.flatMap(({ tags = [] }) => tags),
      ...kind?.choices,
    };
    return Object.hasOwn(values, key) ? words(value, values[key] ?? []) : null;
  };
}
