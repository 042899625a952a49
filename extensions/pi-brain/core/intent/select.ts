import { BrainError } from "../errors.ts";
import { byCodePoint, firstLines, joinLines } from "../text.ts";
import { Comparer } from "./compare.ts";
import { isSimple } from "./declared-type.ts";
import { FACET_NAMES, FORMATS } from "./facets.ts";
import {
  type Block,
  type Endpoint,
  type Field,
  formatPlace,
  type Intent,
  modelFinder,
  type Origin,
  type Part,
  routeOf,
  typesIn,
} from "./parts.ts";
import { plain } from "./shape.ts";
import { IntentTypes } from "./typescript/intent-types.ts";

/** An approved page's blocks. */
export interface ApprovedPage {
  path: string;
  blocks: Block[];
  /** For a record, the commitments that it came from. */
  outranks: ReadonlySet<string>;
}

/** A block, or a part of one, that is not built. */
export interface LeftOut extends Origin {
  name: string;
  reason: string;
  /** It is approved, and cannot be read. So the code is not checked against it. */
  isBroken?: boolean;
}

export const blockLabel = ({ type, name }: Block): string => `${type ?? "intent"}:${name}`;

const keyOf = (part: Part): string => `${part.is} ${part.is === "endpoint" ? routeOf(part.name) : part.name}`;

/** Settles which blocks count. Throws if two disagree under one name and neither outranks the other. */
export function selectIntent(scope: string, pages: readonly ApprovedPage[]): { intent: Intent; leftOut: LeftOut[] } {
  const outranked = new Map(pages.map(({ path, outranks }) => [path, outranks]));
  const written = pages.flatMap((page) => page.blocks);
  const findModel = modelFinder(written.flatMap(({ parts }) => parts.filter((part) => part.is === "model")));
  const all = written.map((block) => ({
    ...block,
    parts: block.parts.map((part) => withFormats(part, (name) => !findModel(name))),
  }));
  const agree = agreement(
    intentOf(
      scope,
      all.flatMap(({ parts }) => parts),
    ),
  );
  const leftOut: LeftOut[] = [];
  const conflicts = new Map<string, string>();

  function settle<Item extends { origin: Origin }>(
    items: readonly Item[],
    key: (item: Item) => string,
    label: (item: Item) => string,
    isSame: (a: Item, b: Item) => boolean,
  ): Item[][] {
    return [...Map.groupBy(items, key).values()].map((rivals) => {
      const paths = [...new Set(rivals.map(({ origin }) => origin.path))];
      const standing = rivals.filter((item) => {
        const winner = paths.find((path) => outranked.get(path)?.has(item.origin.path));
        if (winner) leftOut.push({ ...item.origin, name: label(item), reason: `the record ${winner} replaces it` });
        return !winner;
      });
      const [first] = standing;
      const rival = first && standing.find((item) => item !== first && !isSame(first, item));
      if (rival) conflicts.set(`${formatPlace(first.origin)} and ${formatPlace(rival.origin)}`, label(first));
      return standing;
    });
  }

  const areSame = (a: Block, b: Block): boolean => {
    const others = new Map(b.parts.map((part) => [keyOf(part), part]));
    return (
      a.faults.length + b.faults.length > 0 ||
      (a.parts.length === b.parts.length && a.parts.every((part) => agree(part, others.get(keyOf(part)))))
    );
  };
  const blocks = settle(all, (block) => blockLabel(block).toLowerCase(), blockLabel, areSame).flat();
  const sound = blocks.filter((block) => {
    const [fault] = block.faults;
    if (fault)
      leftOut.push({ path: block.origin.path, line: fault.line, name: blockLabel(block), reason: fault.message, isBroken: true });
    return !fault;
  });
  const parts = settle(
    sound.flatMap((block) => block.parts),
    keyOf,
    ({ name }) => name,
    agree,
  )
    .flatMap((same) => same.slice(0, 1))
    .sort((a, b) => byCodePoint(a.name, b.name));
  if (conflicts.size > 0) {
    const lines = [...conflicts].map(([places, name]) => `  ${name}: ${places}`);
    throw new BrainError(
      joinLines(
        "Approved blocks disagree under one name:",
        firstLines(lines, 20),
        "Supersede or revise one page of each pair, or rename one of the blocks.",
      ),
    );
  }
  const intent = intentOf(scope, parts);
  const types = new IntentTypes(intent);
  const whole = parts.filter((part) => {
    const fault =
      "cases" in part
        ? undefined
        : typesIn(part)
            .map((type) => !isSimple(type) && types.faultOf(type))
            .find(Boolean);
    if (fault) leftOut.push({ ...part.origin, name: part.name, reason: fault, isBroken: true });
    return !fault;
  });
  return { intent: whole.length === parts.length ? intent : intentOf(scope, whole), leftOut };
}

