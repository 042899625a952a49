import { BrainError } from "../errors.ts";
import { CONFIG, placeOf } from "../pages/paths.ts";
import { oneLine } from "../text.ts";
import { type Fields, fieldOf, isFields, listOf } from "../yaml/values.ts";

/** Someone whom the config does not list tried to approve. */
export class NotApproverError extends BrainError {}

/** `Ada Lovelace <ada@example.com>` → `ada lovelace`, since a seal holds only a name. */
const comparable = (name: string): string => oneLine(name.replace(/<.*>/, "")).normalize("NFC").toLowerCase();

/** Who may approve in a scope, by the config's settings. `undefined` if anyone may. */
function approversIn(settings: Fields, scope: string): string[] | undefined {
  const approvers = fieldOf(settings, "approvers");
  const [lists, keys] = isFields(approvers) ? [approvers, [scope.toLowerCase(), "default", "*"]] : [settings, ["approvers"]];
  const key = keys.find((name) => fieldOf(lists, name) !== undefined);
  if (key === undefined) return undefined;
  // `approvers: Ada, Bo` is one text to YAML.
  const names = listOf(lists, key);
  return Array.isArray(fieldOf(lists, key)) ? names : names.flatMap((text) => text.split(",").map(oneLine));
}

/** Why this person may not approve the page at `path`, if they may not. */
export function approverFault(settings: Fields, name: string, path: string): string | undefined {
  const { scope } = placeOf(path);
  const approvers = approversIn(settings, scope);
  if (!approvers || approvers.some((approver) => comparable(approver) === comparable(name))) return undefined;
  const listed = approvers.join(", ") || `none can be read in ${CONFIG}`;
  return `${name} is not among the approvers of ${scope || "the home"} (${listed})`;
}
