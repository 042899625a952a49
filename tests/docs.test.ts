import { chmodSync, existsSync, globSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, it } from "vitest";
import { extractLinks } from "../extensions/pi-brain/core/links/extract.ts";
import { codeBlocksOf } from "../extensions/pi-brain/core/markdown/blocks.ts";
import { parsePage } from "../extensions/pi-brain/core/pages/frontmatter.ts";
import { JOB_GROUPS, JOBS } from "../extensions/pi-brain/operations/jobs/all.ts";
import { toolDescription } from "../extensions/pi-brain/operations/jobs/job.ts";
import { usageOf } from "../extensions/pi-brain/operations/jobs/params.ts";
import { toolSchema } from "../extensions/pi-brain/operations/jobs/schema.ts";
import { CLI_JOBS } from "../tools/cli/verbs.ts";
import { CLI, Folder, makeHome, PACKAGE } from "./support/home.ts";
import { startPi } from "./support/pi.ts";

const read = (path) => readFileSync(join(PACKAGE, path), "utf8");
const table = (heads, rows) =>
  [heads, heads.map(() => "---"), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`)
    .join("\n");

const INTRODUCTION = `# Reference

Each command is both \`pi-brain <verb>\` and \`/brain:<verb>\` in pi, unless marked. \`/brain\` is \`/brain:status\`.

Every CLI verb takes \`--home DIR\` and \`--json\`. \`--yes\` answers a confirmation in a person's own script, and is refused under a coding agent. Exit 0 is success, 1 means that a check found errors, and 2 that the job could not be done. Paths in results are relative to the home.

${table(
  ["Verb", "`--json` gives at least"],
  [
    ["`ask`", "`{hits: [{path, title, kind, status, line, snippet, score}]}`"],
    ["`tend`", "`{items: [{id, date, kind, scope, summary}]}`"],
    ["`sync`, `check`", "`{problems: [{path, line, severity, message}]}`"],
    ["`links`", "`{edges: [{source, target}], dead_links: [{source, target}], orphans: [path]}`"],
    ["`why`", "`{pages: [{path, title, kind, status}]}`"],
    ["`diff`", "`{drift: [{kind, name, field, path, line}]}`"],
    ["any that fails", "`{error}`"],
  ],
)}`;

// After adding a command or a tool, `npm test -- tests/docs -u` writes the page anew.
it("has a reference of exactly what is registered", async () => {
  const pi = await startPi(await makeHome());
  const inPi = (await pi.send({ type: "get_commands" })).data.commands.filter(({ name }) => name.startsWith("brain:"));
  const commandOf = ({ verb }) => inPi.find(({ name }) => name === `brain:${verb.split(" ")[0]}`);
  const rowOf = (job) => [
    `\`${usageOf(job)}\``,
    `${job.summary}${job.only === "pi" ? " (pi only)" : job.only === "cli" || !commandOf(job) ? " (CLI only)" : ""}`,
  ];
  const groups = Object.entries({ ...JOB_GROUPS, Servers: CLI_JOBS.filter((job) => !JOBS.includes(job)) });
  const ownCommands = inPi.filter((command) => !JOBS.some((job) => job.verb && job.only !== "cli" && commandOf(job) === command));
  const tools = JOBS.filter(({ tool }) => tool).map((job) => {
    const { properties, required = [] } = toolSchema(job);
    const parameters = Object.keys(properties).map((name) => (required.includes(name) ? name : `${name}?`));
    return [`\`${job.tool.name}(${parameters.join(", ")})\``, job.tool.active, toolDescription(job)];
  });
  const sections = [
    INTRODUCTION,
    ...groups.map(
      ([heading, jobs]) => `## ${heading}\n\n${table(["Command", "Does"], jobs.filter(({ verb }) => verb).map(rowOf))}`,
    ),
    `## More commands in pi\n\n${table(
      ["Command", "Does"],
      ownCommands.map(({ name, description }) => [`\`/${name}\``, description]),
    )}`,
    `## Tools\n\nThe model in pi and any MCP client get the same tools.\n\n${table(["Tool", "Active", "Does"], tools)}`,
  ];
  await expect(`${sections.join("\n\n")}\n`).toMatchFileSnapshot("../docs/reference.md");
});

it("has getting-started commands that run as written", () => {
  const bin = new Folder().write({ "pi-brain": `#!/bin/sh\nexec node "${CLI}" "$@"\n` });
  chmodSync(bin.path("pi-brain"), 0o755);
  const script = codeBlocksOf(read("docs/getting-started.md"))
    .filter(({ info }) => info === "sh")
    .map(({ content }) => content);
  const { code, all } = new Folder().run("sh", ["-ec", `exec 2>&1\n${script.join("")}`], {
    PATH: bin.root + delimiter + process.env.PATH,
  });
  expect(all).toMatch(
    /\[decision, accepted\] Keep money in cents.*governed by 1 page.*src\/price.ts:1: error.*The commit was stopped/s,
  );
  expect(code).toBe(0);
});

it.each(globSync(["*.md", "docs/*.md"], { cwd: PACKAGE }))("has no dead link in %s", (path) => {
  const links = extractLinks(read(path), parsePage(read(path))).filter(({ kind }) => kind === "markdown");
  expect(links.filter(({ target }) => !existsSync(join(PACKAGE, path, "..", target)))).toEqual([]);
});
