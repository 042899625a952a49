import type { Problem } from "../problems.ts";

/** For problems that belong to no rule. */
const OWN_RULE = "pi-brain";

/** In a SARIF message, brackets make a link and braces a placeholder. */
const plainMessage = (text: string): { text: string } => ({
  text: text.replace(/[{}]/g, "$&$&").replace(/\[([^[\]]*)\](?=\()/g, "\\[$1\\]"),
});

/** SARIF 2.1.0. `descriptions` has a sentence for each `rule` of the problems. Paths are from the repository's root. */
export function sarifReport(
  problems: readonly Problem[],
  version: string,
  descriptions: ReadonlyMap<string, string> = new Map(),
): string {
  const ids = [...new Set(problems.map(({ rule = OWN_RULE }) => rule))];
  const rules = ids.map((id) => ({ id, shortDescription: plainMessage(descriptions.get(id) ?? id) }));
  const results = problems.map(({ path, line, severity, message, rule = OWN_RULE }) => ({
    ruleId: rule,
    ruleIndex: ids.indexOf(rule),
    level: severity,
    message: plainMessage(message),
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: path.toWellFormed().split("/").map(encodeURIComponent).join("/"), uriBaseId: "%SRCROOT%" },
          region: { startLine: Math.max(1, line) },
        },
      },
    ],
  }));
  const run = { tool: { driver: { name: "pi-brain", version, rules } }, results };
  return JSON.stringify(
    { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] },
    undefined,
    2,
  );
}
