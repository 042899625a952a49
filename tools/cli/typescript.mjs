// Lets Node run this package's TypeScript wherever it is installed. Node's own type stripping refuses files
// under node_modules, and a general loader would take longer to start than a question takes to answer.
import module from "node:module";

const fs = process.getBuiltinModule?.("node:fs");

if (!module.registerHooks) await (await import("./newer-node.mjs")).rerun();

// Node 22 warns on every run that SQLite and type stripping are experimental.
const { emitWarning } = process;
process.emitWarning = (warning, ...rest) => {
  if (!/^(?:SQLite|stripTypeScriptTypes) is an experimental/.test(warning)) emitWarning(warning, ...rest);
};

const root = new URL("../../", import.meta.url);
const caches = new URL("node_modules/.cache/pi-brain/", root);
const cache = new URL(`${process.version}/`, caches);
const MONTH_MS = 30 * 86_400_000;
let isPruned = false;
module.enableCompileCache();

module.registerHooks({
  resolve(specifier, context, nextResolve) {
    // pi supplies typebox, and warns of a package that depends on it. So the copy for use without pi has another name.
    if (specifier === "typebox") return nextResolve("typebox-without-pi", context);
    // The package's own imports name their files exactly, so Node need not search for them.
    const isOwn = specifier.startsWith(".") && specifier.endsWith(".ts") && context.parentURL?.startsWith(root.href);
    return isOwn ? { url: new URL(specifier, context.parentURL).href, shortCircuit: true } : nextResolve(specifier, context);
  },
  load(url, context, nextLoad) {
    if (!url.endsWith(".ts") || !url.startsWith(root.href)) return nextLoad(url, context);
    return { format: "module", shortCircuit: true, source: withoutTypes(url) };
  },
});

/** The cache has one entry for each source file, so it cannot grow. An entry's last line says what it was made from. */
function withoutTypes(url) {
  const file = new URL(url);
  const { ctimeMs, mtimeMs, size } = fs.statSync(file);
  const entry = new URL(url.slice(root.href.length).replaceAll("/", "+"), cache);
  const origin = `\n// ${ctimeMs} ${mtimeMs} ${size}`;
  const stored = fs.existsSync(entry) ? fs.readFileSync(entry, "utf8") : "";
  if (stored.endsWith(origin)) return stored;
  const source = module.stripTypeScriptTypes(fs.readFileSync(file, "utf8")) + origin;
  try {
    const temporary = new URL(`${crypto.randomUUID()}.tmp`, cache);
    fs.mkdirSync(cache, { recursive: true });
    fs.writeFileSync(temporary, source);
    fs.renameSync(temporary, entry);
    prune();
  } catch {
    // A read-only install only starts more slowly.
  }
  return source;
}

/** Drops the entries of source files that are gone, and the cache of a Node that has compiled nothing for a month. */
function prune() {
  if (isPruned) return;
  isPruned = true;
  const drop = (url) => fs.rmSync(url, { recursive: true, force: true });
  for (const name of fs.readdirSync(cache))
    if (!fs.existsSync(new URL(name.replaceAll("+", "/"), root))) drop(new URL(name, cache));
  for (const name of fs.readdirSync(caches)) {
    if (Date.now() - fs.statSync(new URL(name, caches)).mtimeMs > MONTH_MS) drop(new URL(name, caches));
  }
}
