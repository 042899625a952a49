import Turndown from "turndown";
import { encodeLinkPath, escapeMarkdown, fenced } from "../markdown/write.ts";
import { oneLine } from "../text.ts";
import { selectAll } from "./furniture.ts";

const block = (text: string): string => `\n\n${text}\n\n`;
const addText = (element: Element, text: string): Node => element.appendChild(element.ownerDocument.createTextNode(text));
const MAX_SPAN = 50;

/** Turndown, with tables, formulas and the listings of documentation sites. Links are made absolute if the page has a `url`. */
export function toMarkdown(body: HTMLElement, url: string | undefined): string {
  const turndown = new Turndown({ headingStyle: "atx", bulletListMarker: "-", emDelimiter: "*", hr: "---" });
  const escapeText = turndown.escape.bind(turndown);
  // `snake_case` needs no escape, which would hide it from search and redaction. A tag that is text does need one.
  turndown.escape = (text) =>
    escapeText(text)
      .replace(/(?<=[\p{L}\d])\\_(?=[\p{L}\d])/gu, "_")
      .replace(/<(?=[a-z/!])/gi, "\\<");
  const address = (written: string | null): string => {
    const absolute = URL.parse(written ?? "", url)?.href ?? written ?? "";
    return /^(?:javascript|data):/i.test(absolute) ? "" : absolute.replace(/[\s()<>]/g, encodeLinkPath);
  };
  const layouts = new Set(selectAll(body, "table").filter(isLayout));
  for (const table of layouts) table.setAttribute("role", "presentation");
  const isData = (part: Element): boolean => part.closest("table")?.getAttribute("role") !== "presentation";
  for (const table of selectAll(body, "table:not([role=presentation])")) fillRowSpans(table);
  // Turndown drops an element without text, and an empty cell has to keep its column.
  for (const cell of selectAll(body, "td, th")) if (isData(cell) && !cell.textContent.trim()) addText(cell, "\u200B");

  const rules: Record<string, Turndown.Rule> = {
    link: {
      filter: "a",
      replacement(text, link) {
        const target = address(link.getAttribute("href"));
        // A link around a whole card or heading cannot be one in Markdown, and a file's own anchors do not survive.
        return !target || target.startsWith("#") || !text.trim() || text.trim().includes("\n")
          ? text
          : `[${text.trim()}](${target})`;
      },
    },
    picture: {
      filter: "img",
      replacement(_, picture) {
        const [label, source] = [
          escapeMarkdown(picture.getAttribute("alt") ?? ""),
          address(picture.getAttribute("src") || "data:"),
        ];
        return source && label ? `![${label}](${source})` : label;
      },
    },
    heading: {
      filter: ["h1", "h2", "h3", "h4", "h5", "h6"],
      replacement: (text, { localName }) => block(`${"#".repeat(Number(localName[1]))} ${oneLine(text)}`),
    },
    listing: { filter: "pre", replacement: (_, listing) => block(fenced(codeOf(listing), languageOf(listing))) },
    summary: { filter: ["summary", "legend"], replacement: block },
    struck: { filter: ["del", "s"], replacement: (text) => `~~${text}~~` },
    formula: {
      filter: ({ localName }) => localName === "math" || localName === "script",
      replacement: (_, formula) => `$${texOf(formula)}$`,
    },
    cell: {
      filter: (node) => /^t[dh]$/.test(node.localName) && isData(node),
      replacement(text, cell) {
        const content = text
          .replace("\u200B", "")
          .trim()
          .replace(/\s*\n\s*/g, "<br>")
          .replaceAll("|", "\\|");
        return ` ${content} |${" |".repeat(spanOf(cell) - 1)}`;
      },
    },
    row: { filter: (node) => node.localName === "tr" && isData(node), replacement: (cells) => `\n|${cells}\n` },
    rows: { filter: (node) => /^t(?:head|body|foot)$/.test(node.localName) && isData(node), replacement: (rows) => rows },
    table: {
      filter: (node) => node.localName === "table" && isData(node),
      replacement(text, table) {
        const widths = selectAll(table, "tr").map((row) => Array.from(row.children).reduce((sum, cell) => sum + spanOf(cell), 0));
        const width = widths.reduce((most, each) => Math.max(most, each), 1);
        // Cells beyond the header's width would not show.
        const padding = " |".repeat(width - (widths[0] ?? width));
        return block(text.trim().replace(/^\|.*/m, (header) => `${header}${padding}\n|${" --- |".repeat(width)}`));
      },
    },
  };
  for (const [name, rule] of Object.entries(rules)) turndown.addRule(name, rule);
  return turndown.turndown(body);
}

const spanOf = (cell: Element): number => Math.min(Math.max(Number(cell.getAttribute("colspan")) || 1, 1), MAX_SPAN);

/** Markdown has no cell that spans rows. Empty ones go below it, or later cells would slip under the wrong heading. */
function fillRowSpans(table: Element): void {
  const freeAt: number[] = [];
  for (const [at, row] of selectAll(table, "tr").entries()) {
    let column = 0;
    for (const cell of Array.from(row.children)) {
      for (; column < MAX_SPAN && (freeAt[column] ?? 0) > at; column++)
        row.insertBefore(row.ownerDocument.createElement("td"), cell);
      for (const end = column + spanOf(cell); column < end; column++) freeAt[column] = at + Number(cell.getAttribute("rowspan"));
    }
  }
}

/** Old pages and mails place their parts with tables. */
function isLayout(table: Element): boolean {
  return (
    selectAll(table, "table, h1, h2, h3, pre, blockquote").length > 0 ||
    selectAll(table, "td + td, th + td, th + th").length === 0
  );
}

/** Highlighters end lines with `<br>` or with a block, and put line numbers beside them. */
function codeOf(listing: Element): string {
  for (const numbers of selectAll(listing, ".linenos, .lineno, .line-number, .ln")) numbers.remove();
  for (const end of selectAll(listing, "br")) end.replaceWith("\n");
  for (const line of selectAll(listing, "div")) if (!line.textContent.endsWith("\n")) addText(line, "\n");
  return listing.textContent.trimEnd();
}

function languageOf(listing: Element): string {
  const around = [listing.firstElementChild, listing, listing.parentElement, listing.parentElement?.parentElement];
  const classes = around.map((element) => element?.getAttribute("class")).join(" ");
  return /\b(?:language|lang|highlight-source|highlight|sourceCode)[- ](?!source|highlight)([\w+#]+)/.exec(classes)?.[1] ?? "";
}

function texOf(formula: Element): string {
  return oneLine(formula.querySelector("annotation")?.textContent ?? formula.getAttribute("alttext") ?? formula.textContent);
}
