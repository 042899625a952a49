import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { addressOf, GHOST, type Reference, type Standing } from "../../../core/workspace/model.ts";

const PAGE_SIZE = 100;
/** A longer detail gets a line of its own. */
const SHORT_DETAIL = 32;

const STANDING_WORDS: Readonly<Record<Standing, string>> = {
  approved: "approved",
  waiting: "waits for approval",
  fault: "needs attention",
  past: "past",
  free: "",
};

/** Shape as well as colour tells one standing from another. */
export function Mark({ standing = "free" }: { standing?: Standing | undefined }): JSX.Element {
  const words = STANDING_WORDS[standing];
  return words ? <span class={`mark ${standing}`} role="img" aria-label={words} title={words} /> : <span class="mark free" />;
}

interface PagedProps<Item> {
  items: readonly Item[];
  kind: string;
  /** How many show at first. */
  first?: number | undefined;
  children(item: Item): ComponentChildren;
}

/** A list of any length, a screenful at a time. */
export function Paged<Item>({ items, kind, first = PAGE_SIZE, children }: PagedProps<Item>): JSX.Element {
  const [limit, setLimit] = useState(first);
  return (
    <ul class={kind}>
      {items.slice(0, limit).map(children)}
      {items.length > limit && (
        <li>
          <button type="button" class="quiet more" onClick={() => setLimit(limit + PAGE_SIZE)}>
            Show more ({(items.length - limit).toLocaleString("en-US")})
          </button>
        </li>
      )}
    </ul>
  );
}

interface ReferencesProps {
  entries: readonly Reference[];
  current?: string;
  first?: number;
  /** Goes before each id in the address. */
  under?: string;
}

export function References({ entries, current, first, under = "" }: ReferencesProps): JSX.Element {
  return (
    <Paged items={entries} kind="references" first={first}>
      {({ id, title, detail, standing, line }) => (
        <li key={id + detail}>
          <a
            href={addressOf(under + id, { line })}
            class={id.startsWith(GHOST) ? "ghost" : ""}
            aria-current={id === current && "page"}
            title={id}
          >
            <Mark standing={standing} />
            <span class="title">{title}</span>
            {detail && <span class={detail.length > SHORT_DETAIL ? "detail quote" : "detail"}>{detail}</span>}
          </a>
        </li>
      )}
    </Paged>
  );
}

export function Section({ title, total, children }: { title: string; total?: number; children: ComponentChildren }): JSX.Element {
  return (
    <section class="section" aria-label={title}>
      <h2>
        {title} <span class="amount">{total?.toLocaleString("en-US")}</span>
      </h2>
      {children}
    </section>
  );
}
