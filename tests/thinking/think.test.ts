import { beforeEach, describe, expect, it } from "vitest";
import { groundingFor } from "../../extensions/pi-brain/operations/models/grounding.ts";
import { append } from "../../extensions/pi-brain/operations/notes/memory.ts";
import { think } from "../../extensions/pi-brain/operations/thinking/think.ts";
import { approved, constraint, Folder, makeHome, page } from "../support/home.ts";

beforeEach(() => {
  process.env.PI_BRAIN_PERSONAL = new Folder().root;
});

describe("a scaffold", () => {
  it.each([
    ["Postgres or SQLite?", "council"],
    ["Is dependency injection worth it for securities trading?", "council"],
    ["Who is the author of the unstuck threatening note?", "council"],
    ["How could an ATTACKER get in?", "red_team"],
    ["What if our security-critical assumption fails?", "red_team"],
    ["Which assumptions does this rest on?", "first_principles"],
    ["I'm stuck.", "be_creative"],
    ["What\nif we had no kiln?", "be_creative"],
  ])("for %j is %s, and ends with Success Criteria", async (question, mode) => {
    const { text, data } = await think(new Folder().context(), { question });
    expect(data.mode).toBe(mode);
    expect(text.match(/^## .*/gm).at(-1)).toBe("## Success Criteria");
  });

  it("holds memory, and only what a person settled on the subject", async () => {
    const home = await makeHome({
      "wiki/shop/adrs/orders.md": approved(
        "Keep orders in Postgres",
        "## Decision\n\nOrders live in Postgres.\n\n## Alternatives considered\n\n- MongoDB: no joins.",
      ),
      "wiki/shop/adrs/redis.md": approved("Orders in Redis", "Keep orders in Redis.", { status: "rejected" }),
      "wiki/shop/constraints/audit.md": constraint("Orders are never deleted"),
      "wiki/shop/adrs/draft.md": page("Orders in a spreadsheet", "", { kind: "decision" }),
      "wiki/shop/adrs/forged.md": page("Orders on paper", "", { kind: "decision", status: "accepted" }),
      "wiki/shop/adrs/old.md": approved("Orders in MySQL", "Orders.", { status: "superseded" }),
      "wiki/shop/adrs/tabs.md": approved("Use tabs"),
    });
    await append(home.context(), { file: "preferences", text: "I like boring tools" });
    const { text, data } = await think(home.context(), { question: "What should we use for orders?" });
    expect(data.pages).toEqual(["wiki/shop/adrs/orders.md", "wiki/shop/constraints/audit.md", "wiki/shop/adrs/redis.md"]);
    expect(text).toMatch(/I like boring tools.*orders.md turned down: MongoDB \(no joins/s);
    expect(await groundingFor(home.context(), home, "shop", "orders")).toMatch(/MongoDB \(no joins.*redis.md was rejected/s);
  });

  it("says what could not be read, and goes on", async () => {
    const folder = new Folder().write({ ".pi/brain-home": "../gone" });
    await append(folder.context(), { file: "context", text: "x" });
    new Folder(process.env.PI_BRAIN_PERSONAL).write({ "wiki/personal/memory/context.md": Buffer.from([0xff, 0xfe, 0x41]) });
    expect((await think(folder.context(), { question: "Wood?" })).text).toMatch(
      /context could not be read.*decisions could not be read.*gone.*Success Criteria/s,
    );
  });

  it("comes from the home's override", async () => {
    const home = await makeHome({ ".brain/overrides/prompts/think-red-team.md": "Break {QUESTION}\r\n" });
    expect(home.cli("think", "--mode", "red_team", "$& {QUESTION}").out).toMatch(/\nBreak \$& \{QUESTION\}\n$/);
    expect(home.cli("think", "x".repeat(10_001))).toMatchObject({ code: 2, err: expect.stringContaining("limit") });
  });
});
