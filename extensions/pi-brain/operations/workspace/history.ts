import { KINDS, needsApproval } from "../../core/pages/kinds.ts";
import type { LogRow } from "../../core/workspace/log.ts";
import { logRowOf } from "../../core/workspace/nodes.ts";
import { type History, historyOf } from "../history/history.ts";
import { fileAt } from "./read.ts";
import type { Workspace } from "./workspace.ts";

const DECIDED_KINDS = KINDS.filter(needsApproval).map(({ name }) => name);

/** Every commitment and record, with its date and who decided it. */
export async function readLog(workspace: Workspace): Promise<LogRow[]> {
  const homes = await workspace.readAll((catalog, { byPath }) =>
    catalog
      .entries({ type: "page", kind: DECIDED_KINDS }, { type: "page", seal: ["valid", "missing", "broken"] })
      .flatMap((entry) => {
        const node = byPath.get(entry.path);
        return node ? logRowOf(node, entry) : [];
      }),
  );
  return homes.flat();
}

export function readHistory(workspace: Workspace, id: string): Promise<History> {
  const { space, path } = workspace.spaceOf(id);
  fileAt(id, { space, path });
  return historyOf(workspace.context, space.home, path, true);
}
