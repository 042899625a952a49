import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { cosines } from "../../../extensions/pi-brain/core/embedding/vectors.ts";
import { isCommonWord } from "../../../extensions/pi-brain/core/search/languages.ts";
import { ask } from "../../../extensions/pi-brain/operations/search/ask.ts";
import { withCatalog } from "../../../extensions/pi-brain/store/catalog/open.ts";
import { englishFiles } from "../../../extensions/pi-brain/store/catalog/text-index.ts";
import { asOneOperation } from "../../../extensions/pi-brain/store/disk/once.ts";
import { sharedEncoder } from "../../../extensions/pi-brain/store/embedding/encoder.ts";
import { VectorCache } from "../../../extensions/pi-brain/store/embedding/vector-cache.ts";
import { makeHome } from "../../support/home.ts";
import { readCorpus, readQuestions, row } from "../kit.ts";
import { withMeaning } from "../meaning.ts";

/** By words, and with meaning. */
const TOP_THREE = { reworded: [0.56, 0.78], plain: [0.9, 0.9], sloppy: [0.8, 0.8] };
const CALLED_UNANSWERABLE = [0.6, 0.8];

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const discounted = (gains) => gains.slice(0, 10).reduce((sum, gain, rank) => sum + gain / Math.log2(rank + 2), 0);
/** Files are named without their ids, so that a path gives no answer away. */
const pathOf = (index) => `sources/d${index}.md`;

function readSet(data, name) {
  const corpus = readCorpus(data, name);
  const paths = new Map(corpus.map(({ _id }, index) => [_id, pathOf(index)]));
  const lines = readFileSync(join(data, name, "qrels.tsv"), "utf8")
    .trim()
    .split(/\r?\n/)
    .slice(1);
  const labels = Map.groupBy(
    lines.map((line) => line.split("\t")),
    ([question]) => question,
  );
  const questions = readQuestions(data, name)
    .map(({ _id, text, type }) => ({
      text,
      type,
      gains: new Map(labels.get(_id)?.map(([, id, gain]) => [paths.get(id) ?? id, Number(gain)])),
    }))
    .filter(({ gains, type }) => gains.size > 0 || type === "unanswerable");
  return { corpus, questions };
}

function ndcg(questions, rankings) {
  const ideal = (gains) => discounted([...gains.values()].sort((a, b) => b - a)) || 1;
  return mean(
    questions.flatMap(({ gains }, index) =>
      gains.size > 0 ? discounted(rankings[index].map((path) => gains.get(path) ?? 0)) / ideal(gains) : [],
    ),
  );
}

/** The yardstick by words: Porter stems, the title four times, any word but the stop words. */
function rankByFts5({ corpus, questions }) {
  const database = new DatabaseSync(":memory:");
  database.exec("CREATE VIRTUAL TABLE t USING fts5 (title, text, tokenize = 'porter unicode61'); BEGIN");
  const insert = database.prepare("INSERT INTO t (rowid, title, text) VALUES (?, ?, ?)");
  for (const [index, { title, text }] of corpus.entries()) insert.run(index, title, text);
  const select = database.prepare("SELECT rowid FROM t WHERE t MATCH ? ORDER BY bm25(t, 4, 1) LIMIT 100");
  return questions.map(({ text }) => {
    const words = text.match(/[\p{L}\p{N}]+/gu).filter((word) => !isCommonWord(word, "english"));
    return select.all(words.map((word) => `"${word}"`).join(" OR ")).map(({ rowid }) => pathOf(rowid));
  });
}

/** The yardstick with meaning: reciprocal rank fusion of that ranking and each file's nearest chunk, on the same vectors. */
async function rankByFusion(home, questions, byFts5) {
  const files = await withCatalog(home, englishFiles);
  const held = await VectorCache.use(home, (cache) => new Map(cache.read(files.map(([, digest]) => digest))));
  const rankings = [];
  for (const [index, { text }] of questions.entries()) {
    const vector = await (await sharedEncoder())(text);
    const near = files
      .map(([path, digest]) => [path, Math.max(...cosines(vector, held.get(digest).vectors))])
      .sort((a, b) => b[1] - a[1]);
    const scores = new Map();
    for (const ranking of [byFts5[index], near.slice(0, 100).map(([path]) => path)])
      for (const [rank, path] of ranking.entries()) scores.set(path, (scores.get(path) ?? 0) + 1 / (61 + rank));
    rankings.push([...scores].sort((a, b) => b[1] - a[1]).map(([path]) => path));
  }
  return rankings;
}

/** Prints what questions with a type allow, and returns nDCG@10. All of it is of what `ask` returns, after its cut. */
async function measure(name, home, questions, way) {
  const answers = await asOneOperation(async () => {
    const all = [];
    for (const { text } of questions) all.push((await ask(home.context(), { question: text })).data);
    return all;
  });
  const rankings = answers.map(({ hits }) => hits.map(({ path }) => path));
  const trials = questions.map(({ type, gains }, index) => ({
    type,
    confident: answers[index].confident,
    isRight: rankings[index].slice(0, 3).some((path) => gains.get(path) > 0),
  }));
  const share = (label, some, isMet, goal) => {
    const value = mean(some.map((trial) => Number(isMet(trial))));
    if (some.length > 0)
      row(
        `${name}, ${way ? "with meaning" : "by words"}: ${label}`,
        `${value.toFixed(2)} of ${some.length}`,
        goal,
        value >= goal,
      );
  };
  const ofType = (wanted) => trials.filter(({ type }) => type === wanted);
  for (const [type, goals] of Object.entries(TOP_THREE))
    share(`${type}, in the top three`, ofType(type), ({ isRight }) => isRight, goals[way]);
  share("unanswerable, called so", ofType("unanswerable"), ({ confident }) => !confident, CALLED_UNANSWERABLE[way]);
  share(
    "right answers that stay confident",
    trials.filter(({ isRight }) => isRight),
    ({ confident }) => confident,
    0.85,
  );
  return ndcg(questions, rankings);
}

/** Every set in the data folder. Without `--vectors`, embedding `awsdocs` takes several minutes. */
export default async function relevance({ data, vectors }) {
  const results = [];
  for (const name of readdirSync(data).filter((folder) => existsSync(join(data, folder, "qrels.tsv")))) {
    const set = readSet(data, name);
    const home = await makeHome(
      Object.fromEntries(set.corpus.map(({ title, text }, index) => [pathOf(index), `# ${title}\n\n${text}\n`])),
    );
    const byFts5 = rankByFts5(set);
    const byWords = await measure(name, home, set.questions, 0);
    const withModel = await withMeaning(home, vectors && join(vectors, name), async () => [
      ndcg(set.questions, await rankByFusion(home, set.questions, byFts5)),
      await measure(name, home, set.questions, 1),
    ]);
    results.push([ndcg(set.questions, byFts5), byWords, ...withModel]);
    row(
      `${name}: nDCG@10 of FTS5 / by words / rank fusion / with meaning`,
      results
        .at(-1)
        .map((value) => value.toFixed(3))
        .join(" / "),
    );
  }
  const [fts5, words, fusion, meaning] = [0, 1, 2, 3].map((column) => mean(results.map((result) => result[column])));
  row("Mean nDCG@10 by words, over FTS5", (words - fts5).toFixed(3), "+0.015", words - fts5 >= 0.015);
  row("Mean nDCG@10 with meaning, over FTS5", (meaning - fts5).toFixed(3), "+0.04", meaning - fts5 >= 0.04);
  row("The same, over rank fusion", (meaning - fusion).toFixed(3), "ahead", meaning > fusion);
}
