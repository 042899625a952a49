import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";
import { json } from "node:stream/consumers";
import { BrainError, messageOf, StaleError } from "../core/errors.ts";
import { Unanswered } from "../operations/workspace/consent.ts";
import { readImage } from "../operations/workspace/read.ts";
import { MissingError } from "../operations/workspace/workspace.ts";
import { watchHomes } from "../store/catalog/open.ts";
import { ICON, LOCKED_HTML, loadAssets, pageHtml } from "./assets.ts";
import { Guards, isReading, newSecret, Refusal, securityHeaders } from "./guards.ts";
import { tellRevisions } from "./live.ts";
import { ACTIONS, type Host, QUERIES } from "./routes.ts";

const IDLE_MS = 30 * 60_000;
const MAX_BODY_BYTES = 25_000_000;
const HTML = "text/html; charset=utf-8";

export interface Server {
  /** With the token. It is for the person's eyes only. */
  url: string;
  /** To hand to a browser. It works once. */
  readonly launchUrl: string;
  readonly isRunning: boolean;
  stop(): void;
}

interface Site extends Host {
  guards: Guards;
  assets: ReadonlyMap<string, string>;
  /** Counts a response as a client for as long as it is open. */
  attend(response: ServerResponse): void;
}

export async function startServer(host: Host, idleMs = IDLE_MS): Promise<Server> {
  watchHomes();
  const assets = await loadAssets();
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
  const site: Site = { ...host, assets, attend, guards: new Guards(port) };
  server.on("request", (request, response) => serve(site, request, response).catch((error: unknown) => fail(response, error)));
  // The home is read while the browser starts. A failure shows there, when the page asks for itself.
  setImmediate(() => host.workspace.listing().catch(() => {}));
  const urlWith = (token: string): string => `http://127.0.0.1:${port}/?token=${token}`;
  return {
    url: urlWith(site.guards.token),
    get launchUrl() {
      return urlWith(site.guards.ticket);
    },
    get isRunning() {
      return server.listening;
    },
    stop,
  };
}

async function serve(site: Site, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const nonce = newSecret();
  response.setHeaders(new Map(Object.entries(securityHeaders(nonce))));
  site.guards.checkSender(request);
  const { pathname, searchParams } = new URL(`http://host${request.url}`);
  const cookie = pathname === "/" && site.guards.exchange(searchParams.get("token") ?? "");
  if (cookie) return void response.writeHead(302, { "Set-Cookie": cookie, Location: "/" }).end();
  if (!site.guards.hasSession(request)) {
    if (pathname === "/") return send(response, HTML, LOCKED_HTML, 401);
    throw new Refusal(401, "Open the address that /brain:view or `pi-brain view` printed.");
  }
  site.attend(response);

  const name = pathname.replace(/^\/api\//, "");
  if (!isReading(request)) return sendJson(response, await act(site, name, request));
  const id = searchParams.get("id") ?? "";
  const asset = site.assets.get(pathname.slice(1));
  if (pathname === "/") send(response, HTML, pageHtml(nonce, site.assets));
  else if (pathname === "/icon.svg") send(response, imageType(pathname), ICON);
  else if (asset) send(response, `text/${pathname.endsWith(".css") ? "css" : "javascript"}; charset=utf-8`, asset);
  else if (name === "events" && request.method === "GET") await tellRevisions(site.workspace, response);
  else if (name === "image") send(response, imageType(id), await readImage(site.workspace, id));
  else if (isKeyOf(QUERIES, name)) sendJson(response, await QUERIES[name](site.workspace, id));
  else throw new Refusal(404, "There is no such route.");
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

function imageType(path: string): string {
  return `image/${extname(path).slice(1).toLowerCase().replace("jpg", "jpeg").replace("svg", "svg+xml")}`;
}

function send(response: ServerResponse, type: string, content: string | Buffer, status = 200): void {
  response.writeHead(status, { "Content-Type": type }).end(content);
}

function sendJson(response: ServerResponse, value: object, status = 200): void {
  send(response, "application/json", JSON.stringify(value), status);
}

function fail(response: ServerResponse, error: unknown): void {
  const question = error instanceof Unanswered ? error.question : undefined;
  sendJson(response, { error: messageOf(error), question }, statusOf(error));
}

function statusOf(error: unknown): number {
  if (error instanceof Refusal) return error.status;
  if (error instanceof MissingError) return 404;
  if (error instanceof StaleError) return 409;
  if (error instanceof Unanswered) return 428;
  return error instanceof BrainError ? 400 : 500;
}
