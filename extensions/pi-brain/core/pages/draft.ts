import { headingsOf, splitTitle } from "../markdown/headings.ts";
import { splitPage } from "../markdown/split.ts";
import { applySplices, fill, oneLine } from "../text.ts";
import type { FieldChanges } from "../yaml/write.ts";
import { parsePage, setFields } from "./frontmatter.ts";
import type { Kind } from "./kinds.ts";
import { sectionNamed } from "./template.ts";

export interface Draft {
  kind: Kind;
  title: string;
  /** Whole sections, which replace the template's, or plain text for its main section. It may start with a header. */
  body?: string | undefined;
  /** Text for the template's first section, such as the note that the page came from. */
  context?: string | undefined;
  /** Header keys of an earlier draft, which hold unless they are given anew. */
  inherited?: FieldChanges;
  fields: FieldChanges;
  suggestion: boolean;
}

const WARNING = "> AI suggestion. No person has approved it.";

/** A new page from its kind's template. Whatever the template or the body say, it starts unapproved and at low confidence. */
export function formatDraft(template: string, { kind, title, body = "", context, inherited, fields, suggestion }: Draft): string {
  const given = parsePage(body);
  const content = splitTitle(given.body).rest.trim();
  const { bodyStart } = splitPage(template);
  const text =
    headingsOf(content).length > 0
      ? `# ${oneLine(title)}\n\n${paragraphs(context, content)}\n`
      : filled(fill(template.slice(bodyStart), { TITLE: oneLine(title) }).trimStart(), kind, context, content);
  return setFields(`${template.slice(0, bodyStart)}\n${suggestion ? `${WARNING}\n\n` : ""}${text}`, {
    ...inherited,
    ...Object.fromEntries(Object.entries({ ...given.fields, ...fields }).map(([key, value]) => [key.toLowerCase(), value])),
    kind: kind.name,
    status: suggestion ? "suggested" : kind.statuses[0],
    confidence: "low",
    approved: undefined,
    ai_suggestion: suggestion || undefined,
  });
}

const paragraphs = (...texts: (string | undefined)[]): string => texts.filter(Boolean).join("\n\n");

/** A template's body with `context` in its first section and `content` in its main one. */
function filled(body: string, kind: Kind, context: string | undefined, content: string): string {
  const sections = headingsOf(body).flatMap(({ level, text }) => (level === 2 ? [text] : []));
  const [first] = sections;
  const main = sections.find((name) => name === kind.mainSection) ?? first;
  if (main === first) return fillSection(body, first, paragraphs(context, content));
  // From the bottom up, so that headings in what was filled in are never taken for the template's.
  return fillSection(fillSection(body, main, content), first, context ?? "");
}

function fillSection(text: string, name: string | undefined, content: string): string {
  if (content === "") return text;
  const section = name === undefined ? undefined : sectionNamed(text, name);
  if (!section) return `${text.trimEnd()}\n\n${content}\n`;
  const start = section.heading.to;
  const end = start + section.text.length;
  return applySplices(text, [{ start, end, text: `\n${content}\n${end < text.length ? "\n" : ""}` }]);
}
