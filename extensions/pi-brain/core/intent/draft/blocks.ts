import { readBlocks } from "../blocks.ts";
import type { Checkout } from "../checkout.ts";
import { openApiDrift } from "../drift/endpoints.ts";
import type { Area, Finding } from "../drift/findings.ts";
import { typesDrift } from "../drift/types.ts";
import { formatPlace } from "../parts.ts";
import { selectIntent } from "../select.ts";
import { type Drafted, Drafter, type Known } from "./drafter.ts";
import { type Entry, formatEntry } from "./yaml.ts";

export interface DraftedBlocks {
  /** Markdown. */
  text: string;
  drafted: Drafted[];
  leftOut: { name: string; reason: string }[];
  missingPackages: string[];
}

const PAGE = "draft.md";

function formatBlocks(drafted: readonly Drafted[]): string {
  const fence = (type: string, name: string, lines: readonly string[]): string =>
    [`\`\`\`intent:${type}:${name}`, ...lines, "```"].join("\n");
  const models = drafted.filter(({ is }) => is === "data_model" || is === "enum");
  const surfaces = [
    ...Map.groupBy(
      drafted.filter((each) => !models.includes(each)),
      ({ path }) => path,
    ),
  ].map(([path, parts]) => {
    const [functions, endpoints] = ["functions", "endpoints"].map((key) =>
      parts.filter(({ is }) => is === key).map(({ entry }) => entry),
    );
    const name = path
      .replace(/\.\w+$/, "")
      .replace(/[^\p{L}\p{N}]+/gu, "-")
      .slice(-190)
      .replace(/^[^\p{L}]*/u, "");
    return fence(
      "api_surface",
      name || "api",
      formatEntry({ functions: functions?.length ? functions : false, endpoints: endpoints?.length ? endpoints : false }),
    );
  });
  return [...models.map(({ is, name, entry }) => fence(is, name, formatEntry(entry))), ...surfaces].join("\n\n");
}

/**
 * Blocks that say what some files have today. They are held to that code before they are handed out,
 * so what a block cannot say truly is left out and named, and never becomes drift on the first day.
 */
export function draftBlocks(checkout: Checkout, paths: readonly string[], known: readonly Known[]): DraftedBlocks {
  const drafter = new Drafter(checkout, paths, known);
  const { leftOut } = drafter;
  let { drafted } = drafter;
  while (drafted.length > 0) {
    const faults = faultsOf(checkout, paths, drafted, known);
    if (faults.length === 0) break;
    // An endpoint is still worth having without one of its bodies, or its query.
    const endpoints = new Map(drafted.filter(({ is }) => is === "endpoints").map((each) => [each.name, each]));
    const keys = faults.map(({ name, field }) => keyHolding(endpoints.get(name)?.entry, field));
    for (const [index, { name, field, message }] of faults.entries()) {
      const [endpoint, key] = [endpoints.get(name), keys[index]];
      if (endpoint && key) endpoint.entry = { ...endpoint.entry, [key]: undefined };
      else drafted = drafted.filter((each) => each.name !== name);
      leftOut.set(key ? `${name}: ${key}` : name, field && field !== key ? `${field}: ${message}` : message);
    }
  }
  return {
    text: formatBlocks(drafted),
    drafted,
    leftOut: [...leftOut].map(([name, reason]) => ({ name, reason })),
    missingPackages: [...drafter.missingPackages],
  };
}

/** The key of an endpoint that a finding is about, if the endpoint can do without it. */
function keyHolding(endpoint: Entry | undefined, field: string | null): string | undefined {
  if (!endpoint || !field) return undefined;
  if (/^error \d+$/.test(field)) return endpoint.errors ? "errors" : undefined;
  if (/^(?:request|response|status)$/.test(field) && endpoint[field]) return field;
  return field === "path" ? undefined : ["query", "params"].find((key) => endpoint[key]);
}

type Fault = Pick<Finding, "name" | "field" | "message">;

/** What `diff` would say of these parts. */
function faultsOf(checkout: Checkout, paths: readonly string[], drafted: readonly Drafted[], known: readonly Known[]): Fault[] {
  const blocks = drafted.flatMap((each) =>
    readBlocks(PAGE, formatBlocks([each])).map((block) => ({ ...block, name: each.name })),
  );
  const unreadable = blocks.flatMap(({ name, faults }) => faults.map(({ message }) => ({ name, field: null, message })));
  if (unreadable.length > 0) return unreadable;

  // The models of other pages give their names a meaning here too.
  const names = new Set(drafted.map(({ name }) => name));
  const others = new Map(
    known.filter(({ part }) => part.is === "model" && !names.has(part.name)).map((each) => [each.part.name, each]),
  );
  const parts = [...blocks.flatMap((block) => block.parts), ...[...others.values()].map(({ part }) => part)];
  const block = { type: undefined, name: "", origin: { path: PAGE, line: 1 }, parts, faults: [], doubts: [] };
  const { intent, leftOut } = selectIntent("", [{ path: PAGE, blocks: [block], outranks: new Set() }]);
  const areaOf = (page: string): Area | undefined => {
    const covers =
      page === PAGE ? (path: string) => paths.includes(path) : known.find(({ part }) => part.origin.path === page)?.covers;
    return covers && { globs: [], covers };
  };
  const subject = { intent, checkout, areaOf };
  const findings = typesDrift(subject).add(openApiDrift(subject));
  const broken = leftOut.map(({ name, reason }) => ({ name, field: null, message: reason }));
  const found = [...findings.drift, ...findings.unchecked].map((each) =>
    /\.(?:json|ya?ml)$/.test(each.path) && !each.message.includes(each.path)
      ? { ...each, message: `${each.message} (${formatPlace(each)})` }
      : each,
  );
  return [...broken, ...found].filter(({ name }) => names.has(name));
}
