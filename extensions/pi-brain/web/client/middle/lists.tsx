import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { count } from "../../../core/text.ts";
import {
  addressOf,
  HEALTH,
  isPageNode,
  type Links,
  type Listing,
  nameOf,
  type Queue,
  REVIEW,
  referenceTo,
  type ViewNode,
} from "../../../core/workspace/model.ts";
import { drafts } from "../drafts.ts";
import { References, Section } from "../parts/references.tsx";
import { Crumbs } from "./page.tsx";

const FIRST_ENTRIES = 6;

interface OverviewProps {
  listing: Listing;
  queue: Queue | undefined;
  links: Links | undefined;
}

/** What shows while nothing is selected: what needs the person, and what holds today. */
export function Overview({ listing: { title, nodes }, queue, links }: OverviewProps): JSX.Element {
  const approved = useMemo(() => nodes.filter(({ standing }) => standing === "approved"), [nodes]);
  const sources = useMemo(() => nodes.filter(({ id }) => id.startsWith("sources/")).length, [nodes]);
  const pages = useMemo(() => nodes.filter((node) => node.id.startsWith("wiki/") && isPageNode(node)).length, [nodes]);
  const figures = [
    { label: "Pages", amount: pages, id: "wiki" },
    { label: "Sources", amount: sources, id: "sources" },
    { label: "To approve", amount: queue?.waiting.length, id: REVIEW },
    { label: "In the inbox", amount: queue?.inbox.length, id: REVIEW },
    { label: "Dead links", amount: links?.health[0]?.total, id: HEALTH },
  ];
  const ofKinds = (...kinds: string[]): ViewNode[] => approved.filter(({ kind }) => kinds.includes(kind));
  const unsaved = [...drafts.value.keys()].map((id) => ({ id, title: nodes.find((node) => node.id === id)?.title ?? id }));
  const groups = [
    { heading: "Unsaved edits", entries: unsaved },
    { heading: "Waiting for you", entries: queue?.waiting ?? [], under: `${REVIEW}/` },
    { heading: "Constraints", entries: ofKinds("constraint").map((node) => referenceTo(node)) },
    { heading: "Commitments", entries: ofKinds("decision", "initiative", "bet", "epic").map((node) => referenceTo(node)) },
    { heading: "Records", entries: ofKinds("record").map((node) => referenceTo(node)) },
  ].filter(({ entries }) => entries.length > 0);
  return (
    <article class="page">
      <p class="eyebrow">Overview</p>
      <h1>{title}</h1>
      <div class="figures">
        {figures.map(({ label, amount, id }) => (
          <a key={label} class="figure" href={addressOf(id)}>
            <strong>{amount?.toLocaleString("en-US") ?? "–"}</strong> {label}
          </a>
        ))}
      </div>
      {groups.map(({ heading, entries, under = "" }) => (
        <Section key={heading} title={heading} total={entries.length}>
          <References entries={entries} under={under} first={FIRST_ENTRIES} />
        </Section>
      ))}
      {groups.length === 0 && <p class="empty">Nothing is decided yet. Press n for a new page, or use /brain:shape in pi.</p>}
    </article>
  );
}

/** The files of a folder, or the pages with a tag. */
export function Collection({ id, title, members }: { id: string; title?: string; members: readonly ViewNode[] }): JSX.Element {
  const { pages = [], others = [] } = useMemo(
    () => Object.groupBy(members, (node) => (isPageNode(node) ? "pages" : "others")),
    [members],
  );
  const [first, rest] = pages.length > 0 ? [pages, others] : [others, []];
  return (
    <>
      <div class="toolbar">{!title && <Crumbs id={id} />}</div>
      <article class="page">
        <p class="eyebrow">{count(first.length, first === pages ? "page" : "file")}</p>
        <h1>{title ?? nameOf(id)}</h1>
        <References entries={first.map((node) => referenceTo(node))} />
        {rest.length > 0 && (
          <Section title="Other files" total={rest.length}>
            <References entries={rest.map((node) => referenceTo(node))} first={FIRST_ENTRIES} />
          </Section>
        )}
      </article>
    </>
  );
}

export function Ghost({ target, onCreate }: { target: string; onCreate: (() => void) | undefined }): JSX.Element {
  return (
    <article class="page">
      <p class="eyebrow">A link with no target</p>
      <h1 class="ghost">{target}</h1>
      <p class="empty">Nothing is here yet. The rail lists the pages that link to it: correct them, or write the page.</p>
      {onCreate && (
        <button type="button" class="primary" onClick={onCreate}>
          Create this page
        </button>
      )}
    </article>
  );
}

export function Health({ links: { health } }: { links: Links }): JSX.Element {
  return (
    <article class="page">
      <h1>Link health</h1>
      {health.map(({ title, entries, total }) => (
        <Section key={title} title={title} total={total}>
          <References entries={entries} first={30} />
          {total > entries.length && <p class="empty">These are the first. `pi-brain links --json` lists all.</p>}
        </Section>
      ))}
    </article>
  );
}
