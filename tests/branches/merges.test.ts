import { describe, expect, it } from "vitest";
import { accept } from "../../extensions/pi-brain/operations/approval/accept.ts";
import { propose } from "../../extensions/pi-brain/operations/approval/status-change.ts";
import { capture } from "../../extensions/pi-brain/operations/inbox/capture.ts";
import { listItems, tend } from "../../extensions/pi-brain/operations/inbox/tend.ts";
import { draft } from "../../extensions/pi-brain/operations/shaping/draft.ts";
import { Folder, makeHome, makeRepository, person } from "../support/home.ts";

const LAYOUTS = {
  "a home of its own": async () => {
    const home = await makeHome();
    home.git("checkout", "-q", "-b", "main");
    return { home, repository: home };
  },
  "a home beside the code": () => {
    const repository = makeRepository({ "src/a.ts": "export {};\n" });
    repository.cli("init", "brain", "Kilnworks");
    return { home: new Folder(repository.path("brain")), repository };
  },
};
const SHARED = ["wiki/_state/inbox.md", "log/log.md", "wiki/index.md"];
const summaries = async (home) => (await listItems(home.context())).data.items.map(({ summary }) => summary);
const pendingIn = (home) => Object.keys(home.snapshot()).filter((path) => /^(?:wiki\/_state\/inbox|log\/pending)\//.test(path));

/** As a host's merge button does it. */
function withoutMergeDrivers(repository) {
  repository.write({ ".git/info/attributes": "* merge=text\n# wiki/_state/inbox.md\n" });
}

describe.each(Object.entries(LAYOUTS))("branches of %s", (_name, make) => {
  it("capture, resolve, approve and add pages, and merge with no driver", async () => {
    const { home, repository } = await make();
    const context = home.context({ person: person() });
    const ids = [];
    for (const note of ["Old one", "Old two", "Old three"]) ids.push((await capture(context, { note })).data.id);
    const suggested = (await draft(context, { kind: "adr", title: "Suggested", body: "Yes.", suggest: true })).data.path;
    await propose(home.context({ actor: "agent" }), { path: suggested });
    repository.cli("hook", "install");
    withoutMergeDrivers(repository.commit());
    expect(pendingIn(home)).toEqual([]);
    const before = SHARED.map((path) => home.read(path));

    for (const [index, branch] of ["left", "right"].entries()) {
      repository.git("checkout", "-q", "-b", branch, "main");
      await capture(context, { note: `From ${branch}\n### and more` });
      await tend(context, { id: (await capture(context, { note: `Done on ${branch}` })).data.id });
      for (const id of [ids[index], ids[2]]) await tend(context, { id, outcome: `by ${branch}` });
      const { path } = (await draft(context, { kind: "adr", title: `Decision ${branch}`, body: "Yes." })).data;
      await accept(context, { paths: [path, ...(index === 0 ? [suggested] : [])] });
      expect(home.cli("sync").out).toContain("is left to `sync` on main");
      expect(home.json("sync", "--check").problems).toEqual([]);
      expect(home.cli("ask", "From", branch).out).toContain(`From ${branch}`);
      repository.commit();
      expect(SHARED.map((file) => home.read(file))).toEqual(before);
    }

    repository.git("checkout", "-q", "main");
    for (const branch of ["left", "right"]) repository.git("merge", "-q", "--no-ff", "--no-edit", branch);
    const open = ["From left\n### and more", "From right\n### and more"];
    expect(await summaries(home)).toEqual(open);
    expect(home.cli("sync").out).toContain("Folded");
    repository.commit();
    expect(pendingIn(home)).toEqual([]);
    expect(await summaries(home)).toEqual(open);
    expect(home.read("log/log.md").match(/capture: |resolve: /g)).toHaveLength(13);
    expect(home.read("wiki/index.md")).toMatch(/Decision left.*Decision right/s);
  });
});

it("keeps an item closed, and one forgotten, when a squashed branch is merged again", async () => {
  const { home } = await LAYOUTS["a home of its own"]();
  withoutMergeDrivers(home.commit());
  home.git("checkout", "-q", "-b", "side");
  const ids = [];
  for (const note of ["Buy clay", "The zebra is private", "A walrus slipped out"])
    ids.push((await capture(home.context(), { note })).data.id);
  home.cli("forget", ids[2], "--yes");
  expect(JSON.stringify(home.commit().snapshot())).not.toContain("walrus");
  expect(home.git("diff", "--name-only", "main", "--", ...SHARED)).toBe("");

  home.git("checkout", "-q", "main");
  home.git("merge", "-q", "--squash", "side");
  await tend(home.commit().context(), { id: ids[0] });
  home.cli("forget", ids[1], "--yes");
  home.commit().git("merge", "-q", "--no-commit", "side");
  home.cli("sync");
  expect(await summaries(home)).toEqual([]);
  expect(JSON.stringify(home.snapshot())).not.toContain("zebra");
});

it("writes the three files directly for a home that only this branch has", () => {
  const repository = makeRepository({ "src/a.ts": "export {};\n" });
  repository.git("checkout", "-q", "-b", "add-brain");
  repository.cli("init", "brain", "Kilnworks");
  repository.commit().cli("capture", "Buy clay");
  expect(repository.read("brain/wiki/_state/inbox.md")).toContain("Buy clay");
});
