import { formatScalar } from "../../yaml/rewrite.ts";

type Scalar = string | number | boolean;
export type Entry = { [key: string]: Scalar | Scalar[] | Entry[] | undefined | false };

const isEntries = (value: unknown): value is Entry[] => Array.isArray(value) && typeof value[0] === "object";

/** `'"a" | "b"'` reads better than the same with its quotes escaped. */
const scalar = (value: Scalar): string =>
  typeof value !== "string"
    ? String(value)
    : /"/.test(value) && /^[ -~]*$/.test(value)
      ? `'${value.replaceAll("'", "''")}'`
      : formatScalar(value);

const inline = (value: Scalar | Scalar[]): string => (Array.isArray(value) ? `[${value.map(scalar).join(", ")}]` : scalar(value));

/** A block as people would write it, with each field on one line. */
export function formatEntry(entry: Entry, indent = ""): string[] {
  return Object.entries(entry).flatMap(([key, value]) => {
    if (value === undefined || (value === false && key !== "default")) return [];
    if (!isEntries(value)) return `${indent}${key}: ${inline(value)}`;
    const items = value.flatMap((item) => {
      const [first = "", ...rest] = formatEntry(item, `${indent}    `);
      const isField = key !== "functions" && key !== "endpoints";
      return isField
        ? `${indent}  - { ${[first, ...rest].map((line) => line.trim()).join(", ")} }`
        : [`${indent}  - ${first.trim()}`, ...rest];
    });
    return [`${indent}${key}:`, ...items];
  });
}
