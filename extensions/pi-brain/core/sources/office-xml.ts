import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { BrainError } from "../errors.ts";
import { oneLine } from "../text.ts";

const MAX_UNPACKED_BYTES = 100 * 1024 * 1024;
const BODY = "word/document.xml";
const MARGINS = /^word\/(?:header|footer)\d*\.xml$/;
/** Equation Editor and MathType store a picture and a binary object, and no text. */
const OLD_EQUATION = /<w:object\b(?:(?!<w:object\b).)*?<\/w:object>/gs;

export interface WordFile {
  bytes: Uint8Array;
  equations: number;
  oldEquations: number;
}

/** The text of some WordprocessingML, still escaped as XML. */
const textIn = (xml: string): string =>
  [...xml.matchAll(/<w:t(?: [^<>]*)?>([^<]*)|<\/w:p>/g)]
    .map(([, text = " "]) => text)
    .join("")
    .trim();
const asText = (text: string): string => `<w:t xml:space="preserve">${text}</w:t>`;

/** Writes into a Word file's body what the converter would drop: comments, page headers and footers, and a mark for each old equation. */
export function withAllText(zip: Uint8Array): WordFile {
  const parts = unpack(zip, /\.(?:xml|rels)$/);
  const read = (name: string): string => strFromU8(parts[name] ?? new Uint8Array());
  const comments = new Map(
    [...read("word/comments.xml").matchAll(/<w:comment ([^<>]*)>(.*?)<\/w:comment>/gs)].map(([, attributes = "", xml = ""]) => [
      /w:id="(\d+)"/.exec(attributes)?.[1],
      ` (Comment by ${/w:author="([^"]+)"/.exec(attributes)?.[1] ?? "someone"}: ${textIn(xml)})`,
    ]),
  );
  const margins = new Set(
    Object.keys(parts)
      .filter((name) => MARGINS.test(name))
      .map((name) => textIn(read(name))),
  );
  const closing = [...margins]
    .filter((text) => /\p{L}/u.test(text))
    .map((text) => `<w:p><w:r>${asText(`Page margin: ${text}`)}</w:r></w:p>`);

  let oldEquations = 0;
  const body = read(BODY)
    .replace(/<w:commentReference w:id="(\d+)" ?\/>/g, (_, id: string) => asText(comments.get(id) ?? ""))
    .replace(OLD_EQUATION, (object) =>
      /ProgID="Equation/.test(object) && ++oldEquations ? asText("(equation not kept)") : object,
    )
    .replace("</w:body>", (end) => closing.join("") + end);
  const equations = body.match(/<m:oMath[ >]/g)?.length ?? 0;
  return { bytes: body ? zipSync({ ...parts, [BODY]: strToU8(body) }, { level: 0 }) : zip, equations, oldEquations };
}

/** The comments in slides or in a workbook, which the converter drops, as a section of Markdown. */
export function commentsIn(zip: Uint8Array): string {
  const parts = Object.values(unpack(zip, /^(?:ppt\/comments\/|xl\/comments).*\.xml$/));
  const comments = parts.flatMap((part) => [...strFromU8(part).matchAll(/<(comment|p:cm|p188:cm)\b([^<>]*)>(.*?)<\/\1>/gs)]);
  const lines = comments.map(([, , attributes = "", xml = ""]) => {
    const cell = /\bref="(\w+)"/.exec(attributes)?.[1];
    return `- ${cell ? `${cell}: ` : ""}${oneLine(xml.replace(/<\/a:p>/g, " ").replace(/<[^<>]*>/g, ""))}`;
  });
  return lines.length === 0 ? "" : `\n## Comments\n\n${lines.join("\n")}\n`;
}

/** A small archive can unpack to gigabytes. */
function unpack(zip: Uint8Array, wanted: RegExp): Record<string, Uint8Array> {
  let unpacked = 0;
  return unzipSync(zip, {
    filter({ name, originalSize }) {
      if (!wanted.test(name)) return false;
      unpacked += originalSize;
      if (unpacked > MAX_UNPACKED_BYTES) throw new BrainError("Its text unpacks to over the limit of 100 MB. Split it.");
      return true;
    },
  });
}
