// Lets Node run this package's TypeScript wherever it is installed. Node's own type stripping refuses files
// under node_modules, and a general loader would take longer to start than a question takes to answer.
import module from "node:module";

const crypto = process.getBuiltinModule?.("node:crypto");
const fs = process.getBuiltinModule?.("node:fs");

if (!module.registerHooks) await (await import("./newer-node.mjs")).rerun();

// Node 22 warns on every run that SQLite and type stripping are experimental.
process.removeAllListeners("warning");

const root = new URL("../../", import.meta.url);
const cache = new URL("node_modules/.cache/pi-brain/", root);
module.enableCompileCache();

module.registerHooks({
  // The package's own imports name their files exactly, so Node need not search for them.
  resolve(specifier, context, nextResolve) {
    const isOwn = specifier.startsWith(".") && specifier.endsWith(".ts") && context.parentURL?.startsWith(root.href);
    return isOwn ? { url: new URL(specifier, context.parentURL).href, shortCircuit: true } : nextResolve(specifier, context);
  },
  load(url, context, nextLoad) {
    if (!url.endsWith(".ts") || !url.startsWith(root.href)) return nextLoad(url, context);
    const typed = fs.readFileSync(new URL(url), "utf8");
    const stored = new URL(`${crypto.hash("sha1", typed)}.js`, cache);
    return {
      format: "module",
      shortCircuit: true,
      source: fs.existsSync(stored) ? fs.readFileSync(stored, "utf8") : strip(typed, stored),
    };
  },
});

function strip(typed, stored) {
  const source = module.stripTypeScriptTypes(typed);
  try {
    const temporary = new URL(`${crypto.randomUUID()}.tmp`, cache);
    fs.mkdirSync(cache, { recursive: true });
    fs.writeFileSync(temporary, source);
    fs.renameSync(temporary, stored);
  } catch {
    // A read-only install only starts more slowly.
  }
  return source;
}
