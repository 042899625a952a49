/** Parsed YAML. Numbers and dates stay as they were typed, so `1.10` is never read as 1.1. */
export type Value = string | boolean | null | Value[] | Fields;
export type Fields = { [key: string]: Value };

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The key as it is spelled in `fields`, for people also type `Status:`. */
export function keyOf(fields: Fields, name: string): string {
  return Object.hasOwn(fields, name) ? name : (Object.keys(fields).find((key) => key.toLowerCase() === name) ?? name);
}

export function fieldOf(fields: Fields, name: string): Value | undefined {
  return fields[keyOf(fields, name)];
}

/** A single value as text, or "" when it is absent or not a single value. */
export function textOf(fields: Fields, name: string): string {
  const value = fieldOf(fields, name);
  return typeof value === "string" || typeof value === "boolean" ? String(value).trim() : "";
}

/** A keyword such as a status, whatever its letter case. */
export function wordOf(fields: Fields, name: string): string {
  return textOf(fields, name).toLowerCase();
}

/** The texts of a list. A single value counts as a list of one. */
export function listOf(fields: Fields, name: string): string[] {
  return [fieldOf(fields, name)].flat(3).filter((item): item is string => typeof item === "string" && item.trim() !== "");
}
