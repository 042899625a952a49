import type { Approvals } from "../approval/standing.ts";
import { ParseError, tryParse } from "../errors.ts";
import { CONFIG } from "../pages/paths.ts";
import { errorAt, type Problem, warningAt } from "../problems.ts";
import { oneLine } from "../text.ts";
import { findKey, parseYamlMap } from "../yaml/read.ts";
import { type Fields, fieldOf, isFields, listOf, textOf, type Value, wordOf } from "../yaml/values.ts";
import { FORMAT_VERSION, formatOf, NEWER_FORMAT } from "./format.ts";

export { FORMAT_VERSION } from "./format.ts";

const SWITCHES = ["intent_first", "inject_context", "enrich_tool_results", "harvest_compaction", "brain_event_bus"];

export interface Config {
  org: string;
  format: number;
  approvals: Approvals;
  activeRepos: string[];
  /** Every key, for `setting`, `flag` and `amount`. */
  fields: Fields;
  problems: Problem[];
}

/** Never throws. A config that cannot be read has a problem and the strictest settings, so that breaking it opens no gate. */
export function parseConfig(text: string, defaultOrg: string): Config {
  const format = formatOf(text);
  const map = tryParse(() => parseYamlMap(text));
  if (map instanceof ParseError) {
    return {
      org: defaultOrg,
      format,
      approvals: "required",
      activeRepos: [],
      fields: /^[^#\n]*\bapprovers\W?:/im.test(text) ? { approvers: [] } : {},
      problems: [errorAt(CONFIG, map.line, map.message)],
    };
  }
  const { fields } = map;
  const lineOf = (key: string): number => findKey(map, key)?.line ?? 1;
  const approvals = findKey(map, "approvals") ? wordOf(fields, "approvals") : "warn";
  const problems: Problem[] = [];
  if (approvals !== "warn" && approvals !== "required") {
    problems.push(
      warningAt(CONFIG, lineOf("approvals"), "`approvals` is neither `required` nor `warn`, so it counts as `required`."),
    );
  }
  if (format > FORMAT_VERSION) problems.push(errorAt(CONFIG, lineOf("format_version"), NEWER_FORMAT));
  if (/(?:^|[\s",])[^\s<",]+@/.test(JSON.stringify(fieldOf(fields, "approvers") ?? ""))) {
    problems.push(
      warningAt(CONFIG, lineOf("approvers"), "An approver is known by git's `user.name`, so an address alone matches nobody."),
    );
  }
  for (const name of SWITCHES.filter((key) => textOf(fields, key) !== "" && switchOf(fieldOf(fields, key)) === undefined)) {
    problems.push(warningAt(CONFIG, lineOf(name), `\`${name}\` is neither \`true\` nor \`false\`, so its default holds.`));
  }
  const org = oneLine(textOf(fields, "org")) || defaultOrg;
  return {
    org,
    format,
    approvals: approvals === "warn" ? "warn" : "required",
    // `active_repos: shop, kiln` is one text to YAML, and no scope's name holds a comma.
    activeRepos: listOf(fields, "active_repos").flatMap((entry) => entry.split(",").map(oneLine).filter(Boolean)),
    fields,
    problems,
  };
}

/** A setting by its dotted name, whether the file nests it or spells the dots out. */
export function setting({ fields }: Pick<Config, "fields">, name: string): Value | undefined {
  const [first = "", ...rest] = name.split(".");
  const nested = fieldOf(fields, first);
  return fieldOf(fields, name) ?? (rest.length > 0 && isFields(nested) ? setting({ fields: nested }, rest.join(".")) : undefined);
}

function switchOf(value: Value | undefined): boolean | undefined {
  const word = String(value).trim().toLowerCase();
  if (["true", "yes", "on", "1"].includes(word)) return true;
  return ["false", "no", "off", "0"].includes(word) ? false : undefined;
}

export function flag(config: Config, name: string, byDefault: boolean): boolean {
  return switchOf(setting(config, name)) ?? byDefault;
}

export function amount(config: Config, name: string, byDefault: number): number {
  const value = Number.parseFloat(String(setting(config, name)));
  return value >= 0 ? value : byDefault;
}
