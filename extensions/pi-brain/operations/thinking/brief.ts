import { join } from "node:path";
import { createFile, freePath } from "../../core/edits.ts";
import { logLine } from "../../core/home/log.ts";
import { formatPage } from "../../core/pages/frontmatter.ts";
import { markedLines, placesIn, redactionNotice } from "../../core/secrets/notice.ts";
import { redact } from "../../core/secrets/redact.ts";
import { joinLines, localDate, slugify } from "../../core/text.ts";
import { decisionFrom, topicInHeading } from "../../core/thinking/brief.ts";
import { exists, readText } from "../../store/disk/files.ts";
import { writeWhole } from "../../store/disk/write.ts";
import { hasFile } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import { findRepositories } from "../../store/repositories/links.ts";
import { applyChanges } from "../../store/write/apply.ts";
import { type Context, type Outcome, optionalHome, requireHome } from "../context.ts";
import { draft } from "../shaping/draft.ts";

/** Saves a brainstorm's brief under a name that is free: as a pitch if there is a home, else in the current folder. */
export async function saveBrief(context: Context, input: { topic: string; brief: string }): Promise<Outcome<{ file: string }>> {
  const home = optionalHome(context);
  const name = slugify((await redact(input.topic)).text) || "brainstorm";
  const { text: brief, secrets } = await redact(`${input.brief.trim()}\n`);
  const { text, data } = home ? await saveAsPitch(context, home, name, brief) : saveInFolder(context, name, brief);
  return { text: joinLines(text, redactionNotice(secrets, placesIn(data.file, markedLines(readText(data.file) ?? "")))), data };
}

/** Saves a Decision Brief as a draft decision, which still waits for approval. */
export async function saveAsDecision(
  context: Context,
  { topic, brief }: { topic: string; brief: string },
): Promise<Outcome<{ file: string }>> {
  const { text, data } = await draft(context, {
    kind: "decision",
    title: topicInHeading(brief) || topic,
    body: decisionFrom(brief),
  });
  return {
    text: joinLines(text, `To approve it: /brain:accept ${data.path}`),
    data: { file: join(requireHome(context).root, data.path) },
  };
}

async function saveAsPitch(context: Context, home: Home, name: string, brief: string): Promise<Outcome<{ file: string }>> {
  const { scope = "org" } = await findRepositories(home, context.cwd, context.env);
  const page = formatPage({ kind: "pitch", status: "draft", confidence: "low", created: localDate(context.now()) }, brief);
  let path = "";
  await applyChanges(home, () => {
    path = freePath(`wiki/${scope}/pitches/${name}`, (taken) => hasFile(home, taken));
    return [createFile(path, page), logLine(context.now(), `brainstorm: ${path}`)];
  });
  const text = `Saved the brief as ${path} in ${home.root}.\nTo take it further: /brain:shape ${scope} ${path}`;
  return { text, data: { file: join(home.root, path) } };
}

function saveInFolder({ cwd, now }: Context, name: string, brief: string): Outcome<{ file: string }> {
  const path = freePath(`brainstorms/${localDate(now())}-${name}`, (taken) => exists(join(cwd, taken)));
  writeWhole(join(cwd, path), brief);
  return { text: `Saved the brief as ${path}.`, data: { file: join(cwd, path) } };
}
