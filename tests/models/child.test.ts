import { symlinkSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { withoutSecretFiles } from "../../extensions/pi-brain/core/models/matches.ts";
import { Folder, makeHome, makeProject, page } from "../support/home.ts";
import { call } from "../support/model.ts";
import { modelForCli, resultsOf } from "../support/model-work.ts";
import { startPi } from "../support/pi.ts";

async function runTask(pi) {
  await pi.command("/brain:enqueue shop agent Look around");
  return pi.command("/brain:run-tasks");
}

describe("what a child reads", () => {
  it("is the home and its repositories, and nothing secret or personal", async () => {
    const outside = new Folder().write({ "diary.md": "HIDDEN" });
    const { repository } = await makeProject(
      { "wiki/shop/notes/ash.md": page("Ash", "In the home.") },
      { "src/a.ts": "In the code.", ".env": "KILN=HIDDEN", "own/wiki/diary.md": "HIDDEN" },
    );
    symlinkSync(outside.path("diary.md"), repository.path("it’s.md"));
    symlinkSync(repository.path(".env"), repository.path("settings.txt"));
    const pi = await startPi(repository, { env: { PI_BRAIN_PERSONAL: repository.path("own") } });
    const paths = [".env", "settings.txt", "own/wiki/diary.md", outside.path("diary.md"), "it’s.md", "it's.md"];
    const refused = [
      ...paths.map((path) => call("read", { path })),
      ...[outside.root, "own", "."].map((target) => call("brain_deepdive", { target })),
      call("ls", { path: "~" }),
      call("grep", { pattern: "HIDDEN" }),
      call("find", { pattern: "*", path: ".." }),
    ];
    const allowed = [
      call("read", { path: "src/a.ts" }),
      call("brain_deepdive", { target: "src" }),
      call("read", { path: "wiki/shop/notes/ash.md" }),
    ];
    pi.model.replies = [allowed, refused];
    await runTask(pi);
    const results = resultsOf(pi.model.requests[2]);
    expect(results).toEqual([
      ...["In the code.", "In the code.", "In the home."].map((text) => expect.stringContaining(text)),
      ...refused.map(() => expect.stringMatching(/background work|never read|not found/i)),
    ]);
    expect(results.join()).not.toContain("HIDDEN");
  });

  it("holds no match from a secret file", () => {
    const kept = ["src/a.ts:1: load('.env')", "src/a.ts-2- x"];
    const matches = [".env:1: A=b", ".env-2- C=d", "v-1- old/prod.env:3: E=f", ...kept];
    expect(withoutSecretFiles(matches.join("\n"))).toBe(kept.join("\n"));
  });
});

describe("a child's model", () => {
  it.each(["added/own", "router/auto"])("can be %s, which only another extension provides", async (name) => {
    const { model, agent } = await modelForCli();
    const provider = { ...JSON.parse(agent.read("models.json")).providers.scripted };
    provider.models = [
      {
        id: "own",
        name: "Own",
        input: ["text"],
        contextWindow: 9000,
        maxTokens: 900,
        cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
      },
    ];
    agent.write({
      "added.ts": `export default (pi) => {
        pi.registerProvider("added", ${JSON.stringify(provider)});
        const route = (_, ctx) => ({ model: ctx.modelRegistry.find("added", "own"), thinkingLevel: "off" });
        pi.registerVirtualModel({ provider: "router", id: "auto", name: "Auto", route });
      };`,
    });
    const pi = await startPi(await makeHome(), { args: ["--no-session", "-e", agent.path("added.ts"), "--model", name] });
    expect(await runTask(pi)).toContain("1 completed");
    expect(model.requests.map((request) => request.model)).toEqual(["own"]);
  });
});
