import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";
import { json } from "node:stream/consumers";
import { setImmediate as nextTurn } from "node:timers/promises";
import { BrainError, hasCode, isUnwritable, messageOf, StaleError } from "../core/errors.ts";
import { renderHtml } from "../core/markdown/html/render.ts";
import { Unanswered } from "../operations/workspace/consent.ts";
import { homeSurroundings, readImage } from "../operations/workspace/read.ts";
import { MissingError } from "../operations/workspace/workspace.ts";
import { watchHomes } from "../store/catalog/open.ts";
import { type Bundle, ICON, loadBundle, rendererFiles } from "../store/workspace/bundles.ts";
import { Guards, isReading, newSecret, Refusal, securityHeaders } from "./guards.ts";
import { tellRevisions } from "./live.ts";
import { ACTIONS, type Host, QUERIES, type Served } from "./routes.ts";
import { LOCKED_HTML, pageHtml } from "./shell.ts";

const IDLE_MS = 30 * 60_000;
const MAX_BODY_BYTES = 25_000_000;
const HTML = "text/html; charset=utf-8";

export interface Server {
  /** With the token. It is for the person's eyes only. */
  url: string;
  /** To hand to a browser. It works once. */
  readonly launchUrl: string;
  /** Settles once the home is read, and a page has been rendered. */
  ready: Promise<unknown>;
  readonly isRunning: boolean;
  stop(): void;
}

interface Site extends Served {
  guards: Guards;
  bundle: Bundle;
  /** Counts a response as a client for as long as it is open. */
  attend(response: ServerResponse): void;
}

export async function startServer(host: Host, idleMs = IDLE_MS): Promise<Server> {
  watchHomes();
  const bundle = await loadBundle("workspace");
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;

  let clients = 0;
  const idle = setTimeout(() => clients === 0 && stop(), idleMs).unref();
  const stop = (): void => {
    clearTimeout(idle);
    server.close().closeAllConnections();
  };
  const attend = (response: ServerResponse): void => {
    clients++;
    response.on("close", () => --clients === 0 && idle.refresh());
  };
  const guards = new Guards(port);
  const imageSrc = (id: string): string => `/api/image?${new URLSearchParams({ id, key: guards.imageKey })}`;
  const site: Site = { ...host, bundle, attend, guards, display: { markdown: renderHtml, imageSrc } };
  server.on("request", (request, response) => serve(site, request, response).catch((error: unknown) => fail(response, error)));
  // The home is read while the browser starts. A failure shows there, when the page asks for itself.
  const ready = nextTurn()
    .then(() => warmUp(site))
    .catch(() => {});
  const urlWith = (token: string): string => `http://127.0.0.1:${port}/?token=${token}`;
  return {
    url: urlWith(site.guards.token),
    ready,
    get launchUrl() {
      return urlWith(site.guards.ticket);
    },
    get isRunning() {
      return server.listening;
    },
    stop,
  };
}

/** Does what every first request needs: the listing, the table of links and the renderer. */
async function warmUp(site: Site): Promise<void> {
  await QUERIES.listing(site);
  await site.workspace.readAll((catalog, space) =>
    renderHtml("", "---\n---\n## A\n\n- *b* `c` [d](e) [[f]]\n", homeSurroundings(catalog, space, site.display)),
  );
}

