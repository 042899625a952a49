import { isShownIn } from "../../core/gates/shown.ts";
import { constraintsOf } from "../../core/rules/rules.ts";
import { firstLines } from "../../core/text.ts";
import { wordOf } from "../../core/yaml/values.ts";
import type { Catalog } from "../../store/catalog/catalog.ts";
import { rulesOf } from "../../store/catalog/rules.ts";

/** The active constraints of some scopes, under a heading, or nothing. Those that `transcript` shows are left out. */
export function constraintLines(
  catalog: Catalog,
  scopes: readonly string[],
  limit = Infinity,
  transcript: readonly string[] = [],
): string[] {
  const rules = new Set(scopes.flatMap((scope) => constraintsOf(rulesOf(catalog), scope)));
  const lines = [...rules]
    .filter(({ page }) => !transcript.some((text) => isShownIn(text, page)))
    .map(
      ({ page }) =>
        `- ${wordOf(page.fields, "severity") || "must"}: ${page.title} (${page.path})${page.gist && `: ${page.gist}`}`,
    );
  return lines.length === 0 ? [] : ["Active constraints:", ...firstLines(lines, limit, "brain_ask with kind constraint")];
}
