import { statSync } from "node:fs";
import { basename, join } from "node:path";
import { hasCode } from "../core/errors.ts";
import { late } from "../core/late.ts";
import { stampOf } from "../store/catalog/stamps.ts";
import { readBytes } from "../store/disk/files.ts";
import { PACKAGE_ROOT } from "../store/home/resources.ts";

const WEB = join(PACKAGE_ROOT, "extensions/pi-brain/web");
const CACHE = join(PACKAGE_ROOT, "node_modules/.cache/pi-brain/workspace.json");

interface Bundle {
  /** Each file's text by its name. */
  files: Record<string, string>;
  /** The stamp of every file that went into it. */
  inputs: [string, number][];
}

function stampAt(path: string): number {
  const stats = statSync(join(PACKAGE_ROOT, path), { throwIfNoEntry: false });
  return stats ? stampOf(stats) : 0;
}

/** The client's scripts and styles: bundled on first use, and again when one of their sources changes. */
export async function loadAssets(): Promise<ReadonlyMap<string, string>> {
  const cached: Bundle | null = JSON.parse(readBytes(CACHE)?.toString() ?? "null");
  const isFresh = cached?.inputs.every(([path, stamp]) => stampAt(path) === stamp);
  return new Map(Object.entries((cached && isFresh ? cached : await bundleAndCache()).files));
}

async function bundleAndCache(): Promise<Bundle> {
  const { build, stop } = await late(() => import("esbuild"));
  const { writeFile } = await late(() => import("atomically"));
  const bundle: Bundle = { files: {}, inputs: [] };
  // The worker is bundled by itself: it has no nonce with which to import a shared chunk.
  for (const entries of [["main.tsx", "styles/main.css"], ["graph/layout-worker.ts"]]) {
    const { outputFiles, metafile } = await build({
      entryPoints: entries.map((entry) => join(WEB, "client", entry)),
      absWorkingDir: PACKAGE_ROOT,
      outdir: "assets",
      entryNames: "[name]",
      bundle: true,
      splitting: true,
      minify: true,
      format: "esm",
      // An installed package has no tsconfig.json.
      tsconfigRaw: { compilerOptions: { jsx: "react-jsx", jsxImportSource: "preact" } },
      write: false,
      metafile: true,
      logLevel: "silent",
    });
    for (const { path, text } of outputFiles) bundle.files[basename(path)] = text;
    for (const path of Object.keys(metafile.inputs)) bundle.inputs.push([path, stampAt(path)]);
  }
  await stop();
  await writeFile(CACHE, JSON.stringify(bundle), { timeout: 0 }).catch((error: unknown) => {
    // A read-only install only starts more slowly.
    if (!hasCode(error, "EROFS", "EACCES", "EPERM", "ENOSPC")) throw error;
  });
  return bundle;
}

export function pageHtml(nonce: string, assets: ReadonlyMap<string, string>): string {
  const chunks = [...assets.keys()].filter((name) => name.startsWith("chunk-"));
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>pi-brain</title>
<link rel="icon" href="/icon.svg">
<link rel="stylesheet" href="/main.css" nonce="${nonce}">
${chunks.map((name) => `<link rel="modulepreload" href="/${name}" nonce="${nonce}">`).join("")}
<script type="module" src="/main.js" nonce="${nonce}"></script>
<body><noscript>The workspace needs JavaScript. In pi, /brain:view tui works without a browser.</noscript></body>
</html>`;
}

/** A browser holds back a strict cookie when another site's link led here, and sends it once the person clicks on. */
export const LOCKED_HTML = `<!doctype html>
<html lang="en"><meta charset="utf-8"><title>pi-brain</title>
<p>Open the whole address that <code>/brain:view</code> or <code>pi-brain view</code> printed. If you just did, <a href="/">go on</a>.</p>
</html>`;

export const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><path d="M9 22 14 8l10 11z" fill="none" stroke="#978873" stroke-width="2"/><circle cx="14" cy="8" r="5" fill="#d89a6e"/><circle cx="8" cy="23" r="5" fill="#a3b183"/><circle cx="24" cy="20" r="5" fill="#d4b06a"/></svg>`;
