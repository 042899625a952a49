import type { Problem } from "../problems.ts";

const escapeData = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
const escapeProperty = (text: string): string => text.replace(/[%\r\n:,]/g, encodeURIComponent);

/** One workflow command a line, which GitHub Actions shows beside the code. Paths are from the repository's root. */
export function githubAnnotations(problems: readonly Problem[], notices: readonly string[] = []): string {
  const annotations = problems.map(({ path, line, severity, message, rule }) => {
    const title = escapeProperty(rule ? `pi-brain: ${rule}` : "pi-brain");
    return `::${severity} file=${escapeProperty(path)},line=${line},title=${title}::${escapeData(message)}`;
  });
  return [...annotations, ...notices.map((notice) => `::notice title=pi-brain::${escapeData(notice)}`)].join("\n");
}
