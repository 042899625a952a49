// Lets Node run this package's TypeScript wherever it is installed: its own type stripping refuses files under node_modules.
// The source is compiled to one cached script, since loading it file by file takes longer than answering a question.

// Not imported: an import of `node:fs` also loads its streams and promises, which takes milliseconds.
const modules = process.getBuiltinModule?.("node:module");
if (!modules?.registerHooks) await (await import("./newer-node.mjs")).rerun();
const [fs, path, vm] = ["node:fs", "node:path", "node:vm"].map((name) => process.getBuiltinModule(name));

// Node 22 warns on every run that SQLite is experimental.
const { emitWarning } = process;
process.emitWarning = (warning, ...rest) => {
  if (!/^SQLite is an experimental/.test(warning)) emitWarning(warning, ...rest);
};

const ROOT = path.resolve(import.meta.dirname, "../..");
const CACHE = isWritable(ROOT) ? `${ROOT}/node_modules/.cache/pi-brain/cli` : cacheOfUser();
/** The script has only one `import.meta.url`. `resources.ts` finds the package by it, and other files only find libraries. */
const OWN_URL = new URL("../../extensions/pi-brain/store/home/resources.ts", import.meta.url).href;

/**
 * Gives the exports of `entries.ts`. `keep` stores what V8 has compiled by then,
 * so that the next process with the same `purpose` starts with the functions that it will run.
 */
export async function load(purpose) {
  modules.enableCompileCache();
  const { id, source } = process.env.PI_BRAIN_DEBUG ? await storeReadable() : (readScript() ?? (await storeScript()));
  const compiled = `${id}-${process.version}-${purpose}`;
  const cachedData = id && readCached(compiled);
  const script = new vm.Script(source, { cachedData, filename: `${CACHE}/${id ?? "readable.js"}` });
  const module = {};
  script.runInThisContext()(module, modules.createRequire(OWN_URL), OWN_URL);
  const keep = () => id && (!cachedData || script.cachedDataRejected) && store(compiled, script.createCachedData());
  return { entries: module.exports, keep };
}

function isWritable(folder) {
  try {
    fs.accessSync(folder, fs.constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** For an install that root owns. */
function cacheOfUser() {
  const { XDG_CACHE_HOME = "" } = process.env;
  const caches = path.isAbsolute(XDG_CACHE_HOME) ? XDG_CACHE_HOME : `${process.getBuiltinModule("node:os").homedir()}/.cache`;
  return `${caches}/pi-brain/cli/${ROOT.replace(/\W/g, "-").slice(-200)}`;
}

async function compile(options) {
  try {
    return await (await import("./compile.mjs")).compile(ROOT, options);
  } catch (error) {
    console.error(`pi-brain could not load its source: ${error.message}\nRun \`npm install\` in ${ROOT}, or install it again.`);
    // As for any job that could not be done. An agent's hook would take 1 for a pass.
    process.exit(2);
  }
}

/** No program can set a change time back. */
const stampOf = (file) => fs.statSync(`${ROOT}/${file}`, { throwIfNoEntry: false })?.ctimeMs;

/** The stored script, unless a file that it was made from has changed. */
function readScript() {
  try {
    const { id, length, inputs, stamps } = JSON.parse(readCached("script.json", "utf8"));
    const source = inputs.every((file, index) => stampOf(file) === stamps[index]) && readCached(id, "latin1");
    return source.length === length ? { id, source } : undefined;
  } catch {
    return undefined;
  }
}

/** Stack traces lead into this file, where each part stands under the name of its source. */
async function storeReadable() {
  const { source } = await compile({ readable: true });
  store("readable.js", source);
  return { source };
}

/** Without an `id`, the script serves this process alone. */
async function storeScript() {
  const startedAt = Date.now();
  const { source, inputs } = await compile();
  const id = process.getBuiltinModule("node:crypto").hash("sha256", source).slice(0, 20);
  const stamps = inputs.map(stampOf);
  // A file that changed meanwhile may have been read before it did.
  if (stamps.some((stamp) => stamp >= startedAt && stamp <= Date.now())) return { source };
  if (!store(id, source) || !store("script.json", JSON.stringify({ id, length: source.length, inputs, stamps })))
    return { source };
  const isOutdated = (name) => /^[\da-f]{20}/.test(name) && !name.startsWith(id);
  for (const name of fs.readdirSync(CACHE).filter(isOutdated)) fs.rmSync(`${CACHE}/${name}`, { force: true });
  return { id, source };
}

function readCached(name, encoding) {
  try {
    return fs.readFileSync(`${CACHE}/${name}`, encoding);
  } catch {
    return undefined;
  }
}

function store(name, content) {
  try {
    const temporary = `${CACHE}/${crypto.randomUUID()}.tmp`;
    fs.mkdirSync(CACHE, { recursive: true });
    fs.writeFileSync(temporary, content, { flush: true });
    fs.renameSync(temporary, `${CACHE}/${name}`);
    return true;
  } catch {
    // Without a cache it only starts more slowly.
    return false;
  }
}
