import type { Node } from "typescript6";
import { routeOf } from "../parts.ts";
import { isFunction, ts } from "../typescript/syntax.ts";
import { knownUrl, type Route, UNKNOWN } from "./route.ts";

const bodyAround = (node: Node): Node | undefined =>
  ts.findAncestor(node.parent, (each) => isFunction(each) || ts.isClassLike(each) || ts.isSourceFile(each));

const branchAround = (node: Node): Node | undefined => ts.findAncestor(node, ({ parent }) => parent && ts.isIfStatement(parent));

/** Whether a server tries one route before another. `undefined` if that depends on how the code runs. */
export function precedes({ turn: first }: Route, { turn: second }: Route): boolean | undefined {
  if (!first || !second || first.server !== second.server) return false;
  const index = first.steps.findIndex((step, at) => step !== second.steps[at]);
  const [a, b] = [first.steps[index], second.steps[index]];
  if (!a || !b) return false;
  if (bodyAround(a.node) !== bodyAround(b.node)) return undefined;
  if ((a.node.end - b.node.end || a.count - b.count) >= 0) return false;
  const branches = first.steps.slice(index).flatMap(({ node }) => branchAround(node) ?? []);
  return branches.every((branch) => ts.findAncestor(b.node, (each) => each === branch)) || undefined;
}

const WILDCARD = /\{?\*\w*\}?$/;
const CONSTRAINED = /:\w+[({]/;
const DIGITS_ONLY = /^:\w+[({](?:\\d|\[0-9\])[+*]?[)}]$/;

const segmentsOf = ({ url }: Route): string[] => routeOf(url.replace(WILDCARD, "*")).split("/");

/** Whether a route takes every request that is meant for another. `undefined` if a pattern of its own decides that. */
function catches(route: Route, other: Route): boolean | undefined {
  const [ours, theirs] = [segmentsOf(route), segmentsOf(other)];
  const fits = (segment: string, text: string | undefined): boolean =>
    segment === text || segment === "*" || (segment === "{}" && Boolean(text) && text !== UNKNOWN && text !== "*");
  const shortest = route.turn?.mayWildcardBeEmpty ? ours.length - 1 : ours.length;
  const isAsLong = ours.at(-1) === "*" ? theirs.length >= shortest : ours.length === theirs.length;
  if (!isAsLong || !ours.every((segment, index) => fits(segment, theirs[index])) || ours.join() === theirs.join()) return false;
  const constraints = (route.turn?.pattern ?? "").split("/").filter((part) => CONSTRAINED.test(part));
  const shared = (other.turn?.pattern ?? "").split("/");
  const own = constraints.filter((part) => !shared.includes(part));
  return own.length === 0 || (own.some((part) => DIGITS_ONLY.test(part)) ? false : undefined);
}

/** The route that answers in the place of another, as an earlier `/:id` does for `/me`. */
export function shadowOver(route: Route, all: readonly Route[]): { text: string; isCertain: boolean } | undefined {
  const shadows = all.flatMap((other) => {
    const isRival = other !== route && (other.method === route.method || other.method === "all");
    const takes = isRival && catches(other, route);
    const isEarlier = takes !== false && precedes(other, route);
    if (isEarlier === false) return [];
    const isCertain = takes === true && isEarlier === true && !other.turn?.passesOn();
    // What takes every path or every method is most often middleware, or a last resort.
    const isBroad = other.method === "all" || WILDCARD.test(other.url);
    const text = `${other.method.toUpperCase()} ${knownUrl(other.url)} at ${other.path}:${other.line}`;
    return isCertain || !isBroad ? [{ text, isCertain }] : [];
  });
  return shadows.find(({ isCertain }) => isCertain) ?? shadows[0];
}
