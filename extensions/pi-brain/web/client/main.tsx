import { render } from "preact";
import { prefetch } from "./api.ts";
import { App } from "./app.tsx";
import { listen } from "./connection.ts";
import { resumeDrafts } from "./drafts.ts";
import { route } from "./route.ts";

// The first page is asked for beside the tree, not after it.
const listing = prefetch("listing", "");
if (route.value.view === "page" && route.value.id.includes(".")) void prefetch("page", route.value.id);
resumeDrafts();
render(<App />, document.body.appendChild(document.createElement("div")));
listen(listing.then((text) => /"revision":"(\w+)"/.exec(text)?.[1] ?? "unknown"));
