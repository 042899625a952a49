import type { Origin } from "../parts.ts";
import type { Shape } from "../shape.ts";

/** Stands in a path for a part that is known only when the server runs, such as a prefix from its settings. */
export const UNKNOWN = "\0";

/** A route that the code declares. */
export interface Route extends Origin {
  /** In lower case, or `all`. */
  method: string;
  /** Such as `/api/articles/{slug}`. */
  url: string;
  /** Why it may not be served. */
  doubt?: string | undefined;
  /** Types are asked for only of the routes that a block names. */
  read(): Exchange;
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
}

/** The replies to a request that succeeds. One whose status is computed counts only if no other does. */
export function successesOf({ replies }: Exchange): Reply[] {
  const known = replies.filter(({ status }) => status !== undefined && status < 400);
  return known.length > 0 ? known : replies.filter(({ status }) => status === undefined);
}

/** Joins prefixes and a path, and spells `:id`, `:id?` and `:id{[0-9]+}` as `{id}`. */
export function joinUrl(...parts: string[]): string {
  const url = `/${parts.join("/")}`.replace(/(?<!:):(\w+)(?:\{(?:[^{}]|\{[^{}]*\})*\}|\((?:[^()]|\([^()]*\))*\))?\??/g, "{$1}");
  return url.replace(/\/+/g, "/").replace(/(?<=.)\/$/, "");
}

/** The URL if each of its unknown parts were empty. */
export const knownUrl = (url: string): string => joinUrl(url.replaceAll(UNKNOWN, ""));
