import type { Amendment } from "../../core/edits.ts";
import { ParseError, tryParse } from "../../core/errors.ts";
import { FORMAT_VERSION } from "../../core/home/config.ts";
import { EMPTY_LOG } from "../../core/home/log.ts";
import { EMPTY_INBOX } from "../../core/inbox/items.ts";
import { escapeMarkdown } from "../../core/markdown/write.ts";
import { CONFIG, INBOX, LOG } from "../../core/pages/paths.ts";
import { appendLines, fill, oneLine } from "../../core/text.ts";
import { parseYamlMap } from "../../core/yaml/read.ts";
import { formatScalar, formatYaml } from "../../core/yaml/write.ts";
import { hasFile, readHomeFile } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import { packageVersion, readResource } from "../../store/home/resources.ts";

/** Each file of a new home, and its template under `templates/home/`. npm does not pack dotfiles reliably, so those have plain names. */
const TEMPLATES = {
  "AGENTS.md": "agents.md",
  "README.md": "readme.md",
  ".env.example": "env.example",
  ".gitignore": "gitignore",
  ".gitattributes": "gitattributes",
  ".prettierignore": "formatter-ignore",
  ".markdownlintignore": "formatter-ignore",
  ".markdownlint-cli2.yaml": "markdownlint-cli2.yaml",
};

export const FORMATTER_IGNORES = [".prettierignore", ".markdownlintignore"];

/** Files of rules, one a line, to which missing rules can be added without disturbing the rest. */
export const RULE_FILES = [".gitignore", ".gitattributes", ...FORMATTER_IGNORES];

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

/** The text that the package last gave for each file that people edit. `update` needs it to tell their changes from its own. */
const GIVEN = ".brain/scaffold.yml";

function parseGiven(text = ""): Map<string, string> {
  const map = tryParse(() => parseYamlMap(text));
  const entries = map instanceof ParseError ? [] : Object.entries(map.fields);
  return new Map(entries.flatMap(([path, given]) => (typeof given === "string" ? [[path, given]] : [])));
}

export function readGiven(home: Home): Map<string, string> {
  return parseGiven(readHomeFile(home, GIVEN));
}

export function rememberGiven(files: ReadonlyMap<string, string>): Amendment {
  const note = "# The scaffold as pi-brain last gave it. `pi-brain update` compares with it to keep your edits.\n";
  return {
    path: GIVEN,
    amend: (text) => (files.size === 0 ? text : note + formatYaml(Object.fromEntries([...parseGiven(text), ...files]))),
  };
}

/** Adds what a home lacks, and changes nothing that it has. */
export function planScaffold(home: Home, org: string): Amendment[] {
  const config = fill(readResource(home, "templates/home/brain.config.yml"), {
    ORG: formatScalar(oneLine(org)),
    FORMAT: `${FORMAT_VERSION}`,
    VERSION: packageVersion(),
  });
  const scaffold = scaffoldFiles(home, org);
  const created = [...scaffold].filter(([path]) => !RULE_FILES.includes(path) && !hasFile(home, path));
  const files = new Map([...scaffold, [INBOX, EMPTY_INBOX], [LOG, EMPTY_LOG], ["sources/.gitkeep", ""], [CONFIG, config]]);
  return [
    rememberGiven(new Map(created)),
    ...[...files].map(
      ([path, text]): Amendment =>
        RULE_FILES.includes(path) ? addMissingRules(path, text) : { path, amend: (current) => current ?? text },
    ),
  ];
}
