import { parsePage } from "../pages/frontmatter.ts";
import { fieldOf, listOf, textOf } from "../yaml/values.ts";

export interface Persona {
  name: string;
  description: string;
  /** What it asks for. Absent: the read-only default. */
  tools: string[] | undefined;
  model: string | undefined;
  /** Its point of view, for the system prompt. */
  voice: string;
}

/** `tools` is a YAML list, or names with commas between them. Throws a `ParseError` for a header that is not YAML. */
export function parsePersona(name: string, text: string): Persona {
  const { fields, body } = parsePage(text);
  const tools = listOf(fields, "tools").flatMap((entry) => entry.toLowerCase().match(/[^\s,]+/g) ?? []);
  return {
    name,
    description: textOf(fields, "description"),
    tools: tools.length > 0 || Array.isArray(fieldOf(fields, "tools")) ? tools : undefined,
    // pi lets a thinking level follow a model's name.
    model: textOf(fields, "model").replace(/:(?:off|minimal|low|medium|high|xhigh|max)$/, "") || undefined,
    voice: body.replaceAll("\r\n", "\n").trim(),
  };
}
