import { findSection, headingsOf } from "../markdown/headings.ts";
import { withoutComments } from "../markdown/patterns.ts";
import { parsePage } from "./frontmatter.ts";

const SET_BY_THE_BRAIN = ["kind", "status", "confidence"];

/** The header keys that a template leaves to a page's author. */
export function keysOfTemplate(template: string): string[] {
  return Object.keys(parsePage(template).fields).filter((key) => !SET_BY_THE_BRAIN.includes(key));
}

/** The template's sections that a page lacks or leaves empty. Links may well come later, so Related is not counted. */
export function emptySections(template: string, page: string): string[] {
  const names = headingsOf(template).flatMap(({ level, text }) => (level === 2 && text !== "Related" ? [text] : []));
  return names.filter((name) => withoutComments(sectionNamed(page, name)?.text ?? "").trim() === "");
}

export function sectionNamed(text: string, name: string): ReturnType<typeof findSection> {
  return findSection(text, new RegExp(`^${name.replace(/[^\p{L}\p{N} ]/gu, ".")}$`, "iu"));
}
