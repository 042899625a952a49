import { type Rule, toRule } from "../../core/rules/rules.ts";
import type { Catalog } from "./catalog.ts";

const rules = (catalog: Catalog): Rule[] => catalog.governingPages().map(toRule);

/** Every page that says something about paths or commands, with its globs ready to match. */
export const rulesOf = (catalog: Catalog): readonly Rule[] => catalog.remember(rules);
