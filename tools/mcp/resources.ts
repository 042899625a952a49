import { ProtocolError, ProtocolErrorCode, ResourceNotFoundError, type Server } from "@modelcontextprotocol/server";
import { statusLabel } from "../../extensions/pi-brain/core/approval/standing.ts";
import { type Context, optionalHome, requireHome } from "../../extensions/pi-brain/operations/context.ts";
import { withCatalog } from "../../extensions/pi-brain/store/catalog/open.ts";
import { readConfig } from "../../extensions/pi-brain/store/home/config.ts";
import { readHomeFile } from "../../extensions/pi-brain/store/home/files.ts";

const SCHEME = "brain:///";
const PAGE_SIZE = 500;
const mimeType = "text/markdown";

function pathIn(uri: string): string {
  try {
    if (uri.startsWith(SCHEME)) return decodeURIComponent(uri.slice(SCHEME.length));
  } catch {
    // A stray % is refused below, like another scheme.
  }
  throw new ProtocolError(ProtocolErrorCode.InvalidParams, `${uri} is not an address such as ${SCHEME}wiki/org/state.md.`);
}

/** Pages are listed. Sources and the inbox can be read too, by the paths that `brain_ask` gives. */
export function serveResources(server: Server, context: Context): void {
  server.setRequestHandler("resources/templates/list", () => ({
    resourceTemplates: [
      { name: "page", uriTemplate: `${SCHEME}{+path}`, description: "A page or a source, by its path in the home", mimeType },
    ],
  }));

  server.setRequestHandler("resources/list", async ({ params }) => {
    const home = optionalHome(context);
    if (!home) return { resources: [] };
    const { approvals } = readConfig(home);
    // The cursor is a path, so pages that come and go between requests shift nothing.
    const rest = await withCatalog(home, (catalog) => catalog.pagesAfter(params?.cursor ?? "", PAGE_SIZE + 1));
    const resources = rest.slice(0, PAGE_SIZE).map((page) => ({
      uri: SCHEME + page.path.split("/").map(encodeURIComponent).join("/"),
      name: page.path,
      title: page.title,
      description: statusLabel(page, approvals),
      mimeType,
    }));
    return { resources, ...(rest.length > PAGE_SIZE && { nextCursor: resources.at(-1)?.name }) };
  });

  server.setRequestHandler("resources/read", async ({ params: { uri } }) => {
    const home = requireHome(context);
    const path = pathIn(uri);
    // Only what the catalog holds is served, which leaves out `.env` and everything outside the home.
    const entry = await withCatalog(home, (catalog) => catalog.entry(path));
    const text = entry && entry.type !== "file" ? readHomeFile(home, path) : undefined;
    if (text === undefined) throw new ResourceNotFoundError(uri);
    return { contents: [{ uri, mimeType, text }] };
  });
}
