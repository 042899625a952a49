import { formatStructure, structureWithin } from "../../core/repositories/overview.ts";
import { clip, joinLines } from "../../core/text.ts";
import { pathWithin, resolvePath } from "../../store/disk/files.ts";
import { type IndexStatus, repositoryIndexStatus } from "../../store/repositories/code-index.ts";
import type { Context, Outcome } from "../context.ts";
import { summaryLines } from "../search/code-summaries.ts";
import { formatIndexCounts, requireRepository, scanRepository } from "./scan.ts";

const LIST_LIMIT = 25;
const MAX_LINE = 300;

interface Input {
  action?: "status" | "scan" | "overview";
  path?: string;
}

export async function repo(context: Context, input: Input): Promise<Outcome<IndexStatus>> {
  const root = requireRepository(context);
  const action = input.action ?? "status";
  const status: IndexStatus =
    action === "scan"
      ? { state: "fresh", index: await scanRepository(context, root) }
      : await repositoryIndexStatus(root, context.signal);
  const rescan = context.actor === "person" ? "`pi-brain scan` or /brain:scan" : "brain_repo with action scan";
  if (status.state === "not indexed") return { text: `This repository is not indexed. Use ${rescan}.`, data: status };

  const { index } = status;
  const folder = input.path && pathWithin(root, resolvePath(root, input.path));
  const lines = [
    `${index.name}: ${status.state}, ${formatIndexCounts(index)}`,
    ...(status.state === "stale" ? [`Since the scan, ${status.reason}. Renew it with ${rescan}.`] : []),
    `Scanned ${index.scannedAt} at ${[index.branch, index.head.slice(0, 7), index.remote].filter(Boolean).join(" ")}`,
    ...(action === "status" ? [] : formatStructure(folder ? structureWithin(index, folder) : index, LIST_LIMIT)),
  ];
  const summaries = action === "status" ? [] : summaryLines(root, folder || "");
  return {
    text: joinLines(
      lines.map((line) => clip(line, MAX_LINE)),
      summaries,
    ),
    data: status,
  };
}
