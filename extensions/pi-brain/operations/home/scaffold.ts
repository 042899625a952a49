import { FORMAT_VERSION } from "../../core/config.ts";
import type { Amendment } from "../../core/edits.ts";
import { EMPTY_INBOX } from "../../core/inbox.ts";
import { EMPTY_LOG } from "../../core/log.ts";
import { escapeMarkdown } from "../../core/pages/markdown.ts";
import { CONFIG, INBOX, LOG } from "../../core/pages/paths.ts";
import { appendLines, fill, oneLine } from "../../core/text.ts";
import { formatScalar } from "../../core/yaml/write.ts";
import type { Home } from "../../store/home.ts";
import { packageVersion, readResource } from "../../store/resources.ts";

/** Each file of a new home, and its template under `templates/home/`. npm does not pack dotfiles reliably, so those have plain names. */
const TEMPLATES = {
  "AGENTS.md": "agents.md",
  "README.md": "readme.md",
  ".env.example": "env.example",
  ".gitignore": "gitignore",
  ".gitattributes": "gitattributes",
};

/** Files of rules, one a line, to which missing rules can be added without disturbing the rest. */
export const RULE_FILES = [".gitignore", ".gitattributes"];

/** The files that the package gives a home, besides its config and content, by path. */
export function scaffoldFiles(home: Home, org: string): Map<string, string> {
  return new Map(
    Object.entries(TEMPLATES).map(([path, template]) => [
      path,
      fill(readResource(home, `templates/home/${template}`), { ORG: escapeMarkdown(org) }),
    ]),
  );
}

export function addMissingRules(path: string, wanted: string): Amendment {
  return {
    path,
    amend(text) {
      if (text === undefined) return wanted;
      const present = new Set(text.split("\n").map(oneLine));
      const missing = wanted.split("\n").filter((line) => line !== "" && !line.startsWith("#") && !present.has(oneLine(line)));
      return missing.length === 0 ? text : appendLines(text, missing.join("\n"));
    },
  };
}

/** Adds what a home lacks, and changes nothing that it has. */
export function planScaffold(home: Home, org: string): Amendment[] {
  const config = fill(readResource(home, "templates/home/brain.config.yml"), {
    ORG: formatScalar(oneLine(org)),
    FORMAT: `${FORMAT_VERSION}`,
    VERSION: packageVersion(),
  });
  const files = new Map([
    ...scaffoldFiles(home, org),
    [INBOX, EMPTY_INBOX],
    [LOG, EMPTY_LOG],
    ["sources/.gitkeep", ""],
    [CONFIG, config],
  ]);
  return [...files].map(([path, text]) =>
    RULE_FILES.includes(path) ? addMissingRules(path, text) : { path, amend: (current) => current ?? text },
  );
}
