import { BrainError } from "../core/errors.ts";
import { late } from "../core/late.ts";
import type { Draft } from "../core/workspace/model.ts";
import { checkInput } from "../operations/jobs/input.ts";
import type { Input, Params } from "../operations/jobs/params.ts";
import { find, readLinks } from "../operations/workspace/find.ts";
import { readGoverned, readRail } from "../operations/workspace/rail.ts";
import { type Display, readDetail } from "../operations/workspace/read.ts";
import type { Workspace } from "../operations/workspace/workspace.ts";

/** What the door that started the server lends to it. */
export interface Host {
  workspace: Workspace;
  openEditor(file: string): Promise<void>;
}

export interface Served extends Host {
  display: Display;
}

const create = () => late(() => import("../operations/workspace/create.ts"));
const drafts = () => late(() => import("../operations/workspace/drafts.ts"));
const edit = () => late(() => import("../operations/workspace/edit.ts"));
const history = () => late(() => import("../operations/workspace/history.ts"));
const rename = () => late(() => import("../operations/workspace/rename.ts"));
const review = () => late(() => import("../operations/workspace/review.ts"));
const trash = () => late(() => import("../operations/workspace/trash.ts"));

/** `GET /api/<name>?id=…`. None changes anything. */
export const QUERIES = {
  listing: ({ workspace }) => workspace.packedListing(),
  page: ({ workspace, display }, id) => readDetail(workspace, id, display),
  rail: ({ workspace }, id) => readRail(workspace, id),
  governed: ({ workspace }, id) => readGoverned(workspace, id),
  links: ({ workspace }) => readLinks(workspace),
  search: ({ workspace }, text) => find(workspace, text),
  searchAll: ({ workspace }, text) => find(workspace, text, 100),
  queue: async ({ workspace }) => (await review()).readQueue(workspace),
  preview: async ({ workspace }, id) => (await review()).previewAcceptance(workspace, id),
  draft: async ({ workspace }, id) => (await edit()).readStored(workspace, id),
  drafts: async ({ workspace }) => (await drafts()).listDrafts(workspace),
  log: async ({ workspace }) => (await history()).readLog(workspace),
  history: async ({ workspace }, id) => (await history()).readHistory(workspace, id),
  trash: async ({ workspace }) => (await trash()).listTrash(workspace),
} satisfies Record<string, (served: Served, id: string) => Promise<object>>;

const required = { required: true } as const;
const ACT = { id: required, confirmed: {} } as const;
const DRAFT = {
  id: required,
  text: {},
  revision: {},
  base: {},
  tab: {},
  at: { type: "number" },
  restores: {},
  replacesId: {},
  replacesTab: {},
  replacesAt: { type: "number" },
} as const;

/** What is left out is empty, or from the first release, whose drafts had no tab and no time. */
function draftOf({
  text = "",
  revision = "",
  tab = "",
  at = 0,
  replacesId,
  replacesTab = "",
  replacesAt = 0,
  ...rest
}: Input<typeof DRAFT>): Draft {
  return {
    ...rest,
    text,
    revision,
    tab,
    at,
    ...(replacesId && { replaces: { id: replacesId, tab: replacesTab, at: replacesAt } }),
  };
}

function action<const P extends Params, Result>(
  params: P,
  run: (workspace: Workspace, input: Input<P>, served: Served) => Promise<Result>,
) {
  return (served: Served, body: unknown): Promise<Result> => {
    if (typeof body !== "object") throw new BrainError("The request must be a JSON object.");
    return run(served.workspace, checkInput({ params }, body), served);
  };
}

/** `POST /api/<name>`, with a JSON body. */
export const ACTIONS = {
  save: action(
    { ...ACT, ...DRAFT, secrets: { choices: ["keep", "redact"] }, overwrites: { type: "flag" } },
    async (workspace, input) => (await edit()).savePage(workspace, { ...input, ...draftOf(input) }),
  ),
  check: action({ id: required, text: {} }, async (workspace, { id, text = "" }, { display }) =>
    (await edit()).checkText(workspace, { id, text }, display),
  ),
  keep: action(DRAFT, async (workspace, input) => (await drafts()).keepDraft(workspace, draftOf(input))),
  discard: action(DRAFT, async (workspace, input) => (await drafts()).discardDraft(workspace, draftOf(input))),
  create: action({ kind: required, scope: {}, title: {}, from: {}, wanted: {} }, async (workspace, input) =>
    (await create()).createPage(workspace, input),
  ),
  capture: action({ note: {}, scope: {} }, async (workspace, input) => (await create()).captureNote(workspace, input)),
  rename: action({ ...ACT, to: {} }, async (workspace, input) => (await rename()).renamePage(workspace, input)),
  delete: action({ ...ACT, revision: required }, async (workspace, input) => (await trash()).deletePage(workspace, input)),
  restore: action({ ...ACT, undo: required }, async (workspace, input) => (await trash()).restorePage(workspace, input)),
  erase: action({ ...ACT, undo: required }, async (workspace, input) => (await trash()).eraseTrashed(workspace, input)),
  accept: action(ACT, async (workspace, input) => (await review()).acceptPage(workspace, input)),
  reject: action({ ...ACT, reason: {} }, async (workspace, input) => (await review()).rejectPage(workspace, input)),
  revert: action(ACT, async (workspace, input) => (await review()).revertPage(workspace, input)),
  grant: action(ACT, async (workspace, input) => (await review()).grantRequest(workspace, input)),
  resolve: action({ ...ACT, outcome: {} }, async (workspace, input) => (await review()).resolveInboxItem(workspace, input)),
  editor: action(ACT, async (workspace, { id }, { openEditor }) => {
    await openEditor(await (await edit()).fileToEdit(workspace, id));
    return { message: "Opened in your editor." };
  }),
};
