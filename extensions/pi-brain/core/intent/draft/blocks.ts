import { readBlocks } from "../blocks.ts";
import type { Checkout } from "../checkout.ts";
import type { Area } from "../drift/findings.ts";
import { routesDrift } from "../drift/routes.ts";
import { typesDrift } from "../drift/types.ts";
import { selectIntent } from "../select.ts";
import { type Drafted, Drafter, type Known } from "./drafter.ts";
import { formatEntry } from "./yaml.ts";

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
    if (faults.size === 0) break;
    for (const [name, reason] of faults) leftOut.set(name, reason);
    drafted = drafted.filter(({ name }) => !faults.has(name));
  }
  return {
    text: formatBlocks(drafted),
    drafted,
    leftOut: [...leftOut].map(([name, reason]) => ({ name, reason })),
    missingPackages: [...drafter.missingPackages],
  };
}

/** Why each of the parts that would not pass `diff` would not. */
function faultsOf(
  checkout: Checkout,
  paths: readonly string[],
  drafted: readonly Drafted[],
  known: readonly Known[],
): Map<string, string> {
  const read = drafted.map((each) => ({ name: each.name, blocks: readBlocks(PAGE, formatBlocks([each])) }));
  const unreadable = read.flatMap(({ name, blocks }) =>
    blocks.flatMap(({ faults }) => faults.map(({ message }) => [name, message] as const)),
  );
  if (unreadable.length > 0) return new Map(unreadable);

  const names = new Set(drafted.map(({ name }) => name));
  const others = [
    ...new Map(
      known.filter(({ part }) => part.is === "model" && !names.has(part.name)).map((each) => [each.part.name, each]),
    ).values(),
  ];
  const parts = [...read.flatMap(({ blocks }) => blocks.flatMap((block) => block.parts)), ...others.map(({ part }) => part)];
  const block = { type: undefined, name: "", origin: { path: PAGE, line: 1 }, parts, faults: [], doubts: [] };
  const { intent, leftOut } = selectIntent("", [{ path: PAGE, blocks: [block], outranks: new Set() }]);
  const areaOf = (page: string): Area | undefined => {
    const covers =
      page === PAGE ? (path: string) => paths.includes(path) : others.find(({ part }) => part.origin.path === page)?.covers;
    return covers && { globs: [], covers };
  };
  const subject = { intent, checkout, areaOf };
  const findings = [typesDrift(subject), intent.endpoints.length > 0 ? routesDrift(subject) : undefined];
  const found = findings.flatMap((each) => (each ? [...each.drift, ...each.unchecked] : []));
  const reasons = [
    ...leftOut.map(({ name, reason }) => [name, reason] as const),
    ...found.map(({ name, field, message }) => [name, field ? `${field}: ${message}` : message] as const),
  ];
  return new Map(reasons.filter(([name]) => names.has(name)));
}
