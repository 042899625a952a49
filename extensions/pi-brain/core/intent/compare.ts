import { FACET_NAMES } from "./facets.ts";
import {
  aliasChain,
  alternativesOf,
  isPlain,
  type Member,
  type NamedShape,
  type ObjectShape,
  type Shape,
  spell,
  union,
  unwrap,
  without,
} from "./shape.ts";

/** Equal, different, or the reason why that cannot be told. */
export type Verdict = boolean | string;

export type DriftKind = "missing_in_code" | "extra_in_code" | "type_mismatch" | "optional_mismatch";

/** How one field or parameter differs. `describe` is worked out only for what is reported. */
export type Mismatch = { describe(): string } & (
  | { kind: "missing_in_code"; want: Member; have?: undefined }
  | { kind: "extra_in_code"; want?: undefined; have: Member }
  | { kind: "type_mismatch" | "optional_mismatch"; want: Member; have: Member; isFacet?: boolean }
);
export type Difference = Mismatch | { kind: "unchecked"; want?: Member; have?: Member; why: string };

/** What differs between comparing with TypeScript, with a JSON schema, and with what a route sends. */
export interface Dialect {
  /** The model that a name stands for. Its drift is reported once, under its own name, and not wherever it is used. */
  modelOf(shape: NamedShape): string | undefined;
  /** For a plain type of the intent, the other plain types that fit it. */
  alike?: Readonly<Record<string, readonly string[]>>;
  ignoresFacets?: boolean;
  /** It is a request, so its validators must agree with its type on what is optional. */
  isValidated?: boolean;
}

/** Generic types can unfold without end. */
const MAX_DEPTH = 60;
const MAX_STEPS = 50_000;
const MAX_EXPLAINED_DEPTH = 8;

/** Weighs verdicts until one is `decisive`. Failing that, a doubt counts before the other answer. */
function weigh<Item>(decisive: boolean, items: readonly Item[], judge: (item: Item, index: number) => Verdict): Verdict {
  let doubt: string | undefined;
  for (const [index, item] of items.entries()) {
    const verdict = judge(item, index);
    if (verdict === decisive) return decisive;
    if (typeof verdict === "string") doubt ??= verdict;
  }
  return doubt ?? !decisive;
}
const every = <Item>(items: readonly Item[], judge: (item: Item, index: number) => Verdict): Verdict =>
  weigh(false, items, judge);
const some = <Item>(items: readonly Item[], judge: (item: Item) => Verdict): Verdict => weigh(true, items, judge);
const all = (...judges: (() => Verdict)[]): Verdict => every(judges, (judge) => judge());
const verdictOn = (differences: readonly Difference[]): Verdict =>
  every(differences, (found) => found.kind === "unchecked" && found.why);

const namesOf = (shape: Shape): NamedShape[] => aliasChain(shape).filter((link) => link.is === "named");
const haveOneName = (want: NamedShape, have: NamedShape): boolean =>
  have.name === want.name || have.name.endsWith(`.${want.name}`);
const admitsNull = (member: Member): boolean => alternativesOf(member.type()).some((part) => isPlain(unwrap(part), "null"));

/** Whether a field's validators say otherwise than its own `?`. Where a mapped type has changed that, they are changed with it. */
function contradicts({ node, optional, stated }: Member): boolean {
  const isWritten = node !== undefined && "questionToken" in node && (node.questionToken !== undefined) === optional;
  return isWritten && stated?.()?.mayBeAbsent === !optional;
}

/** Compares what intent wants with what the code has, by meaning and not by spelling. */
export class Comparer {
  readonly #dialect: Dialect;
  /** The pairs taken to be equal so far. Meeting one again is no difference, which ends recursive types. */
  readonly #assumed: [Shape, Shape][] = [];
  #depth = 0;
  #steps = 0;

  constructor(dialect: Dialect) {
    this.#dialect = dialect;
  }

