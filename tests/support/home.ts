import { execFileSync, spawn, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { seal } from "../../extensions/pi-brain/core/approval/seal.ts";
import { formatPage } from "../../extensions/pi-brain/core/pages/frontmatter.ts";
import { createHome } from "../../extensions/pi-brain/operations/home/init.ts";

export const PACKAGE = fileURLToPath(new URL("../../", import.meta.url));
/** `npm run test:old-pi` names an older one. */
export const PI = process.env.TEST_PI ?? join(PACKAGE, "node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js");
export const CLI = join(PACKAGE, "tools/pi-brain.mjs");

/** A real folder, with short ways to use its files, git and the CLI. */
export class Folder {
  root: string;

  constructor(root = mkdtempSync(join(process.env.TEST_SANDBOX, "folder-"))) {
    this.root = root;
  }

  path(path) {
    return join(this.root, path);
  }

  has(path) {
    return existsSync(this.path(path));
  }

  read(path) {
    return readFileSync(this.path(path), "utf8");
  }

  /** `write({ "a/b.md": "text" })` */
  write(files) {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(path)), { recursive: true });
      writeFileSync(this.path(path), content);
    }
    return this;
  }

  /** Every file's text by path, but for git's own and the ignored state. */
  snapshot() {
    const files = readdirSync(this.root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    const paths = files.map((entry) => relative(this.root, join(entry.parentPath, entry.name)));
    return Object.fromEntries(
      paths.filter((path) => !/^(?:\.git|\.brain\/(?:cache|local))\//.test(path)).map((path) => [path, this.read(path)]),
    );
  }

  git(...args) {
    return execFileSync("git", args, { cwd: this.root, encoding: "utf8", stdio: "pipe" }).trim();
  }

  commit(message = "Change") {
    this.git("add", "-A");
    this.git("commit", "-q", "--allow-empty", "-m", message);
    return this;
  }

  /** Runs a program here: `{ code, out, err, all }`. */
  run(program, args, env = {}) {
    const { status, stdout, stderr } = spawnSync(program, args, {
      cwd: this.root,
      env: { ...process.env, ...env },
      encoding: "utf8",
      maxBuffer: 2 ** 28,
    });
    return { code: status, out: stdout, err: stderr, all: stdout + stderr };
  }

  /** Runs the real CLI here. A last argument that is an object adds to the environment. */
  cli(...args) {
    const env = typeof args.at(-1) === "object" ? args.pop() : {};
    return this.run(process.execPath, [CLI, ...args], env);
  }

  /** Like `run`, without blocking: for parallel runs, and for a program that talks to a server in the test. */
  runAsync(program, args, env = {}) {
    const child = spawn(program, args, { cwd: this.root, env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "pipe"] });
    let [out, err] = ["", ""];
    child.stdout.setEncoding("utf8").on("data", (chunk) => {
      out += chunk;
    });
    child.stderr.setEncoding("utf8").on("data", (chunk) => {
      err += chunk;
    });
    return new Promise((resolve) => child.on("close", (code) => resolve({ code, out, err, all: out + err })));
  }

  cliAsync(...args) {
    const env = typeof args.at(-1) === "object" ? args.pop() : {};
    return this.runAsync(process.execPath, [CLI, ...args], env);
  }

  json(verb, ...args) {
    const words = verb.split(" ");
    return JSON.parse(this.cli(...words, "--json", ...args).out);
  }

  /** The context for calling an operation directly, as a person standing here. */
  context(more = {}) {
    return { cwd: this.root, env: process.env, actor: "person", now: () => new Date(), ...more };
  }
}

export async function makeHome(files = {}) {
  const home = new Folder();
  await createHome(home.context(), home.root, "Kilnworks");
  return home.write(files);
}

export function makeRepository(files = {}) {
  const repository = new Folder().write(files);
  repository.git("init", "-q", "-b", "main");
  return repository.commit("Start");
}

/** A home, and the code repository of its scope `shop`, which points at it. */
export async function makeProject(pages = {}, code = {}) {
  const home = await makeHome(pages);
  const repository = makeRepository(code);
  repository.cli("link", "shop", "--home", home.root);
  return { home, repository: repository.commit("Point at the home") };
}

/** A page's text: a draft note unless `fields` say otherwise. */
export function page(title, body = "", fields = {}) {
  return formatPage({ kind: "note", status: "draft", confidence: "low", ...fields }, `# ${title}\n\n${body}\n`);
}

/** A page that a person approved: an accepted decision unless `fields` say otherwise. */
export function approved(title, body = "It is decided.", fields = {}) {
  const text = page(title, body, { kind: "decision", status: "accepted", confidence: "medium", ...fields });
  return seal(text, { by: "Test Author", at: "2031-04-09T10:00:00.000Z" });
}

export function constraint(title, fields = {}) {
  return approved(title, `## Statement\n\nThe rule is: ${title}.`, {
    kind: "constraint",
    status: "active",
    severity: "must",
    ...fields,
  });
}

/** A person who gives the same answer to every confirmation, and remembers what they were shown. */
export function person(answer = true) {
  const shown = [];
  const confirm = async (title, body) => {
    shown.push(`${title}\n${body}`);
    return typeof answer === "function" ? answer(shown.length) : answer;
  };
  return { shown, confirm };
}