export function intentOf(scope: string, parts: readonly Part[]): Intent {
  return {
    scope,
    models: parts.filter((part) => part.is === "model"),
    functions: parts.filter((part) => part.is === "function"),
    endpoints: parts.filter((part) => part.is === "endpoint"),
    suites: parts.filter((part) => "cases" in part),
  };
}

/** `type: uuid` is a string in that format, unless a model has the name. */
function withFormats(part: Part, isFree: (name: string) => boolean): Part {
  const fieldsOf = (fields: readonly Field[]): Field[] =>
    fields.map((field) => {
      const [, word = "", rest] = /^(\w+)((?:\[\])?(?: \| null)?)$/.exec(field.type) ?? [];
      const format = isFree(word) && FORMATS.get(word);
      return format ? { ...field, type: `string${rest}`, facets: { format, ...field.facets } } : field;
    });
  if (part.is === "model") return { ...part, fields: fieldsOf(part.fields) };
  if (part.is === "function") return { ...part, params: fieldsOf(part.params) };
  return part.is === "endpoint" ? { ...part, params: fieldsOf(part.params), query: part.query && fieldsOf(part.query) } : part;
}

/** Two parts agree if they ask the same of the code. Descriptions, the order of fields and the spelling of types are free. */
function agreement(everything: Intent): (a: Part, b: Part | undefined) => boolean {
  const comparer = new Comparer({ modelOf: ({ model }) => model });
  const types = new IntentTypes(everything, (name) => plain(name));
  const sameType = (a: string | undefined, b: string | undefined): boolean =>
    a === b || Boolean(a && b && comparer.types(types.shapeOf(a), types.shapeOf(b)) === true);
  const inOrder = (a: readonly Field[], b: readonly Field[]): boolean =>
    a.length === b.length &&
    a.every(
      (field, index) =>
        field.optional === b[index]?.optional &&
        sameType(field.type, b[index].type) &&
        FACET_NAMES.every((name) => field.facets[name] === b[index]?.facets[name]),
    );
  const byName = (a: readonly Field[] = [], b: readonly Field[] = []): boolean => {
    const others = new Map(b.map((field) => [field.name, field]));
    return (
      a.length === b.length &&
      inOrder(
        a,
        a.flatMap(({ name }) => others.get(name) ?? []),
      )
    );
  };
  const sameEndpoint = (a: Endpoint, b: Endpoint): boolean =>
    a.status === b.status &&
    sameType(a.request, b.request) &&
    sameType(a.response, b.response) &&
    inOrder(a.params, b.params) &&
    a.errors.length === b.errors.length &&
    a.errors.every(({ status, response }) =>
      b.errors.some((other) => other.status === status && sameType(response, other.response)),
    ) &&
    byName(a.query, b.query);
  const sentences = (part: Part | undefined): string =>
    JSON.stringify(
      part && "cases" in part && part.cases.map(({ title, notes }) => [title, part.is === "behavior" && notes]).sort(),
    );

  return (a, b) => {
    if (a.is === "model") return b?.is === a.is && sameType(a.values, b.values) && byName(a.fields, b.fields);
    if (a.is === "function") return b?.is === a.is && inOrder(a.params, b.params) && sameType(a.returns, b.returns);
    return a.is === "endpoint" ? b?.is === a.is && sameEndpoint(a, b) : sentences(a) === sentences(b);
  };
}
