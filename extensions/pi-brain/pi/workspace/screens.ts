import { getMarkdownTheme, type Theme, type ThemeColor } from "@earendil-works/pi-coding-agent";
import { Input, type KeyId, Markdown, matchesKey, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { withoutLinks } from "../../core/markdown/patterns.ts";
import { oneLine, printable } from "../../core/text.ts";
import type { Detail, RailSection, Reference, Standing, ViewNode } from "../../core/workspace/model.ts";
import { buildTree, parentRow, type Row, rowsOf, startsOpen } from "../../core/workspace/tree.ts";

/** One view of the explorer. */
export interface Screen {
  title: string;
  hint: string;
  /** The file under the cursor, or on show. */
  readonly id: string | undefined;
  /** Whether it took the key. */
  handle(data: string): boolean;
  render(width: number, height: number): string[];
}

const MARKS: Readonly<Record<Standing, readonly [ThemeColor, string]>> = {
  approved: ["success", "●"],
  waiting: ["warning", "○"],
  fault: ["error", "!"],
  past: ["dim", "–"],
  free: ["dim", "·"],
};

const markOf = (theme: Theme, standing: Standing = "free"): string => theme.fg(...MARKS[standing]);
/** Titles and paths are other people's text, which must not steer the terminal. */
const safe = (text: string): string => printable(oneLine(text));

/** How far a key moves, in a view of this height. */
function stepOf(data: string, height: number): number | undefined {
  const steps: [KeyId[], number][] = [
    [["down", "j"], 1],
    [["up", "k"], -1],
    [["pageDown", "space"], height],
    [["pageUp"], -height],
    [["end"], Infinity],
    [["home"], -Infinity],
  ];
  return steps.find(([keys]) => keys.some((key) => matchesKey(data, key)))?.[1];
}

const clamp = (value: number, last: number): number => Math.max(0, Math.min(value, last));

/** A cursor in a list, which draws only the items in view. */
class Cursor {
  index = 0;
  #top = 0;
  #height = 1;

  handle(data: string, length: number): boolean {
    const step = stepOf(data, this.#height);
    if (step !== undefined) this.index = clamp(this.index + step, length - 1);
    return step !== undefined;
  }

  render<Item>(theme: Theme, items: readonly Item[], height: number, linesOf: (item: Item) => string[]): string[] {
    this.#height = Math.max(1, height);
    this.#top = Math.min(this.index, Math.max(this.#top, this.index - this.#height + 1));
    return items
      .slice(this.#top, this.#top + this.#height)
      .flatMap((item, offset) =>
        linesOf(item).map((line) =>
          this.#top + offset === this.index ? theme.fg("accent", "▌") + theme.bold(line) : ` ${line}`,
        ),
      );
  }
}

export class TreeScreen implements Screen {
  readonly title: string;
  readonly hint = "Enter open · ←→ fold · / search · n neighbours · h link health · q quit";
  readonly #theme: Theme;
  readonly #cursor = new Cursor();
  readonly #opened = new Map<string, boolean>();
  #tree = buildTree([]);
  #rows: Row[] = [];

  constructor(theme: Theme, title: string, nodes: readonly ViewNode[]) {
    this.#theme = theme;
    this.title = safe(title);
    this.update(nodes);
  }

  /** Takes in a change on disk. Open folders stay open, and the cursor stays on its row. */
  update(nodes: readonly ViewNode[]): void {
    this.#tree = buildTree(nodes);
    this.#layOut();
  }

  #layOut(): void {
    const current = this.#rows[this.#cursor.index]?.id;
    this.#rows = rowsOf(this.#tree, (id) => this.#opened.get(id) ?? startsOpen(id));
    const index = this.#rows.findIndex(({ id }) => id === current);
    this.#cursor.index = index === -1 ? clamp(this.#cursor.index, this.#rows.length - 1) : index;
  }

  get id(): string | undefined {
    return this.#rows[this.#cursor.index]?.node?.id;
  }

  handle(data: string): boolean {
    const { id = "", folder } = this.#rows[this.#cursor.index] ?? {};
    const isLeft = matchesKey(data, "left");
    if (folder && (matchesKey(data, "enter") || (folder.isOpen ? isLeft : matchesKey(data, "right")))) {
      this.#opened.set(id, !folder.isOpen);
      this.#layOut();
    } else if (isLeft) this.#cursor.index = parentRow(this.#rows, this.#cursor.index);
    else return this.#cursor.handle(data, this.#rows.length);
    return true;
  }

  render(_width: number, height: number): string[] {
    const theme = this.#theme;
    return this.#cursor.render(theme, this.#rows, height, ({ label, depth, node, folder }) => [
      "  ".repeat(depth) +
        (folder
          ? `${theme.fg("muted", folder.isOpen ? "▾" : "▸")} ${theme.fg("accent", safe(label))} ${theme.fg("dim", `${folder.size}`)}`
          : `${markOf(theme, node?.standing)} ${theme.fg("text", safe(label))} ${theme.fg("dim", safe(node?.status ?? ""))}`),
    ]);
  }
}

/** References under headings: a page's neighbours, or the links that need mending. */
export class SectionsScreen implements Screen {
  readonly title: string;
  readonly hint = "Enter open · n neighbours · Esc back · q quit";
  readonly #theme: Theme;
  readonly #items: (string | Reference)[];
  readonly #cursor = new Cursor();

