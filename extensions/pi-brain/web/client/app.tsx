import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { GHOST, HEALTH, type Listing, LOG, REVIEW, TAG, TRASH, type ViewNode } from "../../core/workspace/model.ts";
import { unpackNodes } from "../../core/workspace/packing.ts";
import { useQuery } from "./api.ts";
import { Bar, KeyList } from "./bar.tsx";
import { isConnected, shownRevision } from "./connection.ts";
import { captureNote, newPage, newPageAt } from "./create.ts";
import { learnDrafts } from "./drafts.ts";
import { loadEditor } from "./editor/lazy.tsx";
import { GraphPanel } from "./graph/panel.tsx";
import { focusOn, useKeys } from "./keys.ts";
import { Collection, Ghost, Health, Overview } from "./middle/lists.tsx";
import { Log } from "./middle/log.tsx";
import { Page } from "./middle/page.tsx";
import { ReviewPage, ReviewQueue } from "./middle/review.tsx";
import { Trash } from "./middle/trash.tsx";
import { Palette } from "./palette.tsx";
import { Asking } from "./parts/dialog.tsx";
import { Divider } from "./parts/divider.tsx";
import { Notices } from "./parts/notices.tsx";
import { sideWidth, treeWidth } from "./preferences.ts";
import { landOn, returnTo } from "./prose/landing.ts";
import { Rail, useRail } from "./rail.tsx";
import { go, type Route, route } from "./route.ts";
import { TreeColumn } from "./tree.tsx";

/** Lets the page's own request reach the server ahead of the costly ones. */
const HEAD_START_MS = 60;
const EDITOR_AFTER_MS = 1000;

const STOPPED =
  "The server has stopped. Start it again with /brain:view or pi-brain view. What you type from now on is only in this tab.";

export function App(): JSX.Element {
  const { data, error, revision = "" } = useQuery("listing", "");
  // A failed refresh, as over a half-typed config, must not take the editor away.
  const listing = useRef<Listing>(undefined);
  listing.current = useMemo(() => data && { ...data, nodes: data.parts.flatMap(unpackNodes) }, [data]) ?? listing.current;
  useEffect(() => {
    setTimeout(() => {
      shownRevision.value = revision;
    }, HEAD_START_MS);
  }, [revision]);
  if (listing.current) return <Workspace listing={listing.current} error={error} />;
  return (
    <p class="opening" role="status">
      {error ?? "Reading the home…"}
    </p>
  );
}

/** The files of a folder or a tag. `undefined` for a single file, and for a repository, which has a page of its own. */
function membersOf(nodes: readonly ViewNode[], id: string): ViewNode[] | undefined {
  if (id.startsWith(TAG)) return nodes.filter(({ tags }) => tags?.includes(id.slice(TAG.length)));
  if (id === "" || /^repo\/[^/]+$/.test(id) || id.startsWith(GHOST)) return undefined;
  if (nodes.some((node) => node.id === id)) return undefined;
  const folder = `${id}/`;
  const members = nodes.filter((node) => node.id.startsWith(folder));
  return members.length > 0 || !id.includes(".") ? members : undefined;
}

/** Takes the reader to their place once the middle column has its content. Returns the way to call that off. */
function arrive({ position, ...spot }: Route): (() => void) | undefined {
  const page = document.getElementById("page");
  if (!page) return undefined;
  // The tree keeps the keys while the person moves in it, and an editor keeps them always.
  if (!document.activeElement?.closest("#tree, #graph, dialog, .editor, .typed-ahead"))
    page.focus({ preventScroll: true, focusVisible: false });
  const watcher = new MutationObserver(() => attempt());
  const attempt = (): void => {
    if (page.childElementCount === 0 || page.querySelector("[aria-busy=true]")) return;
    watcher.disconnect();
    if (position) returnTo(page, position);
    else landOn(page, spot);
  };
  watcher.observe(page, { subtree: true, childList: true, attributeFilter: ["aria-busy"] });
  attempt();
  return () => watcher.disconnect();
}

/** Other tabs' drafts are no part of the revision, so they are also asked for at each move and when the tab is looked at again. */
function useDrafts(): void {
  const { data, reload } = useQuery("drafts", "", shownRevision);
  useEffect(() => void (data && learnDrafts(data)), [data]);
  useEffect(() => {
    const refresh = (): void => void reload().then((all) => all && learnDrafts(all));
    if (shownRevision.value) refresh();
    addEventListener("focus", refresh);
    return () => removeEventListener("focus", refresh);
  }, [route.value.id, route.value.view]);
}

