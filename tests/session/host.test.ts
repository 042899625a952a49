import { readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { constraint, Folder, makeProject, PI } from "../support/home.ts";
import { call } from "../support/model.ts";
import { resultsOf } from "../support/model-work.ts";
import { printPi } from "../support/pi.ts";

const WITHOUT_SQLITE = `const original = process.getBuiltinModule;
process.getBuiltinModule = (name) => (name === "node:sqlite" ? undefined : original(name));`;

/** The environment in which the real pi takes itself for another version. */
function asVersion(version) {
  const real = dirname(dirname(dirname(PI)));
  const manifest = { ...JSON.parse(readFileSync(join(real, "package.json"), "utf8")), version };
  const copy = new Folder().write({ "package.json": JSON.stringify(manifest) });
  symlinkSync(join(real, "dist"), copy.path("dist"));
  return { PI_PACKAGE_DIR: copy.root };
}

it.each([
  [
    "without node:sqlite",
    () => ({ NODE_OPTIONS: `--require ${new Folder().write({ "a.cjs": WITHOUT_SQLITE }).path("a.cjs")}` }),
    "needs node:sqlite",
    "cannot be checked here",
  ],
  ["that is far too old", () => asVersion("1.4.0"), "needs pi 1.7.0", "cannot be checked here"],
  ["that cannot start background work", () => asVersion("1.6.0"), "needs pi 1.7.0", "parseFloat"],
])("says so once in a pi %s, lets ordinary work pass, and passes nothing forbidden", async (_host, env, notice, refusal) => {
  const rule = constraint("Cents", { globs: ["src/**"], forbid: ["parseFloat"] });
  const { repository } = await makeProject({ "wiki/shop/constraints/cents.md": rule });
  const replies = [
    call("write", { path: "notes.txt", content: "Fine." }),
    call("bash", { command: "echo Fine" }),
    call("write", { path: "src/a.ts", content: "parseFloat(1)" }),
  ];
  const { err, model } = await printPi(repository, "Go", { env: env(), replies });
  expect(err.trim().split("\n")).toEqual([expect.stringContaining(notice)]);
  expect(resultsOf(model.requests.at(-1))).toEqual(["notes.txt", "Fine", refusal].map((text) => expect.stringContaining(text)));
  expect([repository.has("notes.txt"), repository.has("src/a.ts")]).toEqual([true, false]);
});