  constructor(theme: Theme, title: string, sections: readonly RailSection[]) {
    this.#theme = theme;
    this.title = safe(title);
    this.#items = sections.flatMap(({ title: heading, total, entries }) => [`${heading} (${total})`, ...entries]);
    this.#cursor.index = Math.min(1, this.#items.length);
  }

  get id(): string | undefined {
    const item = this.#items[this.#cursor.index];
    return typeof item === "object" ? item.id : undefined;
  }

  handle(data: string): boolean {
    return this.#cursor.handle(data, this.#items.length);
  }

  render(_width: number, height: number): string[] {
    const theme = this.#theme;
    if (this.#items.length === 0) return [theme.fg("muted", " Nothing links here, and it links to nothing.")];
    return this.#cursor.render(theme, this.#items, height, (item) => [
      typeof item === "string"
        ? theme.fg("accent", item)
        : `  ${markOf(theme, item.standing)} ${theme.fg("text", safe(item.title))} ${theme.fg("dim", safe(item.detail ?? ""))}`,
    ]);
  }
}

export class SearchScreen implements Screen {
  readonly title = "Search";
  readonly hint = "↑↓ choose · Enter open · Esc back";
  readonly #theme: Theme;
  readonly #input = new Input({ prompt: " / " });
  readonly #cursor = new Cursor();
  readonly #find: (text: string) => Promise<Reference[]>;
  #asked = "";
  #hits: readonly Reference[] = [];

  constructor(theme: Theme, find: (text: string) => Promise<Reference[]>) {
    this.#theme = theme;
    this.#find = find;
    this.#input.focused = true;
  }

  get id(): string | undefined {
    return this.#hits[this.#cursor.index]?.id;
  }

  /** Searches for what is typed now. */
  async refresh(): Promise<void> {
    if (this.#asked === this.#input.getValue()) return;
    this.#asked = this.#input.getValue();
    this.#hits = await this.#find(this.#asked);
    this.#cursor.index = 0;
  }

  handle(data: string): boolean {
    if (matchesKey(data, "enter") || matchesKey(data, "escape")) return false;
    if (matchesKey(data, "up") || matchesKey(data, "down")) return this.#cursor.handle(data, this.#hits.length);
    this.#input.handleInput(data);
    return true;
  }

  render(width: number, height: number): string[] {
    const theme = this.#theme;
    const hits = this.#cursor.render(theme, this.#hits, Math.floor((height - 2) / 2), ({ id, title, detail, standing }) => [
      `${markOf(theme, standing)} ${theme.fg("text", safe(title))} ${theme.fg("dim", safe(id))}`,
      `  ${theme.fg("muted", safe(detail ?? ""))}`,
    ]);
    const isFruitless = hits.length === 0 && this.#input.getValue().trim() !== "";
    return [...this.#input.render(width), "", ...(isFruitless ? [theme.fg("muted", " Nothing matches.")] : hits)];
  }
}

/** A terminal would print each link's address. Here a link is only marked, and the neighbours lead on. */
function withoutAddresses(body: string): string {
  return withoutLinks(body, (label, address, written) => {
    if (!/^<?#\//.test(address)) return written;
    return /^<?#\/ghost\//.test(address) ? `~~${label}~~` : `*${label}*`;
  });
}

export class PageScreen implements Screen {
  readonly title: string;
  readonly id: string;
  readonly hint = "↑↓ Space scroll · n neighbours · / search · Esc back · q quit";
  readonly #theme: Theme;
  #page: Detail;
  #wrapped: { width: number; lines: string[] } | undefined;
  #top = 0;
  #height = 1;

  constructor(theme: Theme, page: Detail) {
    this.#theme = theme;
    this.#page = page;
    this.id = page.id;
    this.title = safe(page.id);
  }

  update(page: Detail): void {
    this.#page = page;
    this.#wrapped = undefined;
  }

  handle(data: string): boolean {
    const step = stepOf(data, this.#height - 1);
    this.#top += step ?? 0;
    return step !== undefined;
  }

  render(width: number, height: number): string[] {
    if (this.#wrapped?.width !== width) this.#wrapped = { width, lines: this.#lines(Math.max(1, width - 2)) };
    this.#height = height;
    this.#top = clamp(this.#top, this.#wrapped.lines.length - height);
    return this.#wrapped.lines.slice(this.#top, this.#top + height).map((line) => ` ${line}`);
  }

  #lines(width: number): string[] {
    const theme = this.#theme;
    const { kind, status, standing, confidence, seal, origin, problems, format, body } = this.#page;
    const badges = [kind, status, confidence && `${confidence} confidence`, seal, origin];
    const head = [
      `${markOf(theme, standing)} ${theme.fg("muted", safe(badges.filter(Boolean).join(" · ")))}`,
      ...problems.map((problem) => theme.fg("warning", safe(problem))),
      "",
    ];
    const text = format === "code" || format === "markdown" ? printable(body).replaceAll("\t", "    ") : "This file is not text.";
    const lines =
      format === "markdown"
        ? new Markdown(withoutAddresses(text), 0, 0, getMarkdownTheme()).render(width)
        : wrapTextWithAnsi(text, width);
    return [...head.flatMap((line) => wrapTextWithAnsi(line, width)), ...lines];
  }
}
