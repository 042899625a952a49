import { withLineEndsOf } from "../text.ts";

const SECTION = /(<!-- brain-state: ([\w-]{1,40}) -->)((?:(?!<!-- brain-state: ).)*?)(<!-- \/brain-state -->)/gs;

/** Rewrites what stands between `brain-state` markers, and nothing else. An unknown name is left alone. */
export function fillSections(text: string, contentOf: (name: string) => string | undefined): string {
  return text.replace(SECTION, (whole, open: string, name: string, _old: string, close: string) => {
    const content = contentOf(name);
    return content === undefined ? whole : open + withLineEndsOf(text, `\n${content}\n`) + close;
  });
}

/** The text with generated sections blanked. Offsets and lines stay as they were. */
export function blankGenerated(text: string): string {
  return text.includes("<!-- brain-state: ") ? text.replace(SECTION, (section) => section.replace(/[^\n]/g, " ")) : text;
}

export function generatedText(text: string): string {
  return (text.match(SECTION) ?? []).join("\n").replaceAll("\r", "");
}
