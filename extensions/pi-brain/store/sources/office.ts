import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { formatFromBytes, formatFromPath, initSync, toMarkdownBytes } from "@firecrawl/anydoc-wasm";
import { BrainError, hasCode, messageOf } from "../../core/errors.ts";
import type { Content, Raw } from "../../core/sources/document.ts";
import { commentsIn, withAllText } from "../../core/sources/office-xml.ts";
import { count } from "../../core/text.ts";

initSync({ module: readFileSync(createRequire(import.meta.url).resolve("@firecrawl/anydoc-wasm/anydoc_wasm_bg.wasm")) });

/** The converter escapes `snake_case`, which Markdown does not need, and which would hide it from search and redaction. */
const NEEDLESS_ESCAPE = /(?<=[\p{L}\d])\\_(?=[\p{L}\d])/gu;

/** A Word, PowerPoint, Excel, OpenDocument, RTF or EPUB file as Markdown, or `undefined` for any other archive. */
export function readOffice({ bytes, name }: Raw): Content | undefined {
  const format = formatFromBytes(bytes) ?? formatFromPath(name);
  if (!format || format === "csv") return undefined;
  const isZip = bytes.toString("latin1", 0, 2) === "PK";
  try {
    const { bytes: whole, equations = 0, oldEquations = 0 } = format === "docx" && isZip ? withAllText(bytes) : { bytes };
    const warning = [
      equations > 0 && `${count(equations, "equation is", "equations are")} written as LaTeX.`,
      oldEquations > 0 &&
        `${count(oldEquations, "equation")} from the old Equation Editor cannot be read, and a mark stands there.`,
    ]
      .filter(Boolean)
      .join(" ");
    return {
      title: "",
      text: toMarkdownBytes(whole, format).replace(NEEDLESS_ESCAPE, "_") + (isZip ? commentsIn(bytes) : ""),
      isConverted: true,
      ...(warning && { warning }),
    };
  } catch (error) {
    if (error instanceof BrainError) throw error;
    if (hasCode(error, "encrypted")) throw new BrainError("It is encrypted. Save a copy without the password, and try again.");
    if (hasCode(error, "resourceLimit")) throw new BrainError(`It is too large to convert (${messageOf(error)}). Split it.`);
    throw new BrainError(`It is a damaged .${format} file (${messageOf(error)}). Open it and save it again.`);
  }
}
