import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { applyThemeOverride } from "../../extensions/pi-brain/pi/home/theme.ts";
import { Folder, PACKAGE } from "../support/home.ts";

const sourcePath = join(PACKAGE, "themes/pi-brain.json");

function themeIn(files) {
  const ui = { theme: { sourcePath, getColorMode: () => "truecolor" }, setTheme: (theme) => Object.assign(ui, { theme }) };
  applyThemeOverride({ mode: "tui", ui }, new Folder().write(files));
  return ui.theme;
}

it("puts the home's override in place of the theme in use, and names a broken one", () => {
  const theme = JSON.parse(readFileSync(sourcePath, "utf8"));
  const green = JSON.stringify({ ...theme, vars: { ...theme.vars, clay: "#00ff01" } });
  expect(themeIn({}).sourcePath).toBe(sourcePath);
  expect(themeIn({ ".brain/overrides/themes/pi-brain.json": green }).fg("accent", "a")).toContain("38;2;0;255;1m");
  expect(() => themeIn({ ".brain/overrides/themes/pi-brain.json": "{" })).toThrow(/pi-brain.json is not a valid theme/);
});
