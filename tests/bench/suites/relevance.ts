import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ask } from "../../../extensions/pi-brain/operations/search/ask.ts";
import { makeHome } from "../../support/home.ts";
import { readCorpus, readQuestions, row } from "../kit.ts";

const GOALS = { awsdocs: 0.755, cranfield: 0.39 };

const discounted = (gains) => gains.slice(0, 10).reduce((sum, gain, rank) => sum + gain / Math.log2(rank + 2), 0);

/** Mean nDCG@10 on every set in the data folder. Files are named by number, so that a path gives no answer away. */
export default async function relevance({ data }) {
  for (const name of readdirSync(data).filter((folder) => existsSync(join(data, folder, "qrels.tsv")))) {
    const home = await makeHome();
    const ids = new Map();
    for (const [index, { _id, title, text }] of readCorpus(data, name).entries()) {
      const path = `sources/d${index}.md`;
      ids.set(path, _id);
      home.write({ [path]: `# ${title}\n\n${text}\n` });
    }
    const rows = readFileSync(join(data, name, "qrels.tsv"), "utf8")
      .trim()
      .split(/\r?\n/)
      .slice(1);
    const labels = Map.groupBy(
      rows.map((line) => line.split("\t")),
      ([question]) => question,
    );
    const scores = [];
    for (const { _id, text } of readQuestions(data, name).filter((question) => labels.has(question._id))) {
      const gains = new Map(labels.get(_id).map(([, document, gain]) => [document, Number(gain)]));
      const { hits } = (await ask(home.context(), { question: text })).data;
      scores.push(
        discounted(hits.map(({ path }) => gains.get(ids.get(path)) ?? 0)) /
          (discounted([...gains.values()].sort((a, b) => b - a)) || 1),
      );
    }
    const mean = scores.reduce((sum, score) => sum + score) / scores.length;
    row(`nDCG@10, ${name}`, mean.toFixed(3), GOALS[name] && `at least ${GOALS[name]}`, !(mean < GOALS[name]));
  }
}
