import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { late } from "../../extensions/pi-brain/core/late.ts";
import { Folder, PACKAGE } from "../support/home.ts";

it("lets imports take turns, also those made within another and after a failure", async () => {
  const events = [];
  const load = (name, within) =>
    late(async () => {
      events.push(`${name} starts`);
      await (within?.() ?? sleep(1));
      events.push(`${name} ends`);
    });
  await expect(late(() => Promise.reject(new Error("Missing")))).rejects.toThrow("Missing");
  await Promise.all([load("a", () => Promise.all([load("b"), load("c")])), load("d")]);
  expect(events.join(", ")).toBe("a starts, b starts, b ends, c starts, c ends, a ends, d starts, d ends");
});

it("does not hang on a module that imports late while it loads", () => {
  const importing = (name) =>
    `import { late } from "${PACKAGE}extensions/pi-brain/core/late.ts"; await late(() => import("./${name}.mjs"));`;
  const folder = new Folder().write({ "a.mjs": importing("b"), "b.mjs": importing("c"), "c.mjs": 'console.log("Loaded");' });
  expect(folder.run(process.execPath, ["a.mjs"])).toMatchObject({ code: 0, out: "Loaded\n" });
});
