import { stripVTControlCharacters } from "node:util";
import { initTheme } from "@earendil-works/pi-coding-agent";
import { visibleWidth } from "@earendil-works/pi-tui";
import { expect, test } from "vitest";
import { Workspace } from "../../extensions/pi-brain/operations/workspace/workspace.ts";
import { showExplorer } from "../../extensions/pi-brain/pi/workspace/explorer.ts";
import { approved, makeHome, page } from "../support/home.ts";

const [DOWN, ENTER, ESCAPE, END] = ["\x1b[B", "\r", "\x1b", "\x1b[F"];

/** The explorer on a terminal that is only a size. Every frame that is read must fill it exactly. */
async function explore(home) {
  initTheme("dark");
  const terminal = { columns: 80, rows: 24 };
  const theme = { fg: (_colour, text) => text, bold: (text) => text };
  const made = Promise.withResolvers();
  const custom = (factory) => new Promise((done) => made.resolve(factory({ terminal, requestRender() {} }, theme, {}, done)));
  const closed = showExplorer({ custom }, new Workspace(home.context()));
  const component = await made.promise;
  const frame = () => {
    const lines = component.render(terminal.columns);
    expect(lines.map(visibleWidth)).toEqual(Array(terminal.rows).fill(terminal.columns));
    expect(lines.join()).not.toContain("\x1b[2J");
    return stripVTControlCharacters(lines.join("\n"));
  };
  const press = (keys, expected) => {
    for (const key of keys) component.handleInput(key);
    return expect.poll(frame).toMatch(expected);
  };
  return { terminal, frame, press, closed };
}

test("tree, page, neighbours, search and link health fit the terminal, and nothing is written", async () => {
  const wide = `窑炉温度🔥${"需要记录".repeat(20)}`;
  const home = await makeHome({
    "wiki/org/adrs/gas.md": approved(wide, `See [[kiln]] and [[nowhere]]. \x1b[2J${wide}\n\n${"Line.\n\n".repeat(40)}The end.`),
    "wiki/org/notes/kiln.md": page("Kiln", "The thermocouple drifts."),
  });
  const before = home.snapshot();
  const { terminal, frame, press, closed } = await explore(home);
  await press([DOWN, DOWN, ENTER, DOWN], /▌ +● 窑炉温度🔥.*…/);
  await press([ENTER], /accepted · medium confidence · Sealed by Test Author.*See kiln and nowhere/s);
  for (const size of [
    { columns: 31, rows: 9 },
    { columns: 200, rows: 60 },
    { columns: 80, rows: 24 },
  ]) {
    Object.assign(terminal, size);
    expect(frame()).toContain("accepted");
  }
  await press([END], /The end\./);
  await press(["n"], /Links \(2\).*Kiln.*nowhere no target/s);
  await press([ENTER], /The thermocouple drifts/);
  await press([..."/quick thermocouple"], /Search.*Kiln wiki\/org\/notes\/kiln\.md.*drifts/s);
  await press([ESCAPE, "h"], /Dead links \(1\).*Pages that nothing links to \(1\)/s);
  await press(["q"], /Link health/);
  await closed;
  expect(home.snapshot()).toEqual(before);
});

test("the tree and the page on show follow the disk, and the cursor keeps its row", async () => {
  const home = await makeHome({ "wiki/org/adrs/gas.md": page("Gas", "Propane.") });
  const { press, closed } = await explore(home);
  await press([DOWN, DOWN, ENTER, DOWN], /▌.*Gas/);
  home.write({ "wiki/org/adrs/coal.md": page("Coal") });
  await press([], /Coal.*\n▌.*Gas/);
  await press([ENTER], /Propane/);
  home.write({ "wiki/org/adrs/gas.md": page("Gas", "Butane.") });
  await press([], /Butane/);
  await press(["q"], /Butane/);
  await closed;
});
