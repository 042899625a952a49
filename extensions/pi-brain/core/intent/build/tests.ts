import type { Intent, Suite, TestCase } from "../parts.ts";
import { BUILT_MARK, docComment, fromPage } from "./typescript.ts";

export const VITEST_IMPORT = 'import { describe, it } from "vitest";\n';

export function formatCase({ title, notes }: TestCase, indent = "  ", runner = "it"): string {
  const comment = docComment(
    [notes.map((note, index) => (notes.length > 1 ? `${index + 1}. ${note}` : note)).join("\n")],
    indent,
  );
  return `${comment}${indent}${runner}.todo(${JSON.stringify(title)});\n`;
}

export function formatSuite({ is, name, description, origin, cases }: Suite): string {
  const comment = docComment([is === "invariant" ? description : "", fromPage(origin)]);
  return `${comment}describe(${JSON.stringify(name)}, () => {\n${cases.map((each) => formatCase(each)).join("")}});\n`;
}

export function buildTests({ suites }: Intent): string {
  return [`// ${BUILT_MARK}. Give each case a body, and keep its title.\n${VITEST_IMPORT}`, ...suites.map(formatSuite)].join(
    "\n",
  );
}
