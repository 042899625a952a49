import { BrainError } from "../../core/errors.ts";
import { isFields } from "../../core/yaml/values.ts";
import { type Input, type Param, type Params, type Signature, usageOf } from "./params.ts";

/** Checks a job's input against its declaration, and drops whatever is not declared. */
export function checkInput<const P extends Params>(job: Signature<P>, input: unknown): Input<P> {
  const given = new Map(Object.entries(input ?? {}));
  const checked: Record<string, unknown> = {};
  for (const [name, param] of Object.entries<Param>(job.params)) {
    const value: unknown = given.get(name);
    const isAbsent =
      value === undefined ||
      value === null ||
      (typeof value === "string" && value.trim() === "") ||
      (Array.isArray(value) && value.length === 0);
    if (!isAbsent) checked[name] = checkValue(name, param, value);
    else if (param.required) throw new BrainError(`Missing the ${name}.${job.verb ? ` Usage: ${usageOf(job)}` : ""}`);
  }
  // Each declared key was just checked against the type that `Input` gives it.
  return checked as Input<P>;
}

function checkValue(name: string, { type = "text", choices, most = Infinity }: Param, value: unknown): unknown {
  const refuse = (expected: string): never => {
    throw new BrainError(`The ${name} must be ${expected}, not ${JSON.stringify(value).slice(0, 80)}.`);
  };
  if (type === "flag") return typeof value === "boolean" ? value : refuse("true or false");
  if (type === "number")
    return Number.isInteger(Number(value)) && Number(value) > 0
      ? Math.min(Number(value), most)
      : refuse("a whole number above 0");
  // A header holds numbers as they were typed.
  if (type === "map")
    return isFields(value)
      ? JSON.parse(JSON.stringify(value), (_key, item) => (typeof item === "number" ? String(item) : item))
      : refuse("an object");
  if (type === "list") return [value].flat().map((item) => (typeof item === "string" ? item : refuse("a list of texts")));
  if (typeof value !== "string") return refuse("text");
  if (!choices) return value;
  return choices.find((choice) => choice === value.trim().toLowerCase()) ?? refuse(`one of ${choices.join(", ")}`);
}
