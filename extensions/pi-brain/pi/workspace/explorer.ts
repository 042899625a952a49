import type { ExtensionUIContext, Theme } from "@earendil-works/pi-coding-agent";
import { type Component, type KeyId, matchesKey, type TUI, truncateToWidth } from "@earendil-works/pi-tui";
import { messageOf } from "../../core/errors.ts";
import { withoutAsides } from "../../core/markdown/asides.ts";
import { oneLine } from "../../core/text.ts";
import { linkedBody } from "../../core/workspace/linked.ts";
import { GHOST, TAG } from "../../core/workspace/model.ts";
import { find, readLinks } from "../../operations/workspace/find.ts";
import { readGoverned, readRail } from "../../operations/workspace/rail.ts";
import { type Display, readDetail } from "../../operations/workspace/read.ts";
import { revisionsOf } from "../../operations/workspace/revisions.ts";
import type { Workspace } from "../../operations/workspace/workspace.ts";
import { PageScreen, type Screen, SearchScreen, SectionsScreen, TreeScreen } from "./screens.ts";

/** The title, the hint, and a rule beside each. */
const FRAME_ROWS = 4;

const IN_TERMINAL: Display = {
  markdown: (id, text, { locate }) => linkedBody(withoutAsides(text), (link) => locate(id, link)),
  imageSrc: () => "",
};

/** Fills the terminal with a read-only explorer until the person leaves it. */
export async function showExplorer(ui: ExtensionUIContext, workspace: Workspace): Promise<void> {
  const revision = await workspace.revision();
  const { title, nodes } = await workspace.listing();
  const closed = new AbortController();
  await ui
    .custom<void>(
      (tui, theme, _keys, done) => {
        const explorer = new Explorer(tui, theme, workspace, new TreeScreen(theme, title, nodes), done);
        void explorer.follow(revision, closed.signal);
        return explorer;
      },
      { overlay: true, overlayOptions: { width: "100%", maxHeight: "100%", anchor: "top-left" } },
    )
    .finally(() => closed.abort());
}

/** A stack of screens, one in view at a time, which is what fits a small terminal. */
class Explorer implements Component {
  readonly #tui: TUI;
  readonly #theme: Theme;
  readonly #workspace: Workspace;
  readonly #done: () => void;
  readonly #earlier: Screen[] = [];
  #screen: Screen;
  #error = "";
  /** Keys take turns, so that one typed ahead over a slow line acts on the screen that it was meant for. */
  #turn = Promise.resolve();

  constructor(tui: TUI, theme: Theme, workspace: Workspace, first: Screen, done: () => void) {
    this.#tui = tui;
    this.#theme = theme;
    this.#workspace = workspace;
    this.#screen = first;
    this.#done = done;
  }

  invalidate(): void {}

  handleInput(data: string): void {
    if (matchesKey(data, "ctrl+c")) this.#done();
    this.#inTurn(() => this.#handle(data));
  }

  /** Keeps the tree, and the page on show, as they are on disk. */
  async follow(shown: string, closed: AbortSignal): Promise<void> {
    for await (const revision of revisionsOf(this.#workspace, () => !closed.aborted)) {
      if (revision !== shown) this.#inTurn(() => this.#update());
      shown = revision;
    }
  }

  #inTurn(work: () => Promise<void>): void {
    this.#turn = this.#turn.then(async () => {
      this.#error = "";
      await work().catch((error: unknown) => {
        this.#error = oneLine(messageOf(error));
      });
      this.#tui.requestRender();
    });
  }

  async #update(): Promise<void> {
    for (const screen of [...this.#earlier, this.#screen]) {
      if (screen instanceof TreeScreen) screen.update((await this.#workspace.listing()).nodes);
    }
    if (this.#screen instanceof PageScreen) this.#screen.update(await readDetail(this.#workspace, this.#screen.id, IN_TERMINAL));
  }

  async #handle(data: string): Promise<void> {
    const screen = this.#screen;
    const is = (...keys: KeyId[]): boolean => keys.some((key) => matchesKey(data, key));
    if (screen.handle(data)) return screen instanceof SearchScreen ? screen.refresh() : undefined;
    if (is("q") || (is("escape") && this.#earlier.length === 0)) this.#done();
    else if (is("escape", "left", "backspace")) this.#screen = this.#earlier.pop() ?? screen;
    else if (is("/")) this.#push(new SearchScreen(this.#theme, (text) => find(this.#workspace, text)));
    else if (is("h")) this.#push(new SectionsScreen(this.#theme, "Link health", (await readLinks(this.#workspace)).health));
    else if (screen.id && is("n")) this.#push(await this.#neighbours(screen.id));
    else if (screen.id && is("enter", "right") && !(screen instanceof PageScreen)) this.#push(await this.#open(screen.id));
  }

  #push(screen: Screen): void {
    this.#earlier.push(this.#screen);
    this.#screen = screen;
  }

  async #open(id: string): Promise<Screen> {
    if (id.startsWith(GHOST) || id.startsWith(TAG)) return this.#neighbours(id);
    return new PageScreen(this.#theme, await readDetail(this.#workspace, id, IN_TERMINAL));
  }

  async #neighbours(id: string): Promise<Screen> {
    const sections = [...(await readRail(this.#workspace, id)), ...(await readGoverned(this.#workspace, id))];
    return new SectionsScreen(this.#theme, `Around ${id}`, sections);
  }

  render(width: number): string[] {
    const theme = this.#theme;
    const height = Math.max(1, this.#tui.terminal.rows - FRAME_ROWS);
    const body = this.#screen.render(width, height);
    const rule = theme.fg("border", "─".repeat(width));
    return [
      ` ${theme.bold(theme.fg("accent", this.#screen.title))}`,
      rule,
      ...Array.from({ length: height }, (_unused, index) => body[index] ?? ""),
      rule,
      ` ${this.#error ? theme.fg("error", this.#error) : theme.fg("dim", this.#screen.hint)}`,
    ].map((line) => truncateToWidth(line, width, "…", true));
  }
}
