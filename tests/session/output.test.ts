import { expect, it } from "vitest";
import { renderResult } from "../../extensions/pi-brain/pi/session/output.ts";
import { makeHome, PACKAGE, PI } from "../support/home.ts";

it("prints a long result whole through a pipe whose reader is slow", async () => {
  const items = Array.from({ length: 3000 }, (_, index) => `### item-${index}\n- **summary:** ${"clay ".repeat(20)}\n`);
  const home = await makeHome({ "wiki/_state/inbox.md": items.join("") });
  const script = '"$0" "$1" --no-session -e "$2" -p /brain:tend </dev/null | { read -r first; sleep 1; cat; }';
  expect(home.run("sh", ["-c", script, process.execPath, PI, PACKAGE]).out.match(/^- item-/gm)).toHaveLength(3000);
});

it("collapses a result without leaving headings over nothing", () => {
  const theme = { fg: (_colour, text) => text };
  const lines = renderResult("3 pages.\nOrphans:\n  a\nHubs:\n  b", false, false, theme, "expand").render(80);
  expect(lines).toEqual(["3 pages.", "… 4 more lines, expand"]);
});
