// biome-ignore lint/style/noRestrictedImports: pi supplies it, and the CLI maps it to a copy of its own.
import { type TSchema, Type } from "typebox";
import { type Param, type Signature, toolParams } from "./params.ts";

// Only the doors that offer tools import this file, since typebox takes longer to load than a question to answer.

function schemaOf({ type, about, choices, most }: Param): TSchema {
  const options = about ? { description: about } : {};
  if (type === "number") return Type.Integer({ minimum: 1, ...(most && { maximum: most }), ...options });
  if (type === "map") return Type.Object({}, { additionalProperties: true, ...options });
  if (type === "flag") return Type.Boolean(options);
  // `enum` beside `type`, since some providers refuse a union of constants.
  const text = choices ? { enum: choices } : {};
  return type === "list" ? Type.Array(Type.String(text), options) : Type.String({ ...text, ...options });
}

export function toolSchema(job: Signature): { type: "object" } {
  const properties = toolParams(job).map(([name, param]) => [
    name,
    param.required ? schemaOf(param) : Type.Optional(schemaOf(param)),
  ]);
  return Type.Object(Object.fromEntries(properties));
}
