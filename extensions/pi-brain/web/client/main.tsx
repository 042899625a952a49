import { render } from "preact";
import { listen, prefetch, revision } from "./api.ts";
import { App } from "./app.tsx";
import { route } from "./route.ts";

// The first page is asked for beside the tree, not after it.
const stop = revision.subscribe((now) => {
  if (now === "") return;
  stop();
  if (route.value.view === "page" && route.value.id.includes(".")) prefetch("page", route.value.id);
});
listen();
render(<App />, document.body.appendChild(document.createElement("div")));
