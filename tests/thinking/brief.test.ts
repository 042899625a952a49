import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { briefFrom, fitTranscript } from "../../extensions/pi-brain/core/thinking/brief.ts";
import { check } from "../support/seeded.ts";

describe("a brief", () => {
  it.each([
    ["# Decision Brief: Gas\n\nUse gas.", "# Decision Brief: Gas\n\nUse gas.\n"],
    ["Here it is:\n```markdown\n# decision brief:\r\nUse gas.\n```", "# Decision Brief: Fuel\n\nUse gas.\n"],
    ["We decided on gas.", "# Brainstorm Brief: Fuel\n\nWe decided on gas.\n"],
  ])("is made from %j", (answer, brief) => {
    expect(briefFrom(answer, "Fuel")).toBe(brief);
  });

  it("always starts with one of the two headings", async () => {
    const answer = fc
      .array(fc.oneof(fc.constantFrom("\n", "```", "# Decision Brief", ":"), fc.string()))
      .map((parts) => parts.join(""));
    await check(fc.property(answer, (text) => /^# (?:Decision|Brainstorm) Brief: \S/.test(briefFrom(text, "Fuel"))));
  });

  it("is drafted from both ends of a transcript that is too long", () => {
    const fitted = fitTranscript(`start${"x".repeat(10_000)}end`, 100);
    expect(fitted).toMatch(/^startx{20}\n\n\[The middle is left out.\]\n\nx{72}end$/);
  });
});
