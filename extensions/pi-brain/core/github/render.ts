import { escapeMarkdown, fenced } from "../markdown/write.ts";
import type { Material } from "../sources/snapshot.ts";
import { byCodePoint, joinLines, slugify } from "../text.ts";

type User = { login: string } | null;

export interface Repository {
  html_url?: string;
  description?: string | null;
  homepage?: string | null;
  language?: string | null;
  default_branch?: string;
  topics?: string[];
  license?: { name?: string; spdx_id?: string } | null;
  visibility?: string;
  archived?: boolean;
}

/** GitHub lists a pull request as an issue with a `pull_request` key. */
export interface Issue {
  number: number;
  title: string;
  state: string;
  updated_at: string;
  state_reason?: string | null;
  html_url?: string;
  body?: string | null;
  user?: User;
  labels?: (string | { name: string })[];
  comments?: number;
  created_at?: string;
  closed_at?: string | null;
  pull_request?: { merged_at?: string | null };
}

/** A comment, a review (with `state`) or a comment on a line (with `path`). */
export interface Remark {
  user?: User;
  body?: string | null;
  created_at?: string;
  submitted_at?: string;
  state?: string;
  path?: string;
  line?: number | null;
  original_line?: number | null;
  diff_hunk?: string;
  in_reply_to_id?: number;
}

const HUNK_LINES = 4;

const dayOf = (time: string | null | undefined): string | undefined => time?.slice(0, 10);
const nameOf = (user: User | undefined): string => escapeMarkdown(user?.login ?? "ghost");
const timeOf = (remark: Remark): string => remark.created_at ?? remark.submitted_at ?? "";
const proseOf = (body: string | null | undefined): string => body?.replace(/\r\n?/g, "\n").trim() ?? "";
const paragraphs = (...parts: (string | false | undefined)[]): string => `${parts.filter(Boolean).join("\n\n")}\n`;

function facts(values: Record<string, string | false | null | undefined>): string {
  return joinLines(Object.entries(values).flatMap(([name, value]) => (value ? `- ${name}: ${escapeMarkdown(value)}` : [])));
}

function fieldsOf(fullName: string): { owner: string; repo: string } {
  const [owner = "", repo = ""] = fullName.split("/");
  return { owner, repo };
}

/** Stars and push times are left out: they would make each pull a new snapshot. */
export function repositoryMaterial(fullName: string, api: string, repository: Repository, readme: string): Material {
  const text = paragraphs(
    `# ${fullName}`,
    facts({
      Description: repository.description,
      Homepage: repository.homepage,
      Language: repository.language,
      Topics: repository.topics?.join(", "),
      Licence: repository.license?.name ?? repository.license?.spdx_id,
      "Default branch": repository.default_branch,
      Visibility: repository.visibility,
      Archived: repository.archived && "yes",
    }),
    readme && `## README\n\n${proseOf(readme)}`,
  );
  const origin = repository.html_url ?? `${api}/repos/${fullName}`;
  return { kind: "github", origin, name: fullName.replace("/", "-"), title: fullName, text, fields: fieldsOf(fullName) };
}

/** An issue or a pull request, then its discussion in the order in which it was written. */
export function issueMaterial(fullName: string, api: string, issue: Issue, remarks: readonly Remark[]): Material {
  const { number, pull_request: pull } = issue;
  const title = `${issue.title} (${fullName}#${number})`;
  const text = paragraphs(
    `# ${escapeMarkdown(title)}`,
    facts({
      [pull ? "Pull request" : "Issue"]: pull?.merged_at
        ? "merged"
        : [issue.state, issue.state_reason].filter(Boolean).join(", "),
      Author: issue.user?.login,
      Opened: dayOf(issue.created_at),
      Closed: dayOf(issue.closed_at),
      Labels: issue.labels?.map((label) => (typeof label === "string" ? label : label.name)).join(", "),
    }),
    proseOf(issue.body),
    ...remarks
      // A pending review is its author's private draft, and an empty one only holds comments on lines.
      .filter(({ state, body }) => state !== "PENDING" && (body || (state && state !== "COMMENTED")))
      .toSorted((a, b) => byCodePoint(timeOf(a), timeOf(b)))
      .map(formatRemark),
  );
  return {
    kind: "github",
    origin: issue.html_url ?? `${api}/repos/${fullName}/issues/${number}`,
    name: `${slugify(fullName, 48)}-${pull ? "pull" : "issue"}-${number}`,
    title,
    text,
    fields: { ...fieldsOf(fullName), number: String(number), updated_at: issue.updated_at },
  };
}

function formatRemark(remark: Remark): string {
  const { state, path, diff_hunk: hunk } = remark;
  const line = remark.original_line ?? remark.line;
  const place = path && `on ${escapeMarkdown(path)}${line ? `:${line}` : ""}`;
  const about = place || (state && `review: ${state.toLowerCase().replace("_", " ")}`);
  return paragraphs(
    `## ${[nameOf(remark.user), dayOf(timeOf(remark)), about].filter(Boolean).join(", ")}`,
    hunk && !remark.in_reply_to_id && fenced(proseOf(hunk).split("\n").slice(-HUNK_LINES).join("\n"), "diff"),
    proseOf(remark.body),
  ).trimEnd();
}
