import type { ExtensionUIContext, Theme } from "@earendil-works/pi-coding-agent";
import { type Component, matchesKey, type TUI, truncateToWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";

/** Rows left for the frame, the choices, and pi's widgets and footer. */
const RESERVED_ROWS = 12;
const MAX_TITLE_ROWS = 2;

/** Shows a page or a diff of any length, with the choices below it. */
export function showDecision(
  ui: ExtensionUIContext,
  title: string,
  body: string,
  choices: readonly string[],
  signal?: AbortSignal,
): Promise<string | undefined> {
  return ui.custom<string | undefined>(
    (tui, theme, _keys, done) => {
      signal?.addEventListener("abort", () => done(undefined), { once: true });
      return new DecisionView(tui, theme, { title, body, choices }, done);
    },
    { blocked: { kind: "permission", message: title } },
  );
}

interface Question {
  title: string;
  body: string;
  choices: readonly string[];
}

class DecisionView implements Component {
  readonly #tui: TUI;
  readonly #theme: Theme;
  readonly #question: Question;
  readonly #done: (choice: string | undefined) => void;
  #wrapped: { width: number; lines: string[] } | undefined;
  #height = 0;
  #top = 0;
  #selected = 0;

  constructor(tui: TUI, theme: Theme, question: Question, done: (choice: string | undefined) => void) {
    this.#tui = tui;
    this.#theme = theme;
    this.#question = question;
    this.#done = done;
  }

  invalidate(): void {
    this.#wrapped = undefined;
  }

  handleInput(data: string): void {
    const { choices } = this.#question;
    if (matchesKey(data, "escape") || matchesKey(data, "ctrl+c")) this.#done(undefined);
    else if (matchesKey(data, "enter")) this.#done(choices[this.#selected]);
    else if (matchesKey(data, "right") || matchesKey(data, "tab")) this.#selected = (this.#selected + 1) % choices.length;
    else if (matchesKey(data, "left")) this.#selected = (this.#selected + choices.length - 1) % choices.length;
    else if (matchesKey(data, "down")) this.#top++;
    else if (matchesKey(data, "up")) this.#top--;
    else if (matchesKey(data, "pageDown") || matchesKey(data, "space")) this.#top += this.#height;
    else if (matchesKey(data, "pageUp")) this.#top -= this.#height;
    else if (matchesKey(data, "home")) this.#top = 0;
    else if (matchesKey(data, "end")) this.#top = Infinity;
    else {
      // A letter selects a choice but does not confirm it, since the person may still be typing when the view opens.
      const byLetter = choices.findIndex((choice) => choice[0]?.toLowerCase() === data.toLowerCase());
      if (byLetter !== -1) this.#selected = byLetter;
    }
    this.#tui.requestRender();
  }

  render(width: number): string[] {
    const theme = this.#theme;
    const { title, choices } = this.#question;
    if (this.#wrapped?.width !== width)
      this.#wrapped = { width, lines: this.#colouredLines().flatMap((line) => wrapTextWithAnsi(line, Math.max(1, width - 2))) };
    const { lines } = this.#wrapped;
    const heading = wrapTextWithAnsi(theme.bold(theme.fg("accent", title)), Math.max(1, width - 2)).slice(0, MAX_TITLE_ROWS);
    this.#height = Math.max(3, this.#tui.terminal.rows - RESERVED_ROWS - heading.length);
    this.#top = Math.max(0, Math.min(this.#top, lines.length - this.#height));
    const visible = lines.slice(this.#top, this.#top + this.#height);
    const position =
      lines.length > visible.length
        ? `↑↓ Space scroll (${this.#top + 1}–${this.#top + visible.length} of ${lines.length}) · `
        : "";
    const buttons = choices.map((choice, index) =>
      index === this.#selected ? theme.bold(theme.fg("accent", `[ ${choice} ]`)) : theme.fg("muted", `  ${choice}  `),
    );
    const rule = theme.fg("border", "─".repeat(width));
    const padded = (texts: readonly string[]): string[] => texts.map((line) => truncateToWidth(` ${line}`, width));
    return [
      rule,
      ...padded([...heading, ...visible, ""]),
      ...padded([buttons.join(" "), theme.fg("dim", `${position}←→ choose · Enter confirm · Esc cancel`)]),
      rule,
    ];
  }

  #colouredLines(): string[] {
    let inDiff = false;
    return this.#question.body
      .replaceAll("\t", "    ")
      .split("\n")
      .map((line) => {
        if (/^(?:---|===) \S/.test(line)) {
          inDiff = line.startsWith("-");
          return this.#theme.fg("accent", line);
        }
        if (!inDiff) return this.#theme.fg(line.startsWith("Warning:") ? "warning" : "text", line);
        return this.#theme.fg(
          line.startsWith("+") ? "toolDiffAdded" : line.startsWith("-") ? "toolDiffRemoved" : "toolDiffContext",
          line,
        );
      });
  }
}
