import { aliasChain, alternativesOf, type Member, type ObjectShape, type Shape, unwrap, without } from "./shape.ts";

/** Equal, different, or the reason why that cannot be told. */
export type Verdict = boolean | string;

export type DriftKind = "missing_in_code" | "extra_in_code" | "type_mismatch" | "optional_mismatch";

/** How one field or parameter differs. */
export type Difference =
  | { kind: "missing_in_code"; want: Member; have?: undefined }
  | { kind: "extra_in_code"; want?: undefined; have: Member }
  | { kind: "type_mismatch" | "optional_mismatch"; want: Member; have: Member }
  | { kind: "unchecked"; want?: Member; have?: Member; why: string };

/** Generic types can unfold without end. */
const MAX_DEPTH = 40;
const MAX_STEPS = 50_000;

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
const verdictOn = (differences: readonly Difference[]): Verdict =>
  every(differences, (found) => found.kind === "unchecked" && found.why);

const haveOneName = (want: Shape, have: Shape): boolean =>
  want.is === "named" && have.is === "named" && (have.name === want.name || have.name.endsWith(`.${want.name}`));

/** The usual case, told without resolving any name, which could mean parsing the module that declares it. */
function readAlike(want: Shape, have: Shape | undefined): boolean {
  const allAlike = (wanted: readonly Shape[], had: readonly Shape[]): boolean =>
    wanted.length === had.length && wanted.every((part, index) => readAlike(part, had[index]));
  if (want.is === "named") return have?.is === want.is && haveOneName(want, have) && allAlike(want.args, have.args);
  if (want.is === "plain") return have?.is === want.is && want.name === have.name && allAlike(want.args, have.args);
  if (want.is === "union") return have?.is === want.is && allAlike(want.of, have.of);
  return want.is === "list" && have?.is === want.is && readAlike(want.item, have.item);
}

/** Compares what intent wants with what the code has, by meaning and not by spelling. */
export class Comparer {
  readonly #isModel: (name: string) => boolean;
  /** The pairs being compared. Meeting one again is no difference, which ends recursive types. */
  readonly #open: [Shape, Shape][] = [];
  #steps = 0;

  constructor(isModel: (name: string) => boolean) {
    this.#isModel = isModel;
  }

  types(want: Shape, have: Shape): Verdict {
    if (this.#open.length === 0) this.#steps = 0;
    if (want.is === "literal" && have.is === "literal") return want.value === have.value;
    if (this.#open.some(([a, b]) => a === want && b === have)) return true;
    if (this.#open.length > MAX_DEPTH || ++this.#steps > MAX_STEPS) return "the type is too deep to compare";
    this.#open.push([want, have]);
    const verdict = readAlike(want, have) || this.#shareName(want, have) || this.#alternatives(want, have);
    this.#open.pop();
    return verdict;
  }

  fields(want: ObjectShape, have: ObjectShape): Difference[] {
    const differences = [...want.members.values()].flatMap((member): Difference[] => {
      const found = have.members.get(member.name);
      if (found) return this.member(member, found);
      return [have.gap ? { kind: "unchecked", want: member, why: have.gap } : { kind: "missing_in_code", want: member }];
    });
    for (const member of have.members.values())
      if (!want.members.has(member.name) && !want.gap && !member.incidental)
        differences.push({ kind: "extra_in_code", have: member });
    const gap = have.gap ?? want.gap;
    return gap ? [...differences, { kind: "unchecked", why: `it may have more fields: ${gap}` }] : differences;
  }

  member(want: Member, have: Member): Difference[] {
    // `a?: T` holds `undefined`, whether or not it says so.
    const typeOf = ({ type }: Member): Shape => (want.optional || have.optional ? without(type(), "undefined") : type());
    const verdict = readAlike(want.type(), have.type()) || this.types(typeOf(want), typeOf(have));
    const differences: Difference[] = [];
    if (verdict !== true)
      differences.push(
        verdict === false ? { kind: "type_mismatch", want, have } : { kind: "unchecked", want, have, why: verdict },
      );
    if (want.optional !== have.optional) differences.push({ kind: "optional_mismatch", want, have });
    return differences;
  }

  /** One name is one type, however the code qualifies it. Whether that type has itself drifted is reported once, under its own name. */
  #shareName(want: Shape, have: Shape): boolean {
    const isSame = (a: Shape, b: Shape): boolean =>
      "args" in a && "args" in b && haveOneName(a, b) && this.#pairwise(a.args, b.args) === true;
    if (want.is !== "named" || have.is !== "named") return false;
    return aliasChain(want).some((a) => aliasChain(have).some((b) => isSame(a, b)));
  }

  #alternatives(want: Shape, have: Shape): Verdict {
    const [wanted, had] = [alternativesOf(want), alternativesOf(have)];
    if (wanted[0] && had[0] && wanted.length + had.length === 2)
      return this.#shareName(wanted[0], had[0]) || this.#single(wanted[0], had[0]);
    return every(
      [
        () => every(wanted, (a) => some(had, (b) => this.types(a, b))),
        () => every(had, (b) => some(wanted, (a) => this.types(a, b))),
      ],
      (judge) => judge(),
    );
  }

  #single(wanted: Shape, had: Shape): Verdict {
    // Two models are two things, even while their fields are alike.
    const modelOf = (shape: Shape): string | undefined =>
      aliasChain(shape).flatMap((link) => (link.is === "named" && this.#isModel(link.name) ? [link.name] : []))[0];
    const [wantedModel, hadModel] = [modelOf(wanted), modelOf(had)];
    if (wantedModel && hadModel && wantedModel !== hadModel) return false;

    const [want, have] = [unwrap(wanted), unwrap(had)];
    if (have.is === "unresolved")
      return (want.is === "unresolved" && want.text !== undefined && want.text === have.text) || have.why;
    switch (want.is) {
      case "unresolved":
        return want.why;
      case "plain":
        return have.is === "plain" && want.name === have.name && this.#pairwise(want.args, have.args);
      case "list":
        return have.is === "list" && this.types(want.item, have.item);
      case "tuple":
        return have.is === "tuple" && this.#pairwise(want.items, have.items);
      case "object": {
        if (have.is !== "object") return false;
        const index = want.index && have.index ? this.types(want.index, have.index) : want.index === have.index;
        return every([index, verdictOn(this.fields(want, have))], (verdict) => verdict);
      }
      case "function": {
        if (have.is !== "function" || want.params.length !== have.params.length) return false;
        const params = every(
          want.params,
          (param, at) => have.params[at]?.rest === param.rest && verdictOn(this.member(param, have.params[at])),
        );
        return every([params, this.types(want.returns, have.returns)], (verdict) => verdict);
      }
      default:
        return want.is === "literal" && have.is === "literal" && want.value === have.value;
    }
  }

  #pairwise(wanted: readonly Shape[], had: readonly Shape[]): Verdict {
    return wanted.length === had.length && every(wanted, (want, index) => this.types(want, had[index] ?? want));
  }
}
