import { lintSource } from "@secretlint/core";
import { secretLintProfiler } from "@secretlint/profiler";
import { rules } from "@secretlint/secretlint-rule-preset-recommend";

// The profiler keeps a mark for every rule and text, for as long as the process lives.
secretLintProfiler.setEnabled(false);

/** Comments in stored text must not switch redaction off, and our own rules hide just the secret part of a URL or a key. */
const UNUSED = /filter-comments|basicauth|database-connection-string|privatekey/;

const config = {
  rules: rules
    .filter((rule) => !UNUSED.test(rule.meta.id))
    .map((rule) => ({ id: rule.meta.id, rule, options: { enableIDScanRule: true } })),
};

/** The API keys and tokens of known providers in a text. */
export async function findProviderTokens(content: string): Promise<string[]> {
  const { messages } = await lintSource({
    source: { content, filePath: "text", contentType: "text" },
    options: { config, noPhysicFilePath: true },
  });
  const tokens = messages
    .filter(({ messageId }) => messageId !== "AWSAccountID")
    .map(({ range }) => content.slice(range[0], range[1]));
  return [...new Set(tokens)].filter(Boolean);
}
