import { formatNote, noteStem } from "../../../extensions/pi-brain/core/notes/note.ts";
import { approved, constraint, makeHome } from "../../support/home.ts";
import { benchPi, ms, readCorpus, readQuestions, row, times, timeTool } from "../kit.ts";

const NOTES = 10_000;

/** Real documents as notes, each with a tag and a link to the one before it. */
async function notesHome(corpus) {
  const home = await makeHome();
  const titles = Array.from({ length: NOTES }, (_, index) => `${corpus[index % corpus.length].title.slice(0, 50)} ${index}`);
  for (const [index, title] of titles.entries()) {
    const day = `2031-04-${10 + (index % 20)}`;
    const body = `${corpus[index % corpus.length].text}\n\nSee [[${titles.at(index - 1)}]].`;
    const note = formatNote({ title, body, tags: [`tag-${index % 50}`], source: "human", created: day, updated: day });
    home.write({ [`${noteStem("personal", title)}.md`]: note });
  }
  return { home, titles };
}

/** One home is both the team's and the personal brain, so that every tool works on the same files as `brain_ask`. */
export default async function thinking({ data }) {
  const corpus = readCorpus(data);
  const questions = readQuestions(data).map(({ text }) => text);
  const { home, titles } = await notesHome(corpus);
  for (const [index, { title, text }] of corpus.filter((_, place) => place % 40 === 0).entries()) {
    const decision = approved(title, `## Decision\n\n${text.slice(0, 3000)}`);
    home.write(
      index % 5 ? { [`wiki/org/adrs/${index}.md`]: decision } : { [`wiki/org/constraints/${index}.md`]: constraint(title) },
    );
  }
  home.cli("status");
  const pi = await benchPi(home, { env: { PI_BRAIN_PERSONAL: home.root } });
  try {
    const question = (run) => ({ question: questions[run] });
    await timeTool(pi, "brain_ask", question);
    const ask = await timeTool(pi, "brain_ask", question);
    row("`brain_ask`, 10,000 notes", ms(ask));
    const title = (run) => titles[run * 601];
    const calls = [
      ["brain_memory", "append", (run) => ({ action: "append", file: "learnings", text: questions[run] })],
      ["brain_think", "", question],
      ["brain_note", "list", () => ({ action: "list" })],
      ["brain_note", "list by tag", (run) => ({ action: "list", tags: [`tag-${run}`] })],
      ["brain_note", "get", (run) => ({ action: "get", title: title(run) })],
      ["brain_note", "search", (run) => ({ action: "search", query: questions[run] })],
      ["brain_note", "add", (run) => ({ action: "add", title: `New ${run}`, text: questions[run] })],
      ["brain_note", "append", (run) => ({ action: "append", title: title(run), text: questions[run] })],
      ["brain_note", "finalize", (run) => ({ action: "finalize", title: title(run), text: questions[run] })],
    ];
    for (const [tool, action, inputOf] of calls) {
      const took = await timeTool(pi, tool, inputOf);
      row(`\`${tool}\` ${action}`.trim(), `${ms(took)}, ${times(took / ask)}`, "at most 2× `brain_ask`", took <= 2 * ask);
    }
  } finally {
    await pi.close();
  }
}
