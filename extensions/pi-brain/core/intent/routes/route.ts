import type { Node } from "typescript6";
import type { Origin } from "../parts.ts";
import { plain, type Shape } from "../shape.ts";

/** Stands in a path for a part that is known only when the server runs, such as a prefix from its settings. */
export const UNKNOWN = "\0";

export const NO_BODY = plain("void");

/** A route that the code declares. */
export interface Route extends Origin {
  /** In lower case, or `all`. */
  method: string;
  /** Such as `/api/articles/{slug}`. */
  url: string;
  /** The call that declares it. */
  node: Node;
  /** Why it may not be served. */
  doubt?: string | undefined;
  /** Absent where the most exact path wins whatever the order, as in Fastify. */
  turn?: Turn | undefined;
  /** Types are asked for only of the routes that a block names. */
  read(): Exchange;
}

/** When a route is tried, among those of its server. */
export interface Turn {
  server: unknown;
  /** The calls that lead to it: each mount, and then its own. */
  steps: Step[];
  /** Its whole path as it is written, with the patterns that its parameters must fit. */
  pattern: string;
  /** Whether `/files/*` also takes `/files`. */
  mayWildcardBeEmpty?: boolean;
  /** Whether its handler may leave a request to the next route. */
  passesOn(): boolean;
}

/** `count` orders what one call does several times, as in a loop. */
export interface Step {
  node: Node;
  count: number;
}

/** What a route takes and gives. What cannot be told is an unresolved shape, and no body is `void`. */
export interface Exchange {
  params: Shape;
  query: Shape;
  request: Shape;
  replies: Reply[];
  /** The error statuses of the functions that its handler calls. */
  furtherErrors(): number[];
}

export interface Reply {
  /** `undefined` where it is computed. */
  status: number | undefined;
  body: Shape;
  /** It answers something that was caught. */
  isFailure?: boolean;
}

/** The replies to a request that succeeds. A redirect counts only if no other does, and after it one whose status is computed. */
export function successesOf({ replies }: Exchange): Reply[] {
  const below = (limit: number): Reply[] => replies.filter(({ status = limit }) => status < limit);
  return [below(300), below(400), doubtfulIn(replies)].find(({ length }) => length > 0) ?? [];
}

/** The replies that may be successes, and whose status cannot be told. */
export const doubtfulIn = (replies: readonly Reply[]): Reply[] =>
  replies.filter(({ status, isFailure }) => status === undefined && !isFailure);

/** Joins prefixes and a path, and spells `:id`, `:id?` and `:id{[0-9]+}` as `{id}`. */
export function joinUrl(...parts: string[]): string {
  const url = `/${parts.join("/")}`.replace(/(?<!:):(\w+)(?:\{(?:[^{}]|\{[^{}]*\})*\}|\((?:[^()]|\([^()]*\))*\))?\??/g, "{$1}");
  return url.replace(/\/+/g, "/").replace(/(?<=.)\/$/, "");
}

/** The URL if each of its unknown parts were empty. */
export const knownUrl = (url: string): string => joinUrl(url.replaceAll(UNKNOWN, ""));
