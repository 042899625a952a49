import { statSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import type { BuildOptions } from "esbuild";
import { isUnwritable } from "../../core/errors.ts";
import { late } from "../../core/late.ts";
import { stampOf } from "../catalog/stamps.ts";
import { listNames, readBytes } from "../disk/files.ts";

import { writeWhole } from "../disk/write.ts";
import { PACKAGE_ROOT } from "../home/resources.ts";

const CLIENT = join(PACKAGE_ROOT, "extensions/pi-brain/web/client");

/** Only the workspace uses modules. Plain scripts also run in a site that is opened from a disk. */
const BUILDS = {
  // The worker is bundled by itself: it has no nonce with which to import a shared chunk.
  workspace: [
    { entryPoints: ["main.tsx", "styles/main.css"], format: "esm", splitting: true },
    { entryPoints: ["graph/layout-worker.ts"] },
  ],
  site: [{ entryPoints: ["site/site.ts", "styles/site.css"] }],
  code: [{ entryPoints: ["prose/highlight.ts"], globalName: "piBrainCode" }],
  diagram: [{ entryPoints: ["prose/diagram-frame.ts"] }],
} satisfies Record<string, BuildOptions[]>;

export interface Bundle {
  /** Each file's text by its name. */
  files: Record<string, string>;
  /** The chunks that an entry needs at once. */
  preloaded: string[];
  /** The stamp of every file that went into it. */
  inputs: [string, number][];
}

function stampAt(path: string): number {
  const stats = statSync(join(PACKAGE_ROOT, path), { throwIfNoEntry: false });
  return stats ? stampOf(stats) : 0;
}

/** Scripts and styles for a browser: bundled on first use, and again when one of their sources changes. */
export async function loadBundle(name: keyof typeof BUILDS): Promise<Bundle> {
  const cache = join(PACKAGE_ROOT, `node_modules/.cache/pi-brain/${name}.json`);
  const cached: Bundle | null = JSON.parse(readBytes(cache)?.toString() ?? "null");
  if (cached?.inputs.every(([path, stamp]) => stampAt(path) === stamp)) return cached;
  const bundle = await build(BUILDS[name]);
  try {
    writeWhole(cache, JSON.stringify(bundle));
  } catch (error) {
    // A read-only install only starts more slowly.
    if (!isUnwritable(error)) throw error;
  }
  return bundle;
}

async function build(builds: readonly (BuildOptions & { entryPoints: string[] })[]): Promise<Bundle> {
  const esbuild = await late(() => import("esbuild"));
  const bundle: Bundle = { files: {}, preloaded: [], inputs: [] };
  for (const options of builds) {
    const { outputFiles, metafile } = await esbuild.build({
      ...options,
      entryPoints: options.entryPoints.map((entry) => join(CLIENT, entry)),
      absWorkingDir: PACKAGE_ROOT,
      outdir: "assets",
      entryNames: "[name]",
      bundle: true,
      minify: true,
      // An installed package has no tsconfig.json.
      tsconfigRaw: { compilerOptions: { jsx: "react-jsx", jsxImportSource: "preact" } },
      write: false,
      metafile: true,
      logLevel: "silent",
    });
    for (const { path, text } of outputFiles) bundle.files[basename(path)] = text;
    for (const path of Object.keys(metafile.inputs)) bundle.inputs.push([path, stampAt(path)]);
    for (const { kind, path } of metafile.outputs["assets/main.js"]?.imports ?? [])
      if (kind === "import-statement") bundle.preloaded.push(basename(path));
  }
  return bundle;
}

/** Mermaid needs inline styles to measure its text, so it runs in a frame that has them, and has no network. */
const DIAGRAM_FRAME = `<!doctype html>
<html lang="en"><meta charset="utf-8"><title>Diagram layout</title>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'self'; style-src 'unsafe-inline'">
<body><script src="mermaid.js"></script><script src="diagram-frame.js"></script></body>
</html>`;

/** The files of one of the heavy renderers, `code`, `math` or `diagram`, by their paths. Any other name has none. */
export async function rendererFiles(renderer: string): Promise<Map<string, string | Buffer>> {
  const { resolve } = createRequire(import.meta.url);
  const files: Record<string, string | Buffer | undefined> = {};
  if (renderer === "code" || renderer === "diagram") Object.assign(files, (await loadBundle(renderer)).files);
  if (renderer === "diagram") {
    files["frame.html"] = DIAGRAM_FRAME;
    files["mermaid.js"] = readBytes(resolve("@mermaid-js/tiny/dist/mermaid.tiny.js"));
  }
  if (renderer === "math") {
    const katex = dirname(resolve("katex/dist/katex.min.js"));
    const fonts = listNames(join(katex, "fonts")).flatMap((font) => (font.endsWith(".woff2") ? `fonts/${font}` : []));
    for (const name of ["katex.min.js", "katex.min.css", ...fonts]) files[name] = readBytes(join(katex, name));
  }
  return new Map(Object.entries(files).map(([name, content = ""]) => [`${renderer}/${name}`, content]));
}

export const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><path d="M9 22 14 8l10 11z" fill="none" stroke="#978873" stroke-width="2"/><circle cx="14" cy="8" r="5" fill="#d89a6e"/><circle cx="8" cy="23" r="5" fill="#a3b183"/><circle cx="24" cy="20" r="5" fill="#d4b06a"/></svg>`;
