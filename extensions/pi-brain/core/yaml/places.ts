import { COLLECTION_STYLE, EVENT_ID, getScalarValue, parseEvents, SCALAR_STYLE } from "js-yaml";

/** Where a value stands in YAML or JSON text. */
export interface Place {
  is: "scalar" | "alias" | "map" | "list";
  start: number;
  end: number;
  /** Written in brackets or braces, as all JSON is. */
  flow: boolean;
  children: Child[];
}

/** An entry of a map, which starts at its key, or an item of a list, whose key is its index. */
export interface Child {
  key: string;
  start: number;
  place: Place;
}

/** The places in text that is known to parse. */
export function placesIn(source: string): Place | undefined {
  const events = parseEvents(source, {});
  let next = 1;
  /** How far the text is accounted for. Events do not say where an empty value or a closing bracket is. */
  let reached = 0;
  const reach = (mark: RegExp): number => {
    mark.lastIndex = reached;
    if (mark.test(source)) reached = mark.lastIndex;
    return reached;
  };

  function read(): { place: Place; text: string } | undefined {
    const event = events[next++];
    if (!event || event.type === EVENT_ID.POP || event.type === EVENT_ID.DOCUMENT) return undefined;
    const leaf = (is: Place["is"], start: number, end: number): Place => {
      reached = end;
      return { is, start, end, flow: false, children: [] };
    };
    if (event.type === EVENT_ID.ALIAS) return { place: leaf("alias", event.anchorStart - 1, event.anchorEnd), text: "" };
    if (event.type === EVENT_ID.SCALAR) {
      if (event.valueStart === -1) return { place: leaf("scalar", reach(/[ \t]*:/y), reached), text: "" };
      const quote = Number(event.style === SCALAR_STYLE.SINGLE_QUOTED || event.style === SCALAR_STYLE.DOUBLE_QUOTED);
      const end = event.valueStart + source.slice(event.valueStart, event.valueEnd + quote).trimEnd().length;
      return { place: leaf("scalar", event.valueStart - quote, end), text: getScalarValue(source, event) };
    }
    const is = event.type === EVENT_ID.MAPPING ? "map" : "list";
    const flow = event.style === COLLECTION_STYLE.FLOW;
    const children: Child[] = [];
    reached = event.start + Number(flow);
    for (let first = read(); first; first = read()) {
      const place = is === "map" ? (read()?.place ?? first.place) : first.place;
      children.push({ key: is === "map" ? first.text : String(children.length), start: first.place.start, place });
    }
    return { place: { is, start: event.start, end: flow ? reach(/(?:[\s,]|#.*\n)*[\]}]/y) : reached, flow, children }, text: "" };
  }
  return read()?.place;
}

/** Finds the offset of a map or a list within `value`, which was parsed from `source`, or of one of its keys. */
export function offsetFinder(source: string, value: unknown): (holder: object, key?: string | number) => number {
  let offsets: Map<object, Map<string | undefined, number>> | undefined;
  const visit = (held: unknown, place: Place | undefined, start: number): void => {
    if (typeof held !== "object" || held === null || !place || place.is === "alias") return;
    offsets?.set(held, new Map([[undefined, start], ...place.children.map((child) => [child.key, child.start] as const)]));
    for (const child of place.children) visit(Reflect.get(held, child.key), child.place, child.start);
  };
  return (holder, key) => {
    if (!offsets) {
      offsets = new Map();
      visit(value, placesIn(source), 0);
    }
    const known = offsets.get(holder);
    return known?.get(key?.toString()) ?? known?.get(undefined) ?? 0;
  };
}
