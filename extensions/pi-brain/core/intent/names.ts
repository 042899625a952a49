const RESERVED = new Set(
  `arguments await break case catch class const continue debugger default delete do else enum eval export extends false finally for
  function if implements import in instanceof interface let new null package private protected public return static super switch
  this throw true try typeof var void while with yield`.split(/\s+/),
);
const TYPE_WORDS = new Set(
  "any bigint boolean date infer integer json keyof never number object readonly string symbol undefined unique unknown".split(
    " ",
  ),
);

const isIdentifier = (text: string): boolean => /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u.test(text);

/** Whether a function or a parameter can have this name. */
const isBindable = (text: string): boolean => isIdentifier(text) && !RESERVED.has(text);

/** `order-item` → `OrderItem` */
export function pascalCase(text: string): string {
  const name = (text.match(/(?:(?!_)\p{ID_Continue})+/gu) ?? [])
    .map((word) => word.replace(/^./u, (first) => first.toUpperCase()))
    .join("");
  return isIdentifier(name) ? name : `_${name}`;
}

export const isTypeName = (text: string): boolean => isBindable(text) && !TYPE_WORDS.has(text);

/** A name that TypeScript takes for a type: the text itself, where it can be. */
export const typeName = (text: string): string => (isTypeName(text) ? text : pascalCase(text));

/** A name that TypeScript takes for a function or a parameter: `add-item` → `addItem`, `class` → `class_`. */
export function bindingName(text: string): string {
  const name = isIdentifier(text) ? text : pascalCase(text).replace(/^./u, (first) => first.toLowerCase());
  return isBindable(name) ? name : `${name}_`;
}

/** A property's key, quoted where it must be. */
export const propertyKey = (text: string): string => (isIdentifier(text) ? text : JSON.stringify(text));

/** A parameter may have any name. But one that has an intended name, with or without `Id`, and stands elsewhere, gets another's argument. */
export function areReordered(intended: readonly string[], actual: readonly string[]): boolean {
  const stemOf = (name: string): string => nameKey(name).replace(/(?<=.)id$/, "");
  return [nameKey, stemOf].some((keyOf) => {
    const [wanted, had] = [intended.map(keyOf), actual.map(keyOf)];
    const standsElsewhere = (key: string): boolean => had.some((each, at) => each === key && wanted[at] !== key);
    return wanted.some((key, index) => key !== "" && had[index] !== key && standsElsewhere(key));
  });
}

/** Letter case, `_` and `-` do not make another name. */
export const nameKey = (name: string): string => name.toLowerCase().replace(/[_-]/g, "");
