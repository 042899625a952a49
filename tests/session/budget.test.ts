import { expect, it } from "vitest";
import { constraint, Folder, makeHome, PI, page } from "../support/home.ts";
import { ScriptedModel } from "../support/model.ts";
import { printPi } from "../support/pi.ts";

const bytesOf = (model) => Buffer.byteLength(JSON.stringify(model.requests[0]));

/** What this package, and a home's own AGENTS.md, add to the first request. */
async function addedBytes(folder) {
  const agentFolder = new Folder().root;
  const bare = await new ScriptedModel().start(agentFolder);
  await new Folder().runAsync(process.execPath, [PI, "--no-session", "-p", "Hello"], { PI_CODING_AGENT_DIR: agentFolder });
  bare.close();
  return bytesOf((await printPi(folder, "Hello")).model) - bytesOf(bare);
}

it("adds at most 4,500 bytes without a home", async () => {
  expect(await addedBytes(new Folder())).toBeLessThanOrEqual(4500);
});

it("adds at most 10,000 bytes with a home, and as many for 5,000 pages as for 10", async () => {
  const homeOf = (size) =>
    makeHome(
      Object.fromEntries(
        Array.from({ length: size }, (_, index) =>
          index % 100 < 10
            ? [`wiki/org/constraints/${index}.md`, constraint(`Rule ${index} `.repeat(9))]
            : [`wiki/org/notes/${index}.md`, page("Note")],
        ),
      ),
    );
  const [small, large] = [await addedBytes(await homeOf(10)), await addedBytes(await homeOf(5000))];
  expect(large).toBeLessThanOrEqual(10_000);
  expect(Math.abs(large - small)).toBeLessThan(100);
});
