import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { readSummaryModel } from "../../store/models/summary-model.ts";

export type Model = NonNullable<ExtensionContext["model"]>;

export const nameOf = ({ provider, id }: Model): string => `${provider}/${id}`;

/** The models to try for a brief or a summary, in order: the user's choice, then the active one. Each has its key. */
export function summaryModels({ model, modelRegistry }: ExtensionContext): Model[] {
  const chosen = readSummaryModel(process.env);
  const first = modelRegistry.getAvailable().find((known) => nameOf(known) === chosen);
  const active = model && nameOf(model) !== chosen && modelRegistry.hasConfiguredAuth(model) ? model : undefined;
  return [first, active].filter((found) => found !== undefined);
}
