import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { checkWorkflow } from "../../extensions/pi-brain/core/reports/workflow.ts";
import { FORBIDDEN, guardedProject, repositoryWithHome } from "../support/enforcement.ts";
import { Folder, PACKAGE } from "../support/home.ts";

const read = (path) => parse(readFileSync(join(PACKAGE, path), "utf8"));
const action = read("action.yml");

/** Runs the action's own steps as a runner does, with the inputs that a workflow gives it. */
function runAction(workspace, workflow, env, event = {}) {
  const given = parse(workflow).jobs.check.steps.at(-1).with ?? {};
  expect(Object.keys(action.inputs)).toEqual(expect.arrayContaining(Object.keys(given)));
  const inputs = {
    ...Object.fromEntries(Object.entries(action.inputs).map(([name, input]) => [name, input.default])),
    ...given,
    sarif: "out.sarif",
  };
  const fill = (text) =>
    text.replace(
      /\$\{\{ (.*?) \}\}/g,
      (_, name) => name.split(".").reduce((value, key) => value?.[key], { inputs, github: { event } }) ?? "",
    );
  const runner = new Folder().write({ summary: "", output: "" });
  const results = action.runs.steps
    .filter((step) => step.run)
    .map((step) =>
      new Folder(workspace.path(fill(step["working-directory"] ?? "."))).run(
        "bash",
        ["--noprofile", "--norc", "-eo", "pipefail", "-c", step.run],
        {
          GITHUB_ACTION_PATH: PACKAGE,
          GITHUB_WORKSPACE: workspace.root,
          GITHUB_STEP_SUMMARY: runner.path("summary"),
          GITHUB_OUTPUT: runner.path("output"),
          ...env,
          ...Object.fromEntries(Object.entries(step.env ?? {}).map(([name, value]) => [name, fill(value)])),
        },
      ),
    );
  expect([results.slice(0, -1).map(({ code }) => code), runner.read("output")]).toEqual([[0, 0], "found=true\n"]);
  return { ...results.at(-1), summary: runner.read("summary") };
}

/** As actions/checkout does by default: one commit, on a detached HEAD, from a ref that is no branch. */
function checkOut(origin, folder) {
  origin.git("update-ref", "refs/pull/1/merge", "HEAD");
  folder.write({ ".git/keep": "" }).git("init", "-q");
  folder.git("remote", "add", "origin", `file://${origin.root}`);
  folder.git("fetch", "-q", "--depth=1", "origin", "+refs/pull/1/merge:refs/remotes/pull/1/merge");
  folder.git("checkout", "-q", "refs/remotes/pull/1/merge");
}

function commitOnDetachedHead(repository, files) {
  repository.git("checkout", "-q", "--detach");
  repository.write(files).git("add", "-A");
  repository.git("commit", "-qnm", "Work");
}

it("needs one shallow checkout where the home is in the repository", () => {
  const origin = repositoryWithHome();
  commitOnDetachedHead(origin, FORBIDDEN);
  const workspace = new Folder();
  checkOut(origin, workspace);
  const workflow = checkWorkflow({ action: "owner/pi-brain@v2" });
  const result = runAction(workspace, workflow, { GITHUB_BASE_REF: "main" });
  expect(result).toMatchObject({ code: 1, out: expect.stringMatching(/^::error file=src\/price.ts,line=1,/) });
  expect([result.summary.includes("### Violations"), JSON.parse(workspace.read("out.sarif")).runs[0].results.length]).toEqual([
    true,
    1,
  ]);

  const push = (before) =>
    runAction(
      workspace,
      workflow,
      { GITHUB_BASE_REF: "", GITHUB_REF_NAME: "main" },
      { before, repository: { default_branch: "main" } },
    );
  expect([push(origin.git("rev-parse", "HEAD")).code, push("0".repeat(40)).code]).toEqual([0, 1]);
  expect(runAction(workspace, workflow, { GITHUB_BASE_REF: "$(touch ran)" })).toMatchObject({
    code: 1,
    err: expect.stringContaining("does not know"),
  });
  expect(workspace.has("ran")).toBe(false);
});

it("takes a home from a second checkout", async () => {
  const { home, repository } = await guardedProject();
  commitOnDetachedHead(repository, FORBIDDEN);
  const workspace = new Folder();
  checkOut(repository, new Folder(workspace.path("code")));
  workspace.git("clone", "-q", home.root, "brain");
  const workflow = checkWorkflow({ action: "owner/pi-brain@v2", separate: { repository: "owner/brain", scope: "shop" } });
  expect(runAction(workspace, workflow, { GITHUB_BASE_REF: "main" })).toMatchObject({
    code: 1,
    out: expect.stringContaining("1 error, 0 warnings"),
  });
});

it("has a hook file for pre-commit whose entry stops a commit", async () => {
  const [{ entry }] = read(".pre-commit-hooks.yaml");
  const [program, ...args] = entry.split(" ");
  const { repository } = await guardedProject();
  repository.write(FORBIDDEN).git("add", "-A");
  expect(repository.run(process.execPath, [join(PACKAGE, read("package.json").bin[program]), ...args]).code).toBe(1);
});
