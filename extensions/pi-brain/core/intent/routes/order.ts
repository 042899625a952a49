import type { Node } from "typescript6";
import { escapeRegExp } from "../../text.ts";
import { routeOf } from "../parts.ts";
import { isFunction, ts } from "../typescript/syntax.ts";
import { knownUrl, type Route, UNKNOWN } from "./route.ts";

const bodyAround = (node: Node): Node | undefined =>
  ts.findAncestor(node.parent, (each) => isFunction(each) || ts.isClassLike(each) || ts.isSourceFile(each));

/** Whether a server tries one route before another. `undefined` if that depends on the order in which code runs. */
export function precedes({ turn: first }: Route, { turn: second }: Route): boolean | undefined {
  if (!first || !second || first.server !== second.server) return false;
  const index = first.steps.findIndex((step, at) => step !== second.steps[at]);
  const [a, b] = [first.steps[index], second.steps[index]];
  if (!a || !b) return false;
  return bodyAround(a.node) === bodyAround(b.node) ? (a.node.end - b.node.end || a.count - b.count) < 0 : undefined;
}

const WILDCARD = /\{?\*\w*\}?$/;
const CONSTRAINED = /:\w+[({]/;
const DIGITS_ONLY = /^:\w+[({](?:\\d|\[0-9\])[+*]?[)}]$/;

/** Whether a route takes every request that is meant for another. `undefined` if a pattern of its own decides that. */
function catches({ url, turn }: Route, other: Route): boolean | undefined {
  const [ours = "", theirs = ""] = [url, other.url].map((each) =>
    routeOf(each.replace(WILDCARD, "*").replaceAll(`/${UNKNOWN}`, "/~")),
  );
  const pattern = ours.split("{}").map(escapeRegExp).join("[^/]+").replace(/\\\*$/, ".*");
  if (ours === theirs || !new RegExp(`^${pattern}$`).test(theirs)) return false;
  const constraints = (turn?.pattern ?? "").split("/").filter((part) => CONSTRAINED.test(part));
  const shared = (other.turn?.pattern ?? "").split("/");
  const own = constraints.filter((part) => !shared.includes(part));
  return own.length === 0 || (own.some((part) => DIGITS_ONLY.test(part)) ? false : undefined);
}

/** The route that answers in the place of another, as an earlier `/:id` does for `/me`. */
export function shadowOver(route: Route, all: readonly Route[]): { text: string; isCertain: boolean } | undefined {
  const shadows = all.flatMap((other) => {
    const isRival = other.method === route.method || other.method === "all";
    const verdicts = isRival && other !== route ? [precedes(other, route), catches(other, route)] : [false];
    if (verdicts.includes(false)) return [];
    const isCertain = !verdicts.includes(undefined) && !other.turn?.passesOn();
    // What takes every path or every method is most often middleware, or a last resort.
    const isBroad = other.method === "all" || WILDCARD.test(other.url);
    const text = `${other.method.toUpperCase()} ${knownUrl(other.url)} at ${other.path}:${other.line}`;
    return isCertain || !isBroad ? [{ text, isCertain }] : [];
  });
  return shadows.find(({ isCertain }) => isCertain) ?? shadows[0];
}