async function serve(site: Site, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const nonce = newSecret();
  response.setHeaders(new Map(Object.entries(securityHeaders(nonce))));
  site.guards.checkSender(request);
  const { pathname, searchParams } = new URL(`http://host${request.url}`);
  const cookie = pathname === "/" && site.guards.exchange(searchParams.get("token") ?? "");
  if (cookie) return void response.writeHead(302, { "Set-Cookie": cookie, Location: `/?key=${site.guards.key}` }).end();
  const hasSession = site.guards.hasSession(request);
  if (!hasSession && pathname === "/") return send(response, HTML, LOCKED_HTML, 401);
  if (hasSession && !pathname.startsWith("/api/")) return serveShell(site, pathname.slice(1), nonce, response);

  const [name, id] = [pathname.slice("/api/".length), searchParams.get("id") ?? ""];
  const hasKey = site.guards.hasKey(request) || (name === "image" && site.guards.isImageKey(searchParams.get("key") ?? ""));
  if (!hasSession || !hasKey) throw new Refusal(401, "Open the whole address that /brain:view or `pi-brain view` printed.");
  site.attend(response);
  if (!isReading(request)) sendJson(response, await act(site, name, request));
  else if (name === "events" && request.method === "GET") await tellRevisions(site.workspace, response);
  else if (name === "image") send(response, typeOf(id), await readImage(site.workspace, id));
  else if (isKeyOf(QUERIES, name)) sendJson(response, await QUERIES[name](site, id));
  else throw new Refusal(404, "There is no such route.");
}

/** The client's own files, which hold nothing of the home. */
async function serveShell({ bundle }: Site, name: string, nonce: string, response: ServerResponse): Promise<void> {
  if (name === "") return send(response, HTML, pageHtml(nonce, bundle.preloaded));
  const files = new Map<string, string | Buffer>([...Object.entries(bundle.files), ["icon.svg", ICON]]);
  const content = files.get(name) ?? (await rendererFiles(name.split("/", 1)[0] ?? "")).get(name);
  if (content === undefined) throw new Refusal(404, "There is no such route.");
  // The frame that lays diagrams out states its own policy.
  if (name.endsWith(".html")) response.setHeader("Content-Security-Policy", "frame-ancestors 'self'");
  send(response, typeOf(name), content);
}

async function act(site: Site, name: string, request: IncomingMessage): Promise<object> {
  if (site.workspace.isReadOnly)
    throw new Refusal(403, "This workspace is read-only, because a coding agent's shell started it. Start it yourself.");
  if (request.method !== "POST" || !isKeyOf(ACTIONS, name)) throw new Refusal(404, "There is no such route.");
  if (!(Number(request.headers["content-length"]) <= MAX_BODY_BYTES))
    throw new Refusal(413, "A request must state its length, and be under 25 MB.");
  const body = await json(request).catch(() => undefined);
  return ACTIONS[name](site, body);
}

const isKeyOf = <Table extends object>(table: Table, name: string): name is keyof Table & string => Object.hasOwn(table, name);

const TYPES: Readonly<Record<string, string>> = {
  html: HTML,
  css: "text/css; charset=utf-8",
  js: "text/javascript; charset=utf-8",
  woff2: "font/woff2",
  jpg: "image/jpeg",
  svg: "image/svg+xml",
};

function typeOf(path: string): string {
  const extension = extname(path).slice(1).toLowerCase();
  return TYPES[extension] ?? `image/${extension}`;
}

function send(response: ServerResponse, type: string, content: string | Buffer, status = 200): void {
  response.writeHead(status, { "Content-Type": type }).end(content);
}

function sendJson(response: ServerResponse, value: object, status = 200): void {
  send(response, "application/json", JSON.stringify(value), status);
}

function fail(response: ServerResponse, error: unknown): void {
  if (response.headersSent) return void response.end();
  const question = error instanceof Unanswered ? error.question : undefined;
  sendJson(response, { error: inWords(error), question }, statusOf(error));
}

function inWords(error: unknown): string {
  if (hasCode(error, "ENAMETOOLONG")) return "That name is too long for a file. Use a shorter one.";
  if (hasCode(error, "ENOTDIR", "EEXIST")) return "A file is where that path needs a folder. Use another path.";
  if (isUnwritable(error)) return "The disk is full, or the home may not be written to. Mend that, then try again.";
  return statusOf(error) === 500 ? `Something went wrong in the workspace's server: ${messageOf(error)}` : messageOf(error);
}

function statusOf(error: unknown): number {
  if (error instanceof Refusal) return error.status;
  if (error instanceof MissingError) return 404;
  if (error instanceof StaleError) return 409;
  if (error instanceof Unanswered) return 428;
  return error instanceof BrainError ? 400 : 500;
}
