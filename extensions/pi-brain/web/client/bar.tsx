import { Fragment, type JSX } from "preact";
import { addressOf, HEALTH, type Listing, LOG, REVIEW, TRASH } from "../../core/workspace/model.ts";
import { captureNote, newPage } from "./create.ts";
import { KEYS, MODIFIER } from "./keys.ts";
import { Modal } from "./parts/dialog.tsx";
import { theme, toggleTheme } from "./preferences.ts";

interface BarProps {
  listing: Listing;
  view: string;
  waiting: number;
  onOpen(overlay: "search" | "keys"): void;
}

export function Bar({ listing, view, waiting, onOpen }: BarProps): JSX.Element {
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
        {listing.readOnly ? (
          <span class="locked" title="A coding agent's shell started this workspace">
            Read-only
          </span>
        ) : (
          <>
            <button type="button" title="n" onClick={() => newPage(listing.nodes)}>
              New
            </button>
            <button type="button" class="quiet" title="c" onClick={() => captureNote(listing.nodes)}>
              Capture
            </button>
          </>
        )}
        <a href={addressOf(REVIEW)} aria-current={view === REVIEW && "page"}>
          Review {waiting > 0 && <span class="pill">{waiting.toLocaleString("en-US")}</span>}
        </a>
        {Object.entries({ Log: LOG, Links: HEALTH, Trash: TRASH }).map(([words, name]) => (
          <a key={name} href={addressOf(name)} aria-current={view === name && "page"}>
            {words}
          </a>
        ))}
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

export function KeyList({ onClose }: { onClose(): void }): JSX.Element {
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
