import { BUILT_MARK, type Checkout, isBuilt, isTest } from "../checkout.ts";
import type { Intent, Suite, TestCase } from "../parts.ts";
import { docComment, fromPage } from "./typescript.ts";

/** How a repository's tests get `describe` and `it`, and say that one is not written yet. */
export interface Runner {
  opening: string;
  todo: string;
}

const importing = (from: string): Runner => ({ opening: `import { describe, it } from "${from}";\n`, todo: ".todo" });

/** The runner that a repository's tests import, else the one that its manifests ask for, else vitest. */
export function runnerOf(checkout?: Checkout): Runner {
  const texts = (isWanted: (path: string) => boolean): string[] =>
    checkout?.paths.filter(isWanted).map((path) => checkout.read(path) ?? "") ?? [];
  const written = texts(isTest).filter((text) => !isBuilt(text));
  const imported = written.map((text) => /from ["'](vitest|@jest\/globals|node:test|bun:test)["']/.exec(text)?.[1]).find(Boolean);
  const manifests = texts((path) => /(?:^|\/)package\.json$/.test(path)).join("");
  const has = (name: string): boolean => manifests.includes(`"${name}"`);
  if (imported || has("vitest")) return importing(imported ?? "vitest");
  if (has("jest") || has("ts-jest") || checkout?.paths.some((path) => /(?:^|\/)jest\.config\./.test(path)))
    return has("@types/jest") || written.length > 0 ? { opening: "", todo: ".todo" } : importing("@jest/globals");
  return has("mocha")
    ? { opening: "", todo: "" }
    : importing(/\b(?:node|tsx)\b[^"]* --test\b/.test(manifests) ? "node:test" : "vitest");
}

export function formatCase({ title, notes }: TestCase, { todo }: Runner, indent = "  ", call = "it"): string {
  const comment = docComment(
    [notes.map((note, index) => (notes.length > 1 ? `${index + 1}. ${note}` : note)).join("\n")],
    indent,
  );
  return `${comment}${indent}${call}${todo}(${JSON.stringify(title)});\n`;
}

export function formatSuite({ is, name, description, origin, cases }: Suite, runner: Runner): string {
  const comment = docComment([is === "invariant" ? description : "", fromPage(origin)]);
  return `${comment}describe(${JSON.stringify(name)}, () => {\n${cases.map((each) => formatCase(each, runner)).join("")}});\n`;
}

export function buildTests({ suites }: Intent, checkout?: Checkout): string {
  const runner = runnerOf(checkout);
  return [
    `// ${BUILT_MARK}. Give each case a body, and keep its title.\n${runner.opening}`,
    ...suites.map((suite) => formatSuite(suite, runner)),
  ].join("\n");
}
