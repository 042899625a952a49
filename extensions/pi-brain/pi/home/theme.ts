import { basename } from "node:path";
import { type ExtensionContext, Theme, type ThemeAppearance } from "@earendil-works/pi-coding-agent";
import { BrainError, messageOf } from "../../core/errors.ts";
import type { Home } from "../../store/home/home.ts";
import { readResource, resourcePath } from "../../store/home/resources.ts";

type Colours = Record<string, string | number>;
type Palette = ConstructorParameters<typeof Theme>[0] & ConstructorParameters<typeof Theme>[1];

/**
 * pi applies the chosen theme before any extension runs, so the package's own comes from its manifest
 * and would always win. Where the home overrides the theme in use, this puts the override in its place.
 */
export function applyThemeOverride({ mode, ui }: ExtensionContext, home: Home): void {
  if (mode !== "tui" || !ui.theme.sourcePath) return;
  const path = `themes/${basename(ui.theme.sourcePath)}`;
  const sourcePath = resourcePath(home, path);
  if (sourcePath === resourcePath(undefined, path) || sourcePath === ui.theme.sourcePath) return;
  try {
    const file: { name: string; appearance: ThemeAppearance; vars?: Colours; colors: Palette } = JSON.parse(
      readResource(home, path),
    );
    const { name, appearance, vars = {}, colors } = file;
    const resolved = (value: string | number): string | number => (value in vars ? resolved(vars[value] ?? "") : value);
    const palette = { ...colors, ...Object.fromEntries(Object.entries(colors).map(([role, value]) => [role, resolved(value)])) };
    ui.setTheme(new Theme(palette, palette, ui.theme.getColorMode(), { name, appearance, sourcePath }));
  } catch (error) {
    throw new BrainError(`${sourcePath} is not a valid theme (${messageOf(error)}). Fix or remove it.`);
  }
}
