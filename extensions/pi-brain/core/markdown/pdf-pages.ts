import { headingOn } from "./patterns.ts";

/** The heading that opens each page of a PDF's snapshot. Pages count from 1, as a PDF viewer counts them. */
export const pageHeading = (page: number): string => `## Page ${page}`;

/** The PDF page that the last of these lines is on, if they come from a PDF. */
export function pageOf(lines: readonly string[]): number | undefined {
  const heading = headingOn(lines.findLast((line) => headingOn(line)?.level === 2) ?? "");
  return Number(/^Page (\d+)$/.exec(heading?.text ?? "")?.[1]) || undefined;
}

/** A converted file's text, cut before each PDF page. */
export function splitPages(text: string): string[] {
  return text.split(/^(?=## Page \d+$)/m);
}
