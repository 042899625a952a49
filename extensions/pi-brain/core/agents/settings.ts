import { applyEdits, type JSONPath, modify, type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { BrainError } from "../errors.ts";
import { withBlock } from "../instructions/format.ts";
import { bomOf, lineFinder, withoutBom } from "../text.ts";
import { type Fields, isFields } from "../yaml/values.ts";
import { HOSTS, type Host, type HostName, MCP_NAME } from "./hosts.ts";

/** A change to one settings file. Empty text means that there is no file. */
export interface Setting {
  path: string;
  change(text: string): string;
}

/**
 * These files are committed, so the paths of this machine stay in the repository's git config.
 * It has no shell variables, since the hosts would expand those themselves.
 */
function launch(words: string): string {
  const recorded = `"$(git config pi-brain.node)" "$(git config pi-brain.cli)" ${words}`;
  return `if git config pi-brain.cli >/dev/null; then ${recorded}; else pi-brain ${words}; fi`;
}

const CANNOT_RUN = `{ echo "pi-brain could not run, so this call was not checked. Ask the person to install it, and to run 'pi-brain agents install' here." >&2; exit 2; }`;
const MCP_SERVER = { command: "sh", args: ["-c", launch("mcp")] };
const MCP_TABLE = `[mcp_servers.${MCP_NAME}]\ncommand = "sh"\nargs = ${JSON.stringify(MCP_SERVER.args)}`;

/** What gives a host the hooks and the MCP server or, without `isWanted`, takes them away. */
export function settingsOf(name: HostName, isWanted: boolean): Setting[] {
  const host: Host = HOSTS[name];
  const hooks = Object.entries(host.events).map(([moment, event]) => ({
    path: host.hooksFile,
    change: (text: string) => withHook(text, event, isWanted ? hookOf(name, moment) : undefined),
  }));
  const server = (text: string): string =>
    host.mcpFile.endsWith(".toml")
      ? withServerTable(text, isWanted)
      : withValue(text, ["mcpServers", MCP_NAME], isWanted ? MCP_SERVER : undefined);
  return [...hooks, { path: host.mcpFile, change: server }];
}

function hookOf(name: HostName, moment: string): Fields {
  const { writers, reader, mcpPrefix }: Host = HOSTS[name];
  const tools = [...Object.keys(writers), ...(moment === "after" && reader ? [reader] : []), `${mcpPrefix}.*`];
  // Exit 2 stops a call. On a prompt it would erase the person's words, so elsewhere a failure only warns.
  const command = `${launch(`agents hook ${name} -`)} || ${moment === "before" ? CANNOT_RUN : "exit 1"}`;
  return { ...(!["start", "prompt"].includes(moment) && { matcher: tools.join("|") }), hooks: [{ type: "command", command }] };
}

function withServerTable(text: string, isWanted: boolean): string {
  const marks = ["# pi-brain: begin", "# pi-brain: end"] as const;
  // TOML allows a table only once, so one that the person wrote stays as it is.
  const isTheirs = withBlock(text, marks, undefined).includes(`mcp_servers.${MCP_NAME}`);
  return withBlock(text, marks, isWanted && !isTheirs ? MCP_TABLE : undefined);
}

function withHook(text: string, event: string, wanted: Fields | undefined): string {
  const groups = valueAt(text, ["hooks", event]) ?? [];
  if (!Array.isArray(groups)) throw new BrainError(`hooks.${event} must be a list. Mend it, and run this again.`);
  const isOurs = (value: unknown): boolean => JSON.stringify(value).includes("pi-brain agents hook");
  const at = groups.findIndex(isOurs);
  if (at === -1) return wanted ? withValue(text, ["hooks", event, groups.length], wanted) : text;
  const { hooks } = groups[at];
  // A hook that someone added beside ours stays.
  if (hooks.length > 1) return withHook(withValue(text, ["hooks", event, at, "hooks", hooks.findIndex(isOurs)]), event, wanted);
  return withValue(text, ["hooks", event, at], wanted);
}

function valueAt(text: string, path: JSONPath): unknown {
  const errors: ParseError[] = [];
  const json = withoutBom(text);
  const root: unknown = parse(json, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (first) {
    const line = lineFinder(json)(first.offset);
    throw new BrainError(`Line ${line} is not valid JSON (${printParseErrorCode(first.error)}). Mend it, and run this again.`);
  }
  return path.reduce((value, key, depth) => {
    if (value !== undefined && typeof key === "string" && !isFields(value))
      throw new BrainError(`${path.slice(0, depth).join(".") || "The file"} must be an object. Mend it, and run this again.`);
    return Object(value)[key];
  }, root);
}

/** Sets or removes one value, and leaves the rest of the text alone. What a removal empties goes too. */
function withValue(text: string, path: JSONPath, value?: Fields): string {
  if (JSON.stringify(valueAt(text, path)) === JSON.stringify(value)) return text;
  const parent = path.slice(0, -1);
  if (!value && Object.keys(Object(valueAt(text, parent))).length === 1) {
    if (parent.length > 0) return withValue(text, parent);
    if (!/^\s*\/[/*]/m.test(text)) return "";
  }
  const indent = /^[ \t]+/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.startsWith("\t"), tabSize: indent.length };
  const json = withoutBom(text) || "{}\n";
  return bomOf(text) + applyEdits(json, modify(json, path, value, { formattingOptions }));
}
