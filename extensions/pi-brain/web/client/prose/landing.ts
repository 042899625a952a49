// Finding a place in a rendered page. The workspace and a published site share it.
import { findAnchor } from "../../../core/markdown/html/anchors.ts";
import type { Spot } from "../../../core/workspace/model.ts";

/** A block's line and how far down the window it is, which outlasts images and diagrams that load late. Or else only pixels. */
export interface Position {
  line?: number | undefined;
  offset: number;
  top: number;
}

/** What the bars at the top of the window cover. */
const COVERED = 100;

const blocksOf = (page: Element): HTMLElement[] => [...page.querySelectorAll<HTMLElement>("[data-line]")];

/** In a narrow window the whole document scrolls. */
const scrollerOf = (page: Element): Element => (getComputedStyle(page).overflowY === "auto" ? page : document.documentElement);

/** The innermost block that holds a line of the file. */
function blockAt(page: Element, line: number): HTMLElement | undefined {
  const isBefore = (block: HTMLElement): boolean => Number(block.dataset.line) <= line;
  // Footnotes show last, wherever they are written.
  return blocksOf(page)
    .filter(isBefore)
    .sort((a, b) => Number(a.dataset.line) - Number(b.dataset.line))
    .at(-1);
}

export function readingPosition(page: Element): Position {
  const top = scrollerOf(page).scrollTop;
  const block = top > 0 ? blocksOf(page).find((each) => each.getBoundingClientRect().top >= COVERED) : undefined;
  return { top, line: block && Number(block.dataset.line), offset: block?.getBoundingClientRect().top ?? 0 };
}

export function returnTo(page: Element, { line, offset, top }: Position): void {
  const block =
    line === undefined ? undefined : (blocksOf(page).find((each) => Number(each.dataset.line) === line) ?? blockAt(page, line));
  if (block?.checkVisibility()) scrollerOf(page).scrollTop += block.getBoundingClientRect().top - offset;
  else scrollerOf(page).scrollTop = top;
}

/** Scrolls to a heading, a block or a line and marks it. Without one, goes to the top. */
export function landOn(page: Element, { anchor, line }: Spot): void {
  const marked = [...page.querySelectorAll<HTMLElement>(".prose :is([data-anchor], [id])")];
  const named = anchor
    ? marked[
        findAnchor(
          marked.map(({ dataset, id }) => dataset.anchor ?? id),
          anchor,
        )
      ]
    : undefined;
  const place = named ?? (line ? blockAt(page, line) : undefined);
  for (const earlier of page.querySelectorAll(".landed")) earlier.classList.remove("landed");
  if (!place) return void scrollerOf(page).scrollTo(0, 0);
  for (let fold = place.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null) fold.open = true;
  place.classList.add("landed");
  returnTo(page, {
    offset: 0,
    top: scrollerOf(page).scrollTop + place.getBoundingClientRect().top - COVERED - (named ? 10 : 60),
  });
}
