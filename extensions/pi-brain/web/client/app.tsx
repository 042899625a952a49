import { Fragment, type JSX } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { addressOf, GHOST, HEALTH, type Listing, REVIEW, TAG, type ViewNode } from "../../core/workspace/model.ts";
import { isConnected, shownRevision, useQuery } from "./api.ts";
import { loadDrafts } from "./drafts.ts";
import { GraphPanel } from "./graph/panel.tsx";
import { focusOn, KEYS, MODIFIER, useKeys } from "./keys.ts";
import { Collection, Ghost, Health, Overview } from "./middle/lists.tsx";
import { Page } from "./middle/page.tsx";
import { ReviewPage, ReviewQueue } from "./middle/review.tsx";
import { Palette } from "./palette.tsx";
import { Asking, Modal } from "./parts/dialog.tsx";
import { Divider } from "./parts/divider.tsx";
import { Notices } from "./parts/notices.tsx";
import { sideWidth, theme, toggleTheme, treeWidth } from "./preferences.ts";
import { Rail } from "./rail.tsx";
import { go, route } from "./route.ts";
import { TreeColumn } from "./tree.tsx";

/** Lets the page's own request reach the server ahead of the costly ones. */
const HEAD_START_MS = 60;

const STOPPED =
  "The server has stopped. Start it again with /brain:view or pi-brain view. What you type from now on is only in this tab.";

export function App(): JSX.Element {
  const { data, error, revision = "" } = useQuery("listing", "");
  // A failed refresh, as over a half-typed config, must not take the editor away.
  const listing = useRef(data);
  listing.current = data ?? listing.current;
  useMemo(() => listing.current && loadDrafts(listing.current.drafts), [listing.current === undefined]);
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

function Workspace({ listing, error }: { listing: Listing; error: string | undefined }): JSX.Element {
  const { nodes, readOnly } = listing;
  const { view, id } = route.value;
  const [overlay, setOverlay] = useState<"search" | "keys">();
  const members = useMemo(() => membersOf(nodes, id), [nodes, id]);
  const rail = useQuery("rail", id === "" || id.startsWith(TAG) ? undefined : id, shownRevision);
  const { data: queue, reload: reloadQueue } = useQuery("queue", "", shownRevision);
  const links = useQuery("links", "", shownRevision).data;
  const title = useMemo(() => nodes.find((node) => node.id === id)?.title ?? id, [nodes, id]);
  const connected = isConnected.value;
  const widths = { "--tree": `${treeWidth.value}px`, "--side": `${sideWidth.value}px` };

  useLayoutEffect(() => {
    document.title = [title, listing.title, "pi-brain"].filter(Boolean).join(" · ");
  }, [title, listing.title]);
  useLayoutEffect(() => {
    document.getElementById("page")?.scrollTo(0, 0);
    scrollTo(0, 0);
    // A followed link is gone from the document, and the focus with it.
    if (document.activeElement === document.body) document.getElementById("page")?.focus({ focusVisible: false });
  }, [view, id]);
  useKeys({
    "mod+k": () => setOverlay("search"),
    "mod+1": () => focusOn("tree"),
    "mod+2": () => (document.querySelector<HTMLElement>("#page textarea") ?? document.getElementById("page"))?.focus(),
    "mod+3": () => focusOn("graph"),
    "?": () => setOverlay("keys"),
    r: () => {
      go(REVIEW);
      focusOn("page");
    },
    Escape: () => go(""),
  });

  const middle = (): JSX.Element | undefined => {
    if (view === REVIEW)
      return (
        queue &&
        (id ? <ReviewPage key={id} {...{ id, queue, readOnly, reloadQueue }} /> : <ReviewQueue {...{ queue, readOnly }} />)
      );
    if (view === HEALTH) return links && <Health links={links} />;
    if (id === "") return <Overview {...{ listing, queue, links }} />;
    if (id.startsWith(GHOST)) return <Ghost target={id.slice(GHOST.length)} />;
    if (members)
      return <Collection key={id} {...{ id, members }} {...(id.startsWith(TAG) && { title: `#${id.slice(TAG.length)}` })} />;
    return <Page key={id} id={id} readOnly={readOnly} />;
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
          <Rail id={members ? undefined : rail.id} sections={rail.data} />
        </div>
      </div>
      {overlay === "search" && <Palette onClose={close} />}
      {overlay === "keys" && <KeyList onClose={close} />}
      <Asking />
      <Notices />
    </>
  );
}

interface BarProps {
  listing: Listing;
  view: string;
  waiting: number;
  onOpen(overlay: "search" | "keys"): void;
}

function Bar({ listing, view, waiting, onOpen }: BarProps): JSX.Element {
  return (
    <header class="bar">
      <a class="brand" href={addressOf("")}>
        <img src="/icon.svg" alt="" />
        {listing.title}
      </a>
      <button type="button" class="search" onClick={() => onOpen("search")}>
        Search <kbd>{MODIFIER}K</kbd>
      </button>
      <div class="buttons">
        {listing.readOnly && (
          <span class="locked" title="A coding agent's shell started this workspace">
            Read-only
          </span>
        )}
        <a href={addressOf(REVIEW)} aria-current={view === REVIEW && "page"}>
          Review {waiting > 0 && <span class="pill">{waiting.toLocaleString("en-US")}</span>}
        </a>
        <a href={addressOf(HEALTH)} aria-current={view === HEALTH && "page"}>
          Links
        </a>
        <button
          type="button"
          class="quiet"
          aria-label={`Use the ${theme.value === "dark" ? "light" : "dark"} theme`}
          onClick={toggleTheme}
        >
          ◐
        </button>
        <button type="button" class="quiet" aria-label="Keys" onClick={() => onOpen("keys")}>
          ?
        </button>
      </div>
    </header>
  );
}

function KeyList({ onClose }: { onClose(): void }): JSX.Element {
  return (
    <Modal label="Keys" onClose={onClose}>
      <div class="sheet">
        <h2>Keys</h2>
        <dl class="keys">
          {KEYS.map(([keys, meaning]) => (
            <Fragment key={keys}>
              <dt>
                {keys.split("  ").map((key) => (
                  <kbd key={key}>{key}</kbd>
                ))}
              </dt>
              <dd>{meaning}</dd>
            </Fragment>
          ))}
        </dl>
      </div>
    </Modal>
  );
}
