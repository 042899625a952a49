import { posix } from "node:path";
import { constraint, Folder } from "../../support/home.ts";
import { OUTSIDE } from "../../support/sandbox.ts";
import { benchPi, corpusHome, measureCli, median, middle, ms, row, time, times, timeTool, timeToStat } from "../kit.ts";

const SCRIPT = /\.[cm]?[jt]sx?$/;

/** The most frequent first groups of a pattern in some texts. */
function commonest(texts, pattern) {
  const groups = Map.groupBy(
    texts.flatMap((text) => [...text.matchAll(pattern)].map((match) => match[1])),
    (name) => name,
  );
  return [...groups.keys()].sort((a, b) => groups.get(b).length - groups.get(a).length);
}

/** 200 rules about what this repository really holds, so that they have findings. */
function rulesFor(repository, paths) {
  const texts = paths.map((path) => repository.read(path));
  const folders = commonest(paths, /^((?:[\w-]+\/){1,2})/g).slice(0, 4);
  const calls = commonest(texts, /[ (]([a-zA-Z]{3,}\.[a-z]\w+)\(/g).filter((name) => !/^(?:this|super|import)\./.test(name));
  const packages = commonest(texts, /from ['"]([a-z][\w-]+)['"]/g);
  const words = commonest(texts, /\b([a-z]+[A-Z]\w{6,})\b/g);
  const targets = commonest(paths, /^((?:[\w-]+\/){3})/g);
  const kinds = [
    (index) => ({ forbid_code: [`${calls[20 + index]}($$$)`] }),
    (index) => ({ forbid: [`\\b${words[200 + index]}\\b`] }),
    (index) => ({
      forbid_imports: [index % 2 ? (packages[5 + index] ?? `absent-${index}`) : `${targets[(10 + index) % targets.length]}**`],
    }),
    (index) => (index % 2 ? { frozen: true, globs: [`migrations-${index}`] } : { changes_with: ["CHANGELOG.md"] }),
  ];
  return Array.from({ length: 200 }, (_, index) => {
    const kind = [0, 1, 2, 0, 1, 2, 0, 1, 2, 3][index % 10];
    const folder = index % 3 ? folders[index % folders.length] : "";
    return { globs: [`${folder}**/*.{ts,tsx,js,jsx,mjs,cjs,mts,cts}`], ...kinds[kind](Math.floor(index / 3)) };
  });
}

/** The same rules for ESLint. It follows only relative imports, which spares it the work of resolving the others. */
const ESLINT_CONFIG = `
import { readFileSync } from "node:fs";
import { posix } from "node:path";
import parser from "@typescript-eslint/parser";
const rules = JSON.parse(readFileSync(new URL("rules.json", import.meta.url)));
const create = ({ forbid, forbid_code, forbid_imports }) => (context) => {
  const report = (node) => context.report({ node, message: "No" });
  if (forbid_code) {
    const [object, method] = forbid_code[0].split(/[.(]/);
    return { [\`CallExpression[optional=false][typeArguments=undefined][callee.optional=false][callee.computed=false][callee.object.name="\${object}"][callee.property.name="\${method}"]\`]: report };
  }
  if (forbid) {
    const pattern = new RegExp(forbid[0]);
    return { Program: () => context.sourceCode.lines.forEach((text, index) => pattern.test(text) && context.report({ loc: { line: index + 1, column: 0 }, message: "No" })) };
  }
  const name = forbid_imports?.[0].replace("/**", "");
  const judge = (node, { value } = {}) => {
    if (typeof value !== "string") return;
    const target = value.startsWith(".") ? posix.join(posix.relative(context.cwd, context.filename), "..", value) : value;
    if (\`\${target.replace(/^node:|\\?.*/g, "")}/\`.startsWith(\`\${name}/\`)) report(node);
  };
  return name ? {
    "ImportDeclaration, ExportAllDeclaration, ExportNamedDeclaration[source], ImportExpression, TSImportType": (node) => judge(node, node.source),
    "CallExpression[callee.name='require']": (node) => judge(node, node.arguments[0]),
  } : {};
};
export default [
  { plugins: { own: { rules: Object.fromEntries(rules.map((rule, index) => [index, { create: create(rule) }])) } } },
  { files: ["**/*.{ts,tsx,js,jsx,mjs,cjs,mts,cts}"], languageOptions: { parser }, linterOptions: { noInlineConfig: true } },
  ...rules.map(({ globs }, index) => ({ files: globs, rules: { [\`own/\${index}\`]: "error" } })),
];`;

async function againstEslint(repository, rules) {
  const peer = new Folder().write({ "eslint.config.mjs": ESLINT_CONFIG, "rules.json": JSON.stringify(rules) });
  const installed = peer.run("npm", ["install", "--prefix", ".", "eslint", "@typescript-eslint/parser", "typescript@6"], OUTSIDE);
  if (installed.code !== 0) throw new Error(installed.all);
  const eslint = [peer.path("node_modules/eslint/bin/eslint.js"), "-c", peer.path("eslint.config.mjs"), "-f", "json", "."];
  let linted = "";
  const theirs = await time(() => {
    linted = repository.run(process.execPath, eslint).out;
  });
  const runs = [0, 1, 2].map(() => measureCli(repository, "check", "--all", "--json"));
  const ours = middle(runs.map((run) => run.time));
  const { version } = JSON.parse(peer.read("node_modules/eslint/package.json"));
  row(
    "`check --all`",
    `${ms(ours)}, ${runs[0].megabytes} MB; ESLint ${version} ${ms(theirs)}: ${times(theirs / ours)} faster`,
    "2×",
    theirs >= 2 * ours,
  );

  const found = new Set(
    JSON.parse(runs[0].out)
      .problems.filter(({ message }) => message.includes("forbidden by"))
      .map(({ path, line, rule }) => `${path}:${line} ${/\d+/.exec(rule)}`),
  );
  const expected = new Set(
    JSON.parse(linted).flatMap(({ filePath, messages }) =>
      messages.flatMap(({ line, ruleId }) =>
        ruleId ? `${posix.relative(repository.root, filePath)}:${line} ${ruleId.slice(4)}` : [],
      ),
    ),
  );
  const [extra, missed] = [found.difference(expected), expected.difference(found)];
  const imports = [...extra].filter((finding) => rules[finding.split(" ").at(-1)].forbid_imports).length;
  row(
    "Its findings",
    `${found.intersection(expected).size} the same, ${extra.size} more (${imports} of them imports), ${missed.size} fewer`,
    "none fewer",
    missed.size === 0,
  );
}

export default async function rules({ data, repo }) {
  if (!repo) return row("Rules on a real repository", "skipped: needs --repo, a git checkout of at least 2,000 files");
  const repository = new Folder();
  repository.git("clone", "-q", repo, ".");
  const all = repository.git("ls-files", "-s").split("\n");
  const paths = all.flatMap((line) => (line.startsWith("100") && SCRIPT.test(line) ? line.split("\t")[1] : []));
  const written = rulesFor(repository, paths);
  const home = await corpusHome(data);
  home.write(
    Object.fromEntries(
      written.map((fields, index) => [`wiki/shop/constraints/rule-${index}.md`, constraint(`Rule ${index}`, fields)]),
    ),
  );
  repository.cli("link", "shop", "--home", home.root);
  repository.commit().cli("ask", "rule");
  row("The repository", `${all.length} files, ${paths.length} of them scripts; 200 rules`);

  const bySize = paths
    .filter((path) => !/fixtures|invalid|error/.test(path))
    .sort((a, b) => repository.read(b).length - repository.read(a).length);
  const edited = bySize.filter((_, index) => index % 5 === 0).slice(10, 110);
  const [path] = edited;
  const text = repository.read(path);
  const stat = await timeToStat(home);
  const [pi, bare] = [await benchPi(repository), await benchPi(repository, { bare: true })];
  await pi.tool("read", { path });
  const write = ["write", (run) => ({ path, content: `${text}\n// ${run}\n` })];
  const cost = (await timeTool(pi, ...write)) - (await timeTool(bare, ...write));
  await Promise.all([pi.close(), bare.close()]);
  const lines = text.split("\n").length;
  row(
    `The gate on a write of ${lines} lines`,
    `${ms(cost)} over bare pi; a stat ${ms(stat)}: ${times(cost / stat)}`,
    "at most 2×",
    cost <= 2 * stat,
  );

  for (const one of edited) repository.write({ [one]: `${repository.read(one)}\n// Edited\n` });
  repository.git("add", "-A");
  const ask = await median(() => repository.cli("ask", "How do I encrypt a volume?"), 5);
  const staged = await median(() => repository.cli("check", "--staged"), 5);
  row(
    "`check --staged`, 100 files",
    `${ms(staged)}; \`pi-brain ask\` ${ms(ask)}: ${times(staged / ask)}`,
    "at most 3×",
    staged <= 3 * ask,
  );
  await againstEslint(repository, written);
}
