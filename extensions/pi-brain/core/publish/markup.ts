import { escapeHtml } from "../markdown/html/render.ts";

/** HTML that is safe as it is. */
export interface Markup {
  html: string;
}

type Part = string | number | false | undefined | Markup | readonly Part[];

function toHtml(part: Part): string {
  if (part === false || part === undefined) return "";
  if (typeof part !== "object") return escapeHtml(String(part));
  return "html" in part ? part.html : part.map(toHtml).join("");
}

/** A template in which every text is escaped, so that a title or a name stays text. */
export function markup(template: TemplateStringsArray, ...parts: Part[]): Markup {
  return { html: String.raw({ raw: template }, ...parts.map(toHtml)) };
}