  types(want: Shape, have: Shape): Verdict {
    if (this.#depth === 0) [this.#steps, this.#assumed.length] = [0, 0];
    if (want.is === "literal" && have.is === "literal") return want.value === have.value;
    // A union may have hundreds of these, and each meets all the others.
    if (want.is === "plain" && have.is === "plain" && want.args.length === 0) return this.#structure(want, have);
    if (this.#depth > MAX_DEPTH || ++this.#steps > MAX_STEPS) return "the type is too deep to compare";
    this.#depth++;
    const verdict = this.#shareName(want, have) || this.#alternatives(want, have);
    this.#depth--;
    return verdict;
  }

  fields(want: ObjectShape, have: ObjectShape): Difference[] {
    const differences = [...want.members.values()].flatMap((member): Difference[] => {
      const found = have.members.get(member.name);
      if (found) return this.member(member, found);
      if (have.gap) return [{ kind: "unchecked", want: member, why: have.gap }];
      const describe = (): string => `the intent has it as ${spell(member.type())}, and the code lacks it`;
      return [{ kind: "missing_in_code", want: member, describe }];
    });
    for (const member of have.members.values()) {
      const describe = (): string => `the code has it as ${spell(member.type())}, and the intent lacks it`;
      if (!want.members.has(member.name) && !want.gap && !member.incidental)
        differences.push({ kind: "extra_in_code", have: member, describe });
    }
    const gap = have.gap ?? want.gap;
    return gap ? [...differences, { kind: "unchecked", why: `it may have more fields: ${gap}` }] : differences;
  }

  member(want: Member, have: Member): Difference[] {
    if (have.isLoose) return [];
    const [wanted, had] = this.#typesOf(want, have);
    const verdict = this.types(wanted, had);
    const differences: Difference[] = verdict === true ? this.#facets(want, have) : [];
    if (verdict === false) differences.push({ kind: "type_mismatch", want, have, describe: () => this.explain(wanted, had) });
    else if (verdict !== true) differences.push({ kind: "unchecked", want, have, why: verdict });

    const isOptional = (member: Member): boolean => member.optional || (have.isColumn === true && admitsNull(member));
    const need = (member: Member): string => (isOptional(member) ? "optional" : "required");
    const describe = (): string => `it is ${need(want)} in the intent, and ${need(have)} in the code`;
    // A field with a default is optional on its way in, and always there after that.
    const isFilledIn = (): boolean =>
      (want.optional || have.schema !== undefined) &&
      [want, have].every(({ stated }) => stated?.()?.values.default !== undefined);
    if (isOptional(want) !== isOptional(have) && !isFilledIn())
      differences.push({ kind: "optional_mismatch", want, have, describe });
    else if (this.#dialect.isValidated && contradicts(have)) {
      const validators = (): string =>
        `it is ${need(want)} in the intent, and its validators ${have.optional ? "require it" : "let it be absent"}`;
      differences.push({ kind: "optional_mismatch", want, have, describe: validators });
    }
    return differences;
  }

  /** Says where two types differ: at the values that one of them lacks, or at the first field that is not the same. */
  explain(want: Shape, have: Shape, path = "", seen: readonly Shape[] = []): string {
    const [wanted, had] = [alternativesOf(want), alternativesOf(have)];
    const lacking = wanted.filter((a) => had.every((b) => this.types(a, b) === false));
    const extra = had.filter((b) => wanted.every((a) => this.types(a, b) === false));
    const at = path && `at ${path.replace(/^\./, "")}, `;
    const values = (parts: Shape[]): string => spell(union(parts));
    if (lacking.length < wanted.length && [...lacking, ...extra].every((part) => part.is === "literal")) {
      const remarks = [lacking.length > 0 && `lacks ${values(lacking)}`, extra.length > 0 && `also has ${values(extra)}`];
      return `${at}the code ${remarks.filter(Boolean).join(", and ")}`;
    }
    const [a, b] = lacking.length === 1 && extra.length === 1 ? [...lacking, ...extra] : [];
    const inner =
      a &&
      b &&
      seen.length < MAX_EXPLAINED_DEPTH &&
      !this.#areTwoModels(a, b) &&
      this.#explainInside(unwrap(a), unwrap(b), path, seen);
    if (inner) return inner;
    const [ours, theirs] = spell(want) === spell(have) ? [values(wanted), values(had)] : [spell(want), spell(have)];
    return `${at}the intent says ${ours}, and the code says ${theirs}`;
  }

  #explainInside(want: Shape, have: Shape, path: string, seen: readonly Shape[]): string | undefined {
    const further = [...seen, have];
    if (want.is === "list" && have.is === "list") return this.explain(want.item, have.item, `${path}[]`, further);
    if (
      want.is === "plain" &&
      have.is === "plain" &&
      want.name === have.name &&
      want.args.length === 1 &&
      want.args[0] &&
      have.args[0]
    )
      return this.explain(want.args[0], have.args[0], path, further);
    if (want.is !== "object" || have.is !== "object") return undefined;
    const mismatches = this.fields(want, have).filter((found) => found.kind !== "unchecked");
    // In types that refer to each other, every field that leads to the difference differs too.
    const leadsOn = ({ kind, have: member }: Mismatch): boolean =>
      kind === "type_mismatch" && alternativesOf(member.type()).some((part) => /object|list/.test(unwrap(part).is));
    const first = mismatches.find((found) => !leadsOn(found)) ?? mismatches[seen.filter((met) => met === have).length];
    if (!first) return undefined;
    const place = `${path}.${(first.want ?? first.have).name}`;
    return first.kind === "type_mismatch" && !first.isFacet
      ? this.explain(...this.#typesOf(first.want, first.have), place, further)
      : `at ${place.replace(/^\./, "")}, ${first.describe()}`;
  }

  /** `a?: T` holds `undefined`, whether or not it says so. */
  #typesOf(want: Member, have: Member): [Shape, Shape] {
    const absent = have.isColumn ? ["undefined", "null"] : want.optional || have.optional ? ["undefined"] : [];
    return absent.length === 0 ? [want.type(), have.type()] : [without(want.type(), ...absent), without(have.type(), ...absent)];
  }

  /** What the intent leaves out is not compared, and neither is what the code has no way to say. */
  #facets(want: Member, have: Member): Difference[] {
    const wanted = this.#dialect.ignoresFacets ? {} : (want.stated?.()?.values ?? {});
    const stated = Object.keys(wanted).length > 0 ? have.stated?.() : undefined;
    return FACET_NAMES.flatMap((name): Difference[] => {
      const had = stated?.values[name];
      if (!stated || wanted[name] === undefined || wanted[name] === had) return [];
      if (name === "format" && [wanted.format, had].every((format) => format?.startsWith("date"))) return [];
      if (had === undefined && stated.silentOn?.includes(name)) return [];
      if (had === undefined && stated.doubt)
        return [{ kind: "unchecked", want, have, why: `its ${name} is not stated, and ${stated.doubt}` }];
      const describe = (): string => `its ${name} is ${wanted[name]} in the intent, and ${had ?? "not stated"} in the code`;
      return [{ kind: "type_mismatch", want, have, isFacet: true, describe }];
    });
  }

