import type TypeScript from "typescript6";
import type { Diagnostic, SourceFile } from "typescript6";
import { onDemand } from "../../on-demand.ts";

/**
 * TypeScript 6 is the last whose checker runs in this process, and it still reads the settings of older projects.
 * It is this package's own copy, so the repository may have any version or none, and none of its code runs.
 */
export const compiler = onDemand<typeof TypeScript>("typescript6");

export function parse(fileName: string, text: string): SourceFile {
  const ts = compiler();
  const options = { languageVersion: ts.ScriptTarget.ESNext, jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeInfo };
  // The checker links the nodes of a declaration file itself, when it needs them.
  return ts.createSourceFile(fileName, text, options, !fileName.includes("/node_modules/"));
}

/** Why a file does not parse, if it does not. */
export function syntaxFault(source: SourceFile & { parseDiagnostics?: Diagnostic[] }): string | undefined {
  const [first] = source.parseDiagnostics ?? [];
  return first && compiler().flattenDiagnosticMessageText(first.messageText, " ");
}
