import { findKind, KINDS, kindOnShelf } from "../../core/pages/kinds.ts";
import { nameOf, PERSONAL, type ViewNode } from "../../core/workspace/model.ts";
import { askAndAct } from "./api.ts";
import { editNext } from "./middle/page.tsx";
import type { Field } from "./parts/dialog.tsx";
import { go, route } from "./route.ts";

const OFFERED = KINDS.filter(({ name }) => name !== "meta").map(({ name, aliases }): [string, string] => [
  name,
  aliases ? `${name} (${aliases.join(", ").toUpperCase()})` : name,
]);

const scopeOf = (id: string): string | undefined =>
  id.startsWith(PERSONAL) ? "personal" : /^wiki\/([^/_][^/]*)\//.exec(id)?.[1];

function scopeField(nodes: readonly ViewNode[], value = scopeOf(route.value.id) ?? "org"): Field {
  const suggestions = [...new Set(["org", ...nodes.flatMap(({ id }) => scopeOf(id) ?? []), "personal"])];
  return { name: "scope", label: "Scope", value, suggestions };
}

interface Start {
  title?: string;
  kind?: string | undefined;
  scope?: string | undefined;
  /** The inbox item that the page closes. */
  from?: string;
  /** The dead link that is to lead to the page. */
  wanted?: string;
}

/** Asks for a page's title, kind and scope, makes it from its template, and opens it in the editor. */
export async function newPage(nodes: readonly ViewNode[], { title, kind, scope, from, wanted }: Start = {}): Promise<void> {
  const nearby = (wanted ?? route.value.id)
    .split("/")
    .flatMap((folder) => kindOnShelf(folder) ?? [])
    .at(-1);
  const done = await askAndAct(
    "create",
    { from, wanted },
    {
      title: from ? "Make a page of this item" : "New page",
      fields: [
        { name: "title", label: "Title", value: title },
        { name: "kind", label: "Kind", value: (findKind(kind ?? "") ?? nearby)?.name ?? "note", options: OFFERED },
        scopeField(nodes, scope),
      ],
      choices: ["Cancel", "Create"],
    },
  );
  if (!done?.id) return;
  editNext(done.id);
  go(done.id);
}

/** `source` is a page that has the dead link. */
export function newPageAt(nodes: readonly ViewNode[], wanted: string, source = ""): Promise<void> {
  return newPage(nodes, { wanted, title: nameOf(wanted).replace(/\.md$/i, ""), scope: scopeOf(source) });
}

export async function captureNote(nodes: readonly ViewNode[]): Promise<void> {
  const scope = scopeField(nodes);
  const fields = [
    { name: "note", label: "Note", isLong: true },
    { ...scope, suggestions: scope.suggestions?.slice(0, -1) ?? [] },
  ];
  await askAndAct(
    "capture",
    {},
    { title: "Capture a note", text: "It goes to the inbox.", fields, choices: ["Cancel", "Capture"] },
  );
}
