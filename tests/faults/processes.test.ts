import { expect, it, onTestFinished } from "vitest";
import { startView } from "../support/browser.ts";
import { makeHome, page } from "../support/home.ts";
import { connectMcp } from "../support/mcp.ts";
import { startPi } from "../support/pi.ts";
import { runs } from "../support/seeded.ts";
import { signIn } from "../support/web-api.ts";

const ROUNDS = runs(10);
const SHARED = "wiki/org/notes/shared.md";

/** Each door gives one way to write a word and one to search. */
const DOORS = {
  async pi(home) {
    const pi = await startPi(home);
    return {
      write: (note) => pi.tool("brain_capture", { note }),
      read: async (question) => (await pi.tool("brain_ask", { question })).text,
    };
  },
  cli: (home) => ({
    write: (note) => home.cliAsync("capture", note),
    read: async (question) => (await home.cliAsync("ask", question)).out,
  }),
  async mcp(home) {
    const { client, tool } = await connectMcp(home);
    onTestFinished(() => client.close());
    return {
      write: (note) => tool("brain_capture", { note }),
      read: async (question) => (await tool("brain_ask", { question })).text,
    };
  },
  async web(home) {
    const view = await startView(home);
    onTestFinished(view.stop);
    const { get, post } = await signIn(view.url);
    const write = async (word) => {
      const { text, revision } = (await get("draft", SHARED)).body;
      expect(text).toMatch(/^---\n.*\nEnd.\n$/s);
      const { status } = await post("save", { id: SHARED, revision, text: text.replace("End.", `${word}\n\nEnd.`) });
      return status === 409 ? write(word) : expect(status).toBe(200);
    };
    return { write, read: async (question) => JSON.stringify((await get("search", question)).body) };
  },
};

it("keeps every write of eight processes at once, and each reads its own straight back", async () => {
  const home = await makeHome({ [SHARED]: page("Shared", "End.") });
  const names = [...Object.keys(DOORS), ...Object.keys(DOORS)];
  const doors = await Promise.all(names.map((name) => DOORS[name](home)));
  const wordOf = (door, round) => `${names[door]}${door}round${round}`;
  await Promise.all(
    doors.map(async ({ write, read }, door) => {
      for (let round = 0; round < ROUNDS; round++) {
        await write(wordOf(door, round));
        expect(await read(wordOf(door, round))).toContain(names[door] === "web" ? SHARED : "wiki/_state/inbox.md");
      }
    }),
  );
  const kept = [...home.json("tend").items.map(({ summary }) => summary), ...home.read(SHARED).match(/web\w+/g)];
  expect(kept.sort()).toEqual(
    names.flatMap((_, door) => Array.from({ length: ROUNDS }, (_, round) => wordOf(door, round))).sort(),
  );
  expect(home.read("log/log.md").match(/capture:/g)).toHaveLength(6 * ROUNDS);
}, 3_600_000);
