import { isBuildOutput, isGeneratedSource } from "../repositories/generated.ts";
import { languageOf } from "../repositories/languages.ts";
import { isForeign } from "../repositories/modules.ts";
import { isKeyText, isSecretFile } from "../secrets/files.ts";

const GENERATED_MARK =
  /^[ \t]*(?:\/\/|\/?\*|#|--|<!--|;|""").*(?:@generated|do not edit|auto-?generated|automatically generated|generated (?:by|from|file))/im;
const MINIFIED_LINE = 1000;

/** Whether a path names source code that people wrote for this repository. */
export function isOwnSource(path: string): boolean {
  const language = languageOf(path);
  if (language === undefined || language === "Markdown") return false;
  return !isForeign(path) && !isSecretFile(path) && !isBuildOutput(path) && !isGeneratedSource(path);
}

/** Whether a file's text deserves a summary: it is not empty, binary, generated, minified or a key. */
export function isWorthSummarising(text: string): boolean {
  if (text.trim() === "" || text.includes("\0") || isKeyText(text) || GENERATED_MARK.test(text.slice(0, 600))) return false;
  return text.length / text.split("\n").length < MINIFIED_LINE;
}
