/** The heading that opens each page of a PDF's snapshot. Pages count from 1, as a PDF viewer counts them. */
export const pageHeading = (page: number): string => `## Page ${page}`;

/** The PDF page that the last of these lines is on, if they come from a PDF. */
export function pageOf(lines: readonly string[]): number | undefined {
  const heading = lines.findLast((line) => line.startsWith("## "));
  return Number(/^## Page (\d+)\r?$/.exec(heading ?? "")?.[1]) || undefined;
}
