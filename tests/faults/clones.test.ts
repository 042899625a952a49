import * as fc from "fast-check";
import { expect, it } from "vitest";
import { accept } from "../../extensions/pi-brain/operations/approval/accept.ts";
import { capture } from "../../extensions/pi-brain/operations/inbox/capture.ts";
import { listItems, tend } from "../../extensions/pi-brain/operations/inbox/tend.ts";
import { draft } from "../../extensions/pi-brain/operations/shaping/draft.ts";
import { sync } from "../../extensions/pi-brain/operations/sync/sync.ts";
import { Folder, makeHome, person } from "../support/home.ts";
import { check } from "../support/seeded.ts";

/** Equal notes, and notes that share many lines, are what a merge by line gets wrong. */
const TRACE = "at a\nat b\nat c\nat d\nat e";
const NOTES = ["Buy clay", `It broke\n${TRACE}`, `It broke again\n${TRACE}\n\n### twice`];

it("three clones capture, resolve, approve and merge or rebase at random, with nothing lost and no conflict", async () => {
  const step = fc.record({
    who: fc.nat(2),
    does: fc.constantFrom("capture", "capture", "resolve", "approve", "merge", "rebase"),
    pick: fc.nat(),
  });
  const play = async (steps) => {
    const origin = new Folder();
    origin.git("clone", "-q", "--bare", (await makeHome()).commit().root, ".");
    const clones = [0, 1, 2].map(() => new Folder());
    for (const clone of clones) clone.git("clone", "-q", origin.root, ".");
    const open = new Map();
    const approved = [];
    const share = (clone, way) => {
      clone.git("pull", "-q", "--no-edit", way === "rebase" ? "--rebase" : "--no-rebase");
      clone.git("push", "-q");
    };

    for (const [index, { who, does, pick }] of steps.entries()) {
      const clone = clones[who];
      const context = clone.context({ person: person() });
      const { items } = (await listItems(context)).data;
      if (does === "capture") open.set((await capture(context, { note: NOTES[pick % 3] })).data.id, NOTES[pick % 3]);
      else if (does === "approve") {
        approved.push((await draft(context, { kind: "adr", title: `Decision ${index}`, body: "Yes." })).data.path);
        await accept(context, { paths: approved.slice(-1) });
      } else if (does !== "resolve") share(clone, does);
      else if (items.length > 0)
        open.delete(
          (await tend(context, { id: items.at(-1 - (pick % Math.min(2, items.length))).id, outcome: `By ${who}` })).data.id,
        );
      await sync(context, {});
      clone.commit();
    }

    for (const clone of [...clones, ...clones]) share(clone, "merge");
    for (const clone of clones) {
      const { items } = (await listItems(clone.context())).data;
      expect(items.map(({ id, kind, scope, summary }) => [id, kind, scope, summary]).sort()).toEqual(
        [...open].map(([id, note]) => [id, "task", "brain", note]).sort(),
      );
      expect((await sync(clone.context(), {})).data.problems).toEqual([]);
      for (const path of approved) expect(clone.read(path)).toContain("digest:");
    }
  };
  await check(fc.asyncProperty(fc.array(step, { minLength: 30, maxLength: 40 }), play), 4);
}, 3_600_000);
