import { fenced } from "../markdown/write.ts";
import { count } from "../text.ts";
import { type Fields, isFields, textOf } from "../yaml/values.ts";
import type { Content } from "./document.ts";

const fieldsIn = (value: unknown): Fields => (isFields(value) ? value : {});
const listIn = (value: unknown): Fields[] => (Array.isArray(value) ? value.filter(isFields) : []);
/** A notebook stores text whole, or as a list of lines. */
const linesIn = (value: unknown): string => [value ?? ""].flat().join("").trimEnd();

/** A Jupyter notebook's prose, code and printed results, or `undefined` if the text is not one. */
export function readNotebook(json: string): Content | undefined {
  const notebook = parse(json);
  // Version 3 keeps its cells in worksheets.
  const cells = [notebook, ...listIn(notebook.worksheets)].flatMap((sheet) => listIn(sheet.cells));
  if (!("nbformat" in notebook)) return undefined;
  const metadata = fieldsIn(notebook.metadata);
  const language = textOf(fieldsIn(metadata.language_info), "name") || textOf(fieldsIn(metadata.kernelspec), "language");
  const isPicture = (output: Fields): boolean => Object.keys(fieldsIn(output.data)).some((type) => type.startsWith("image/"));

  const blocks = cells.flatMap((cell) => {
    const source = linesIn(cell.source ?? cell.input);
    if (cell.cell_type !== "code") return source;
    return [source && fenced(source, language.replace(/[^\w+#-]/g, "")), ...listIn(cell.outputs).map(outputOf)];
  });
  const pictures = cells.flatMap((cell) => listIn(cell.outputs)).filter(isPicture).length;
  const warning = pictures > 0 && `${count(pictures, "picture")} in its results cannot be kept as text.`;
  return {
    title: textOf(metadata, "title"),
    text: blocks.filter(Boolean).join("\n\n"),
    isConverted: true,
    ...(warning && { warning }),
  };
}

function outputOf(output: Fields): string {
  const data = fieldsIn(output.data);
  if (data["text/markdown"]) return linesIn(data["text/markdown"]);
  const printed = linesIn(output.text ?? data["text/plain"] ?? (output.ename && `${output.ename}: ${output.evalue}`));
  return printed && fenced(printed, "text");
}

function parse(json: string): Fields {
  try {
    return fieldsIn(JSON.parse(json));
  } catch (error) {
    if (error instanceof SyntaxError) return {};
    throw error;
  }
}
