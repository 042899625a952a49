import * as fc from "fast-check";
import { dump } from "js-yaml";
import { describe, expect, it } from "vitest";
import { TARGETS } from "../../extensions/pi-brain/core/intent/targets.ts";
import { check, runs, samples } from "../support/seeded.ts";
import { block, compare as compareFiles, compile, intentOf } from "./support.ts";

const MODELS = ["Cart", "Item", "Печь"];
/** No two of them are the same type, in TypeScript or in JSON Schema. */
const TYPES = [
  "string",
  "integer",
  "boolean",
  "date",
  "json",
  "string[]",
  "integer[][]",
  "string | null",
  '"a" | "b"',
  '"a" | "c"',
  "1 | 2",
  "Record<string, integer>",
  "{ x: string; y?: date }",
  "[string, integer]",
  ...MODELS,
  "Item[]",
  "Cart | null",
];

const type = fc.constantFrom(...TYPES);
const description = fc.oneof(fc.constantFrom("", "*/ /** x", "a\nb", "'\"`"), fc.string());
const fieldList = (names) =>
  fc.uniqueArray(fc.record({ name: fc.constantFrom(...names), type, optional: fc.boolean(), description }), {
    selector: ({ name }) => name,
    minLength: 1,
    maxLength: 4,
  });
const optionalLast = (params) => params.toSorted((a, b) => a.optional - b.optional);
const design = fc.record({
  models: fc.tuple(
    ...MODELS.map((name) =>
      fc.record({
        name: fc.constant(name),
        description,
        fields: fieldList(["id", "a-b", "type", "__proto__", "имя", "it's", "required"]),
      }),
    ),
  ),
  functions: fc.tuple(
    ...["add", "pay"].map((name) =>
      fc.record({ name: fc.constant(name), params: fieldList(["a", "b", "c"]).map(optionalLast), returns: type }),
    ),
  ),
  endpoints: fc.tuple(
    ...[
      ["get", "/carts"],
      ["put", "/carts"],
      ["post", "/carts/{id}"],
    ].map(([method, path]) =>
      fc.record({
        method: fc.constant(method),
        path: fc.constant(path),
        query: fieldList(["q", "n", "from"]),
        request: type,
        response: type,
        status: fc.constantFrom(200, 201),
      }),
    ),
  ),
});

/** An endpoint that reaches every model, so that all of them are in the OpenAPI file. */
const EVERY_MODEL = { method: "get", path: "/all", response: `[${MODELS.join(", ")}]` };
const blocksOf = ({ models, functions, endpoints }) => [
  ...models.map((data, index) => block("data_model", `m${index}`, data)),
  block("api_surface", "api", { functions, endpoints: [...endpoints, EVERY_MODEL] }),
];
const another = (old, pick) => TYPES.filter((other) => other !== old)[pick % (TYPES.length - 1)];

/** Every single change to a list of fields, as `[kind of drift, change]`. */
const fieldChanges = (list, pick, isOrdered) => [
  ["extra_in_code", () => list.push({ name: "added", type: TYPES[pick % TYPES.length], optional: isOrdered || pick % 2 === 0 })],
  ...list.flatMap((field, index) => [
    ["missing_in_code", () => list.splice(index, 1)],
    ["type_mismatch", () => Object.assign(field, { type: another(field.type, pick) })],
    ...(isOrdered && (field.optional ? list[index - 1]?.optional : list[index + 1]?.optional === false)
      ? []
      : [["optional_mismatch", () => Object.assign(field, { optional: !field.optional })]]),
  ]),
];

function changesTo({ models, functions, endpoints }, target, pick) {
  const named = (name, changes) => changes.map(([kind, change]) => ({ kind, name, change }));
  const retyped = (holder, key) => ["type_mismatch", () => Object.assign(holder, { [key]: another(holder[key], pick) })];
  const removed = (list, index) => ["missing_in_code", () => list.splice(index, 1)];
  return [
    ...models.flatMap(({ name, fields }) => named(name, fieldChanges(fields, pick))),
    ...(target === "types" ? functions : []).flatMap((each, index) =>
      named(each.name, [removed(functions, index), retyped(each, "returns"), ...fieldChanges(each.params, pick, true)]),
    ),
    ...(target === "openapi" ? endpoints : []).flatMap((each, index) =>
      named(`${each.method.toUpperCase()} ${each.path}`, [
        removed(endpoints, index),
        retyped(each, "request"),
        retyped(each, "response"),
        ["missing_in_code", () => Object.assign(each, { status: 202 })],
        ...fieldChanges(each.query, pick),
      ]),
    ),
  ];
}

const asBuilt = (text) => text;
const asYaml = (text) => dump(JSON.parse(text), { noRefs: true });

describe.each([
  ["types", "generated.ts", asBuilt],
  ["schema", "schema.json", asBuilt],
  ["openapi", "openapi.json", asBuilt],
  ["openapi", "openapi.yaml", asYaml],
])("%s in %s", (target, file, save) => {
  const built = (data) => ({ [file]: save(TARGETS[target].build(intentOf(blocksOf(data)))) });
  const compare = (name, blocks, files) => compareFiles(name, blocks, files, undefined, file);
  const expectMended = (blocks, result) => {
    const { files, remaining } = result.patch();
    expect(remaining).toEqual([]);
    expect(compare(target, blocks, files)).toMatchObject({ drift: [], unchecked: [] });
  };

  it("built code has no drift, any single change to it is found, and apply removes it", async () => {
    const holds = (intended, which, pick) => {
      const blocks = blocksOf(intended);
      expect(compare(target, blocks, built(intended))).toMatchObject({ drift: [], unchecked: [] });

      const changed = structuredClone(intended);
      const changes = changesTo(changed, target, pick);
      const { kind, name, change } = changes[which % changes.length];
      change();
      const result = compare(target, blocks, built(changed));
      expect(result.findings.drift).toMatchObject([{ kind, name, path: kind === "missing_in_code" ? expect.any(String) : file }]);
      expectMended(blocks, result);
    };
    await check(fc.property(design, fc.nat(), fc.nat(), holds), 40);
  });

  it("apply turns the code of any other design into this one's", async () => {
    const holds = (intended, other) => expectMended(blocksOf(intended), compare(target, blocksOf(intended), built(other)));
    await check(fc.property(design, design, holds), 10);
  });
});

it("a type that is removed from built code is found and put back, and all of it compiles", async () => {
  const patched = (await samples(design, runs(30))).map((intended, index) => {
    const [blocks, name] = [blocksOf(intended), MODELS[index % MODELS.length]];
    const text = TARGETS.types.build(intentOf(blocks)).replace(new RegExp(`export interface ${name} \\{.*?\\n\\}\\n`, "s"), "");
    const result = compareFiles("types", blocks, { "a.ts": text }, undefined, "a.ts");
    expect(result.drift).toEqual([`missing_in_code ${name}`]);
    return [`design-${index}.ts`, result.patch().files["a.ts"]];
  });
  expect(compile(Object.fromEntries(patched))).toBe("");
});