  /** One name is one type, however the code qualifies it. A model's name is the model only where it leads to its declaration. */
  #shareName(want: Shape, have: Shape): boolean {
    const { modelOf } = this.#dialect;
    const isSame = (a: NamedShape, b: NamedShape): boolean =>
      a.model || modelOf(a)
        ? (a.model ?? modelOf(a)) === modelOf(b)
        : haveOneName(a, b) && this.#arguments(a.args, b.args) === true;
    return namesOf(want).some((a) => namesOf(have).some((b) => isSame(a, b)));
  }

  /** Two models are two things, even while their fields are alike. */
  #areTwoModels(want: Shape, have: Shape): boolean {
    const [wanted, had] = [want, have].map((shape) => namesOf(shape).map(this.#dialect.modelOf).find(Boolean));
    return wanted !== undefined && had !== undefined && wanted !== had;
  }

  #alternatives(want: Shape, have: Shape): Verdict {
    const [wanted, had] = [alternativesOf(want), alternativesOf(have)];
    if (wanted[0] && had[0] && wanted.length + had.length === 2)
      return this.#shareName(wanted[0], had[0]) || this.#single(wanted[0], had[0]);
    // `State | null` on both sides is settled by the names, whatever values State has come to have.
    const [ours, theirs] = [want, have].map((shape) => (shape.is === "union" ? shape.of : [shape]));
    const mutually = (these: Shape[], those: Shape[]): Verdict =>
      all(
        () => every(these, (a) => some(those, (b) => this.types(a, b))),
        () => every(those, (b) => some(these, (a) => this.types(a, b))),
      );
    return (
      (ours && theirs && ours.length > 1 && ours.length < wanted.length && mutually(ours, theirs) === true) ||
      mutually(wanted, had)
    );
  }

  #single(wanted: Shape, had: Shape): Verdict {
    if (this.#areTwoModels(wanted, had)) return false;
    const namesake = wanted.is === "named" && wanted.isForeign && namesOf(had).find((link) => haveOneName(wanted, link));
    // Where the code leaves an argument to its default, only what the type comes to can tell.
    if (namesake && namesake.args.length >= wanted.args.length) return this.#arguments(wanted.args, namesake.args);

    const [want, have] = [unwrap(wanted), unwrap(had)];
    if (have.is === "unresolved") return ("text" in have && have.text === spell(want)) || have.why;
    if (this.#assumed.some(([a, b]) => a === want && b === have)) return true;
    const before = this.#assumed.length;
    if (want.is !== "plain") this.#assumed.push([want, have]);
    const verdict = this.#structure(want, have);
    if (verdict !== true) this.#assumed.length = before;
    return verdict;
  }

  #structure(want: Shape, have: Shape): Verdict {
    switch (want.is) {
      case "unresolved":
        return want.why;
      case "plain":
        if (have.is !== "plain") return false;
        return want.name === have.name ? this.#arguments(want.args, have.args) : this.#isAlike(want.name, have.name);
      case "list":
        return have.is === "list" && this.types(want.item, have.item);
      case "tuple":
        return have.is === "tuple" && want.items.length === have.items.length && this.#arguments(want.items, have.items);
      case "object":
        return (
          have.is === "object" &&
          all(
            () => (want.index && have.index ? this.types(want.index, have.index) : want.index === have.index),
            () => verdictOn(this.fields(want, have)),
          )
        );
      case "function":
        return (
          have.is === "function" &&
          want.params.length === have.params.length &&
          all(
            () =>
              every(
                want.params,
                (param, at) => have.params[at]?.rest === param.rest && verdictOn(this.member(param, have.params[at])),
              ),
            () => this.types(want.returns, have.returns),
          )
        );
      default:
        return want.is === "literal" && have.is === "literal" && want.value === have.value;
    }
  }

  #isAlike(want: string, have: string): boolean {
    const { alike = {} } = this.#dialect;
    return Object.hasOwn(alike, want) && alike[want]?.includes(have) === true;
  }

  /** Type arguments that the intent leaves out are not compared. */
  #arguments(wanted: readonly Shape[], had: readonly Shape[]): Verdict {
    return wanted.length <= had.length && every(wanted, (want, index) => this.types(want, had[index] ?? want));
  }
}
