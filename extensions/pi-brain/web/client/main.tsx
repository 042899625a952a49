import { render } from "preact";
import { listen } from "./api.ts";
import { App } from "./app.tsx";

listen();
render(<App />, document.body.appendChild(document.createElement("div")));
