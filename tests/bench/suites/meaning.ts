import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { chunksOf } from "../../../extensions/pi-brain/core/embedding/chunks.ts";
import { loadEncoder } from "../../../extensions/pi-brain/store/embedding/encoder.ts";
import { makeHome } from "../../support/home.ts";
import { benchPi, measureCli, median, ms, readCorpus, readQuestions, row, time, times, timeTool } from "../kit.ts";
import { withMeaning } from "../meaning.ts";

const SAMPLE_STEP = 100;
const BATCH = 32;

async function timeQuestions(home, questions) {
  const command = await median((run) => home.cli("ask", questions[run * 6]));
  const pi = await benchPi(home);
  const tool = await timeTool(pi, "brain_ask", (run) => ({ question: questions[run * 3] }));
  await pi.close();
  return { command, tool };
}

/** Transformers.js as it comes, one text at a time and in batches. The quicker counts. Two versions of the runtime cannot share a process. */
function timePeer(folder, texts) {
  const program = `
    import { readFileSync } from "node:fs";
    import { pipeline } from "@huggingface/transformers";
    const texts = JSON.parse(readFileSync(0, "utf8"));
    const extract = await pipeline("feature-extraction", "Xenova/all-MiniLM-L6-v2");
    const times = [];
    for (const size of [1, ${BATCH}]) {
      const start = performance.now();
      for (let at = 0; at < texts.length; at += size) await extract(texts.slice(at, at + size), { pooling: "mean", normalize: true });
      times.push(performance.now() - start);
    }
    console.log(String(Math.min(...times)));`;
  const options = { cwd: folder, input: JSON.stringify(texts), env: { ...process.env, ORT_DISABLE_TELEMETRY: "1" } };
  return Number(
    String(execFileSync(process.execPath, ["--input-type=module", "-e", program], options))
      .trim()
      .split("\n")
      .at(-1),
  );
}

/** On `awsdocs`, laid out as in the suite `relevance`, so that `--vectors` serves both. */
export default async function meaning({ data, vectors, transformers }) {
  const files = readCorpus(data).map(({ title, text }, index) => ({
    path: `sources/d${index}.md`,
    title,
    body: `# ${title}\n\n${text}\n`,
  }));
  const homeOf = (some) => makeHome(Object.fromEntries(some.map(({ path, body }) => [path, body])));
  const home = await homeOf(files);
  const questions = readQuestions(data).map(({ text }) => text);
  const byWords = await timeQuestions(home, questions);
  await withMeaning(home, vectors && join(vectors, "awsdocs"), async () => {
    const withModel = await timeQuestions(home, questions);
    for (const [name, key, goal] of [
      ["in a running pi", "tool", 12],
      ["as a command", "command", 5],
    ]) {
      const ratio = withModel[key] / byWords[key];
      row(
        `A question with meaning, ${name}`,
        `${ms(withModel[key])}; by words ${ms(byWords[key])}: ${times(ratio)}`,
        `at most ${goal}×`,
        ratio <= goal,
      );
    }

    const sample = files.filter((_, index) => index % SAMPLE_STEP === 0);
    const texts = sample.flatMap((file) => chunksOf(file).map(({ text }) => text));
    const encode = await loadEncoder("all cores");
    const own = await time(async () => {
      for (const text of texts) await encode(text);
    });
    const peer = transformers && timePeer(transformers, texts);
    const beside = peer ? `; Transformers.js ${ms(peer)}: ${times(peer / own)} faster` : "";
    row(`Embedding ${texts.length} passages`, ms(own) + beside, "2× faster", peer && peer / own >= 2);
    const { megabytes } = measureCli(await homeOf(sample), "embed");
    row(`Peak memory of \`embed\`, ${sample.length} files`, `${megabytes} MB`, "1 GB", megabytes <= 1024);
  });
}
