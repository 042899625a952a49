import { build, stop } from "esbuild";

/** Nearly every command needs these libraries. The others load from their own files. */
const INLINED = ["js-yaml", "porter2"];

function resolveLibrary({ path }) {
  // pi supplies typebox, and warns of a package that depends on it. So the copy for use without pi has another name.
  return INLINED.includes(path) ? undefined : { path: path === "typebox" ? "typebox-without-pi" : path, external: true };
}

/** So that it is read without decoding. Once templates are plain strings, esbuild leaves other characters only in patterns. */
const inAscii = (code) => code.replace(/[\x80-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** The package's source as one function, in which each module runs when it is first imported, and the files that went into it. */
export async function compile(root, { readable = false } = {}) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: ["./tools/cli/entries.ts"],
    bundle: true,
    plugins: [{ name: "libraries", setup: ({ onResolve }) => onResolve({ filter: /^[^.]/ }, resolveLibrary) }],
    platform: "node",
    format: "cjs",
    supported: { "dynamic-import": false, "template-literal": false },
    define: { "import.meta.url": "ownUrl" },
    minify: !readable,
    // Node prints the line on which an uncaught error was thrown.
    lineLimit: 200,
    // An installed package has no tsconfig.json.
    tsconfigRaw: { compilerOptions: { verbatimModuleSyntax: true } },
    write: false,
    metafile: true,
    logLevel: "silent",
  }).finally(stop);
  return {
    source: `(function (module, require, ownUrl) { "use strict"; ${inAscii(outputFiles[0].text)} })`,
    inputs: [...Object.keys(metafile.inputs), "tools/cli/compile.mjs"],
  };
}
