import { isUtf8 } from "node:buffer";
import type { SgNode } from "@ast-grep/napi";
import type * as Oxc from "oxc-parser";
import { onDemand } from "../on-demand.ts";
import { lineFinder, plainText } from "../text.ts";
import { errorsIn, type Language, languageOf, parseTree } from "./languages.ts";

export const oxc = onDemand<typeof Oxc>("oxc-parser");

/** A file's text, or `undefined` for an image or the like. UTF-16 and stray NULs still make text, which a compiler may accept. */
export function textIn(bytes: Buffer | undefined): string | undefined {
  if (!bytes?.includes(0)) return bytes?.toString();
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)];
  if (encoding) return new TextDecoder(encoding).decode(bytes).replaceAll("\0", "");
  const start = bytes.toString("utf8", 0, 8000).replaceAll("\0", "");
  // Text in any encoding has next to no control characters. Compressed data has one in ten.
  const noise = start.match(/[^\P{Cc}\s]/gu)?.length ?? 0;
  return isUtf8(bytes) || noise <= 2 + start.length / 20 ? bytes.toString().replaceAll("\0", "") : undefined;
}

/** One version of a file. Each parser runs at most once on it, and only if a rule asks. */
export class Source {
  readonly path: string;
  readonly text: string;
  readonly language: Language | undefined;
  #tree: SgNode | undefined;
  #respelled: SgNode | undefined;
  #script: Oxc.ParseResult | undefined;
  #faultLines: number[] | undefined;

  constructor(path: string, text: string) {
    this.path = path;
    const plain = plainText(text).replaceAll("\0", "");
    // With CR alone for line ends, one comment would hide the rest of the file.
    this.text = plain.includes("\n") ? plain : plain.replaceAll("\r", "\n");
    this.language = languageOf(path);
  }

  tree(language: Language): SgNode {
    this.#tree ??= parseTree(language, this.text);
    return this.#tree;
  }

  /** JavaScript or TypeScript as oxc reads it: several times as fast as ast-grep's parser, and it knows all of the syntax. */
  get script(): Oxc.ParseResult {
    if (this.#script) return this.#script;
    const parse = (options: Oxc.ParserOptions): Oxc.ParseResult => oxc().parseSync(this.path, this.text, options);
    const isTyped = /\.[cm]?tsx?$/i.test(this.path);
    const first = parse(isTyped ? {} : { lang: "jsx" });
    const others: Oxc.ParserOptions[] = isTyped ? [] : [{ lang: "jsx", sourceType: "commonjs" }, { lang: "tsx" }];
    this.#script = first.errors.length === 0 ? first : (others.map(parse).find(({ errors }) => errors.length === 0) ?? first);
    return this.#script;
  }

  /** A second reading, for a file that its grammar fails on. */
  get respelled(): SgNode | undefined {
    this.#faultLines ??= this.#findFaults();
    return this.#respelled;
  }

  /** The lines that cannot be parsed. */
  get faultLines(): readonly number[] {
    this.#faultLines ??= this.#findFaults();
    return this.#faultLines;
  }

  get faultLine(): number | undefined {
    return this.faultLines[0];
  }

  #findFaults(): number[] {
    const { language, text } = this;
    if (!language) return [];
    if (language.family === "javascript")
      return this.script.errors.slice(0, 1).map(({ labels }) => lineFinder(text)(labels[0]?.start ?? 0));
    const errors = errorsIn(this.tree(language));
    if (errors.length > 0 && language.respell) this.#respelled = parseTree(language, language.respell(text));
    return (this.#respelled ? errorsIn(this.#respelled) : errors).map((node) => node.range().start.line + 1);
  }
}
