import { basename } from "node:path";
import type { Entry } from "../../core/pages/entry.ts";
import { isConstraint, isShared } from "../../core/pages/paths.ts";
import { cannotApply } from "../../core/rules/constraints.ts";
import { type Rule, toRule } from "../../core/rules/rules.ts";
import { keyOf, textOf } from "../../core/yaml/values.ts";
import { readConfig } from "../home/config.ts";
import type { Catalog } from "./catalog.ts";

const wikiScopes = (catalog: Catalog): string[] =>
  catalog.select<{ scope: string }>("SELECT DISTINCT scope FROM files WHERE type = 'page'").map(({ scope }) => scope);

/** A constraint whose `scope` names nothing would apply nowhere. It gets an error, and holds in the scope of its folder. */
export function withKnownScope(catalog: Catalog, page: Entry): Entry {
  const named = textOf(page.fields, "scope");
  if (!named || named === page.scope || isShared(named) || !isConstraint(page)) return page;
  const scopes = new Set([
    "org",
    ...catalog.remember(wikiScopes),
    ...readConfig(catalog.home).activeRepos.map((path) => basename(path)),
  ]);
  const scope = scopes.has(named) ? named : [...scopes].find((known) => known.toLowerCase() === named.toLowerCase());
  const fields = { ...page.fields, [keyOf(page.fields, "scope")]: scope ?? null };
  const fault = `there is no scope "${named}". Delete \`scope\`, or name one of: ${[...scopes].filter(Boolean).join(", ")}.`;
  return {
    ...page,
    fields,
    problems: scope ? page.problems : [...page.problems, { ...cannotApply(page.path, 1, fault), rule: page.path }],
  };
}

const rules = (catalog: Catalog): Rule[] => catalog.governingPages().map((page) => toRule(withKnownScope(catalog, page)));

/** Every page that says something about paths or commands, with its globs ready to match. */
export const rulesOf = (catalog: Catalog): readonly Rule[] => catalog.remember(rules);
