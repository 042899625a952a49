import { expect, it } from "vitest";
import { acceptPage, previewAcceptance, rejectPage } from "../../extensions/pi-brain/operations/workspace/review.ts";
import { Workspace } from "../../extensions/pi-brain/operations/workspace/workspace.ts";
import { approved, makeHome, page } from "../support/home.ts";
import { startPi } from "../support/pi.ts";

const [A, B] = ["wiki/shop/adrs/a.md", "wiki/shop/adrs/b.md"];
const SEALED = approved("Fire", "## Decision\n\nFire hot.\n\nCool slowly.");
const DRAFT = page("Glaze", "## Decision\n\nUse ash.", { kind: "decision" });

it("shows the same diff since the approved text in pi, in its write gate and in the workspace", async () => {
  const home = (await makeHome({ [A]: SEALED })).commit();
  home.write({ [A]: SEALED.replace("hot", "warm") }).commit();
  const pi = await startPi(home);
  await pi.command(`/brain:accept ${A}`);
  await pi.command("/brain:review");
  await pi.tool("edit", { path: A, edits: [{ oldText: "slowly", newText: "fast" }] });
  const { question } = await previewAcceptance(new Workspace(home.context()), A);
  const since = expect.stringMatching(/Seal broken.*by Test Author on 2031-04-09.*\n-Fire hot.\n\+Fire warm./s);
  expect([...pi.dialogs.map(({ title, message }) => message ?? title), question.body]).toEqual([since, since, since, since]);
});

it("lets nobody but an approver decide at those doors, and nobody decide twice", async () => {
  const home = await makeHome({ [A]: SEALED, [B]: DRAFT });
  home.write({ "brain.config.yml": `${home.read("brain.config.yml")}approvers: [Bo]\n` });
  const pi = await startPi(home);
  pi.answers = [true, true];
  const edited = await pi.tool("edit", { path: A, edits: [{ oldText: "slowly", newText: "fast" }] });
  expect(edited).toMatchObject({ isError: true, text: expect.stringContaining("not among the approvers") });
  expect((await pi.tool("brain_propose", { path: A, status: "retired" })).text).toContain("request is in the inbox");
  const workspace = new Workspace(home.context());
  await expect(acceptPage(workspace, { id: B })).rejects.toThrow("request is in the inbox");
  expect([pi.dialogs, home.read(A), home.read(B), home.json("tend").items.length]).toEqual([[], SEALED, DRAFT, 2]);

  home.cli("accept", B, "--yes", { GIT_AUTHOR_NAME: "Bo" });
  for (const act of [acceptPage, rejectPage])
    await expect(act(workspace, { id: B, reason: "No" })).rejects.toThrow("Already approved by Bo");
});