function Workspace({ listing, error }: { listing: Listing; error: string | undefined }): JSX.Element {
  const { nodes, readOnly } = listing;
  const { view, id } = route.value;
  const [overlay, setOverlay] = useState<"search" | "keys">();
  const members = useMemo(() => membersOf(nodes, id), [nodes, id]);
  const rail = useRail(id === "" || id.startsWith(TAG) ? undefined : id, shownRevision);
  const { data: queue, reload: reloadQueue } = useQuery("queue", "", shownRevision);
  const links = useQuery("links", "", shownRevision).data;
  const title = useMemo(() => nodes.find((node) => node.id === id)?.title ?? id, [nodes, id]);
  const connected = isConnected.value;
  const widths = { "--tree": `${treeWidth.value}px`, "--side": `${sideWidth.value}px` };

  useLayoutEffect(() => {
    document.title = [title, listing.title, "pi-brain"].filter(Boolean).join(" · ");
  }, [title, listing.title]);
  useLayoutEffect(() => arrive(route.value), [route.value]);
  useEffect(() => void (readOnly || setTimeout(() => loadEditor().catch(() => {}), EDITOR_AFTER_MS)), []);
  useDrafts();
  const show = (name: string): void => {
    go(name);
    focusOn("page");
  };
  useKeys({
    "mod+k": () => setOverlay("search"),
    "mod+1": () => focusOn("tree"),
    "mod+2": () => (document.querySelector<HTMLElement>("#page [contenteditable]") ?? document.getElementById("page"))?.focus(),
    "mod+3": () => focusOn("graph"),
    "?": () => setOverlay("keys"),
    r: () => show(REVIEW),
    l: () => show(LOG),
    ...(!readOnly && { n: () => newPage(nodes), c: () => captureNote(nodes) }),
    Escape: () => go(""),
  });

  const middle = (): JSX.Element | undefined => {
    if (view === REVIEW)
      return (
        queue &&
        (id ? <ReviewPage key={id} {...{ id, queue, readOnly, reloadQueue }} /> : <ReviewQueue {...{ queue, readOnly, nodes }} />)
      );
    if (view === HEALTH) return links && <Health links={links} />;
    if (view === LOG) return <Log />;
    if (view === TRASH) return <Trash />;
    if (id === "") return <Overview {...{ listing, queue, links }} />;
    if (id.startsWith(GHOST)) {
      const target = id.slice(GHOST.length);
      return (
        <Ghost target={target} onCreate={readOnly ? undefined : () => newPageAt(nodes, target, rail.data?.[0]?.entries[0]?.id)} />
      );
    }
    if (members)
      return <Collection key={id} {...{ id, members }} {...(id.startsWith(TAG) && { title: `#${id.slice(TAG.length)}` })} />;
    return <Page key={id} id={id} nodes={nodes} readOnly={readOnly} />;
  };
  const trouble = connected ? error : STOPPED;
  const close = (): void => setOverlay(undefined);
  return (
    <>
      <Bar listing={listing} view={view} waiting={queue ? queue.waiting.length + queue.inbox.length : 0} onOpen={setOverlay} />
      <div role="alert">{trouble && <p class="banner fault">{trouble}</p>}</div>
      <div class="columns" style={widths}>
        <TreeColumn nodes={nodes} selected={id} />
        <Divider label="Width of the tree" width={treeWidth} edge="left" />
        <main id="page" class="column" aria-label={title || undefined} tabIndex={-1}>
          {middle()}
        </main>
        <Divider label="Width of the graph" width={sideWidth} edge="right" />
        <div class="column side">
          <GraphPanel nodes={nodes} edges={links?.edges} selected={id} rail={rail.id === id ? rail.data : undefined} />
          <Rail
            id={members ? undefined : rail.id}
            sections={rail.data}
            isSearching={!members && rail.isSearching}
            error={members ? undefined : rail.error}
          />
        </div>
      </div>
      {overlay === "search" && (
        <Palette onClose={close} onCreate={readOnly ? undefined : (typed) => newPage(nodes, { title: typed })} />
      )}
      {overlay === "keys" && <KeyList onClose={close} />}
      <Asking />
      <Notices />
    </>
  );
}
