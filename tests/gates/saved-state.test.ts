import { expect, it } from "vitest";
import { Gates } from "../../extensions/pi-brain/operations/gates/gates.ts";
import { constraint, makeProject } from "../support/home.ts";

it("goes on from its saved state, as a host with a process for each hook needs", async () => {
  const rule = constraint("No logging", { globs: ["src/**"], forbid: ["console\\.log"] });
  const { home, repository } = await makeProject({ "wiki/shop/constraints/log.md": rule, "sources/a.md": "A" });
  repository.write({ "src/dirty.ts": "console.log(0)\n" });
  const context = repository.context({ actor: "agent" });
  let gates = new Gates();
  gates.home = { root: home.root, project: repository.root };
  const next = () => {
    gates = Gates.restore(gates.save());
    return gates;
  };

  const write = { file: repository.path("src/a.ts"), before: undefined, after: "let a;" };
  expect((await next().beforeWrite(context, "1", write)).blocked).toContain("Stopped once");
  next().startTurn();
  expect(await next().beforeWrite(context, "2", write)).toEqual({ text: "let a;" });
  expect(next().expectedText(write.file)).toBe("let a;");
  expect(await next().afterRead(context, write.file)).toBe("");

  expect(await next().beforeCommand(context, "3", "make")).toBeUndefined();
  repository.write({ "src/dirty.ts": "console.log(0)\nconsole.log(1)\n" });
  home.write({ "sources/a.md": "B" });
  const { warning } = await next().afterCall(context, "3");
  expect(warning).toMatch(/reverted:\n- sources\/a.md: a source was changed\n- src\/dirty.ts:2: [^\n]*$/);
});
