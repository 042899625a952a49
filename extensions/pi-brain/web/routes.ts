import { BrainError } from "../core/errors.ts";
import { late } from "../core/late.ts";
import { renderHtml } from "../core/workspace/html.ts";
import type { Done } from "../core/workspace/model.ts";
import { checkInput } from "../operations/jobs/input.ts";
import type { Input, Params } from "../operations/jobs/params.ts";
import { find, readLinks } from "../operations/workspace/find.ts";
import { readRail } from "../operations/workspace/rail.ts";
import { readDetail } from "../operations/workspace/read.ts";
import type { Workspace } from "../operations/workspace/workspace.ts";

/** What the door that started the server lends to it. */
export interface Host {
  workspace: Workspace;
  openEditor(file: string): Promise<void>;
}

const edit = () => late(() => import("../operations/workspace/edit.ts"));
const drafts = () => late(() => import("../operations/workspace/drafts.ts"));
const review = () => late(() => import("../operations/workspace/review.ts"));

/** `GET /api/<name>?id=…`. None changes anything. */
export const QUERIES = {
  listing: (workspace) => workspace.listing(),
  async page(workspace, id) {
    const detail = await readDetail(workspace, id);
    return detail.format === "markdown" ? { ...detail, body: renderHtml(id, detail.body) } : detail;
  },
  rail: readRail,
  links: readLinks,
  search: find,
  queue: async (workspace) => (await review()).readQueue(workspace),
  preview: async (workspace, id) => (await review()).previewAcceptance(workspace, id),
  draft: async (workspace, id) => (await edit()).readDraft(workspace, id),
} satisfies Record<string, (workspace: Workspace, id: string) => Promise<object>>;

const required = { required: true } as const;
const ACT = { id: required, confirmed: {} } as const;

function action<const P extends Params>(params: P, run: (host: Host, input: Input<P>) => Promise<Done>) {
  return (host: Host, body: unknown): Promise<Done> => {
    if (typeof body !== "object") throw new BrainError("The request must be a JSON object.");
    return run(host, checkInput({ params }, body));
  };
}

/** `POST /api/<name>`, with a JSON body. */
export const ACTIONS = {
  save: action({ ...ACT, text: required, revision: {} }, async ({ workspace }, input) =>
    (await edit()).savePage(workspace, input),
  ),
  keep: action({ ...ACT, text: {}, revision: {} }, async ({ workspace }, input) => (await drafts()).keepDraft(workspace, input)),
  discard: action(ACT, async ({ workspace }, input) => (await drafts()).discardDraft(workspace, input)),
  rename: action({ ...ACT, to: required }, async ({ workspace }, input) => (await edit()).renamePage(workspace, input)),
  delete: action({ ...ACT, revision: required }, async ({ workspace }, input) => (await edit()).deletePage(workspace, input)),
  restore: action({ ...ACT, undo: required }, async ({ workspace }, input) => (await edit()).restorePage(workspace, input)),
  accept: action(ACT, async ({ workspace }, input) => (await review()).acceptPage(workspace, input)),
  reject: action({ ...ACT, reason: {} }, async ({ workspace }, input) => (await review()).rejectPage(workspace, input)),
  grant: action(ACT, async ({ workspace }, input) => (await review()).grantRequest(workspace, input)),
  resolve: action({ ...ACT, outcome: {} }, async ({ workspace }, input) => (await review()).resolveInboxItem(workspace, input)),
  editor: action(ACT, async ({ workspace, openEditor }, { id }) => {
    await openEditor(await (await edit()).fileToEdit(workspace, id));
    return { message: "Opened in your editor." };
  }),
};
