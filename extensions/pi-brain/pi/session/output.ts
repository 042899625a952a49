import { writeSync } from "node:fs";
import type { ExtensionAPI, ExtensionContext, Theme } from "@earendil-works/pi-coding-agent";
import { type Component, Text, truncateToWidth } from "@earendil-works/pi-tui";
import { hasCode } from "../../core/errors.ts";
import { count, printable } from "../../core/text.ts";

export const OUTPUT_ENTRY = "brain-output";
const COLLAPSED_LINES = 4;
const PIPE_RETRY_MS = 2;

export interface Output {
  text: string;
  level: "info" | "warning" | "error";
}

/** Shows a command's result to the person, in whatever mode pi runs. It costs the model no tokens. */
export function show({ pi }: { pi: ExtensionAPI }, ctx: ExtensionContext, text: string, level: Output["level"] = "info"): void {
  if (ctx.mode === "tui") pi.appendEntry<Output>(OUTPUT_ENTRY, { text, level });
  else if (ctx.mode === "rpc") ctx.ui.notify(text, level);
  else if (ctx.mode === "json") pi.sendMessage({ customType: OUTPUT_ENTRY, content: text, display: true });
  // In print mode pi sends process.stdout to stderr, so only the descriptor reaches a pipe.
  else writeWhole(level === "error" ? 2 : 1, Buffer.from(`${printable(text)}\n`));
}

/** Node makes a pipe non-blocking, so a write fails whenever its reader falls behind. */
function writeWhole(descriptor: number, bytes: Buffer): void {
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(descriptor, bytes, written);
    } catch (error) {
      // A reader such as `head` may leave early.
      if (hasCode(error, "EPIPE")) return;
      if (!hasCode(error, "EAGAIN")) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PIPE_RETRY_MS);
    }
  }
}

const isDetail = (line = ""): boolean => line.startsWith("  ");

/** The first line stands out, paths and statuses are picked out, and indented detail recedes. */
function colour(line: string, index: number, theme: Theme): string {
  if (isDetail(line)) return theme.fg("muted", line);
  const [, bullet = "", path, status, rest = ""] = /^(- )?((?:wiki|sources)\/\S+)( \[[^\]]*\])?(.*)/.exec(line) ?? [];
  if (path)
    return (
      bullet +
      theme.fg("mdLink", path) +
      theme.fg("muted", status ?? "") +
      theme.fg(rest.startsWith(" error:") ? "error" : "text", rest)
    );
  return theme.fg(index === 0 ? "accent" : "text", line);
}

export function renderOutput({ text, level }: Output, theme: Theme): Component {
  const lines = printable(text).split("\n");
  return new Text(
    lines.map((line, index) => (level === "error" ? theme.fg("error", line) : colour(line, index, theme))).join("\n"),
    1,
    0,
  );
}

/** Lines cut to the terminal's width rather than wrapped. */
export function singleLines(lines: readonly string[]): Component {
  return { render: (width) => lines.map((line) => truncateToWidth(line, width, "…")), invalidate() {} };
}

/** A tool's result in a few lines, or whole once the person expands it. */
export function renderResult(text: string, expanded: boolean, isError: boolean, theme: Theme, expandHint: string): Component {
  const lines = printable(text).split("\n");
  if (isError) return new Text(theme.fg("error", lines.join("\n")), 0, 0);
  if (expanded) return new Text(lines.map((line, index) => colour(line, index, theme)).join("\n"), 0, 0);
  // Detail is left out, and with it a heading that would stand over nothing.
  const isHeading = (index: number): boolean => index > 0 && Boolean(lines[index]?.endsWith(":") && isDetail(lines[index + 1]));
  const shown = lines.filter((line, index) => line !== "" && !isDetail(line) && !isHeading(index)).slice(0, COLLAPSED_LINES);
  const hidden = lines.filter(Boolean).length - shown.length;
  const more = hidden > 0 ? [theme.fg("dim", `… ${count(hidden, "more line")}, `) + expandHint] : [];
  return singleLines([...shown.map((line, index) => colour(line, index, theme)), ...more]);
}
