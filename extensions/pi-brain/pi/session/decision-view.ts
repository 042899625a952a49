import type { ExtensionUIContext, Theme } from "@earendil-works/pi-coding-agent";
import { type Component, matchesKey, type TUI, truncateToWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";

/** Rows left for the frame, the choices, and pi's widgets and footer. */
const RESERVED_ROWS = 12;
const MAX_TITLE_ROWS = 2;

interface Question {
  title: string;
  body: string;
  choices: readonly string[];
}

/** Shows a page or a diff of any length, with the choices below it. */
export function showDecision(ui: ExtensionUIContext, question: Question, signal?: AbortSignal): Promise<string | undefined> {
  return ui.custom<string | undefined>(
    (tui, theme, _keys, done) => {
      signal?.addEventListener("abort", () => done(undefined), { once: true });
      return decisionView(tui, theme, question, done);
    },
    { blocked: { kind: "permission", message: question.title } },
  );
}

function decisionView(tui: TUI, theme: Theme, { title, body, choices }: Question, done: (choice?: string) => void): Component {
  let wrapped: { width: number; lines: string[] } | undefined;
  let height = 0;
  let top = 0;
  let selected = 0;
  return {
    invalidate() {
      wrapped = undefined;
    },
    handleInput(data) {
      // A letter selects a choice but does not confirm it, since the person may still be typing when the view opens.
      const byLetter = choices.findIndex((choice) => choice[0]?.toLowerCase() === data.toLowerCase());
      if (matchesKey(data, "escape") || matchesKey(data, "ctrl+c")) done();
      else if (matchesKey(data, "enter")) done(choices[selected]);
      else if (matchesKey(data, "right") || matchesKey(data, "tab")) selected = (selected + 1) % choices.length;
      else if (matchesKey(data, "left")) selected = (selected + choices.length - 1) % choices.length;
      else if (matchesKey(data, "down")) top++;
      else if (matchesKey(data, "up")) top--;
      else if (matchesKey(data, "pageDown") || matchesKey(data, "space")) top += height;
      else if (matchesKey(data, "pageUp")) top -= height;
      else if (matchesKey(data, "home")) top = 0;
      else if (matchesKey(data, "end")) top = Infinity;
      else if (byLetter !== -1) selected = byLetter;
      tui.requestRender();
    },
    render(width) {
      const wrap = (line: string): string[] => wrapTextWithAnsi(line, Math.max(1, width - 2));
      if (wrapped?.width !== width) wrapped = { width, lines: colouredLines(body, theme).flatMap(wrap) };
      const { lines } = wrapped;
      const heading = wrap(theme.bold(theme.fg("accent", title))).slice(0, MAX_TITLE_ROWS);
      height = Math.max(3, tui.terminal.rows - RESERVED_ROWS - heading.length);
      top = Math.max(0, Math.min(top, lines.length - height));
      const visible = lines.slice(top, top + height);
      const position =
        lines.length > visible.length ? `↑↓ Space scroll (${top + 1}–${top + visible.length} of ${lines.length}) · ` : "";
      const buttons = choices.map((choice, index) =>
        index === selected ? theme.bold(theme.fg("accent", `[ ${choice} ]`)) : theme.fg("muted", `  ${choice}  `),
      );
      const hints = theme.fg("dim", `${position}←→ choose · Enter confirm · Esc cancel`);
      const rule = theme.fg("border", "─".repeat(width));
      return [
        rule,
        ...[...heading, ...visible, "", buttons.join(" "), hints].map((line) => truncateToWidth(` ${line}`, width)),
        rule,
      ];
    },
  };
}

function colouredLines(body: string, theme: Theme): string[] {
  let inDiff = false;
  const lines = body.replaceAll("\t", "    ").split("\n");
  return lines.map((line) => {
    if (/^(?:---|===) \S/.test(line)) {
      inDiff = line.startsWith("-");
      return theme.fg("accent", line);
    }
    if (!inDiff) return theme.fg(line.startsWith("Warning:") ? "warning" : "text", line);
    return theme.fg(line.startsWith("+") ? "toolDiffAdded" : line.startsWith("-") ? "toolDiffRemoved" : "toolDiffContext", line);
  });
}
