import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createDocument } from "@mixmark-io/domino";
import MarkdownIt from "markdown-it";
import { redact } from "../../../extensions/pi-brain/core/secrets/redact.ts";
import { readArticle } from "../../../extensions/pi-brain/core/sources/html.ts";
import { EXAMPLES } from "../../secrets/examples.ts";
import { ms, readCorpus, row, time } from "../kit.ts";

const percent = (part, whole) => `${((100 * part) / whole).toFixed(2)}%`;

/** Both rates of redaction, and the share of a web page's words that an ingest keeps. */
export default async function intake({ data }) {
  for (const name of ["rfcs", "awsdocs"]) await falseAlarms(name, readCorpus(data, name));
  const rfcs = readCorpus(data, "rfcs");
  await planted(rfcs);

  const markdown = new MarkdownIt();
  const around = (article) =>
    `<header><a href="/">Home</a></header><nav><a href="/a">All</a></nav><div>${article}</div><footer>©</footer>`;
  const articles = rfcs.map(({ text }) => markdown.render(text));
  await wordsKept(
    "RFCs as web pages",
    articles.map((article) => [around(article), article]),
    true,
  );
  // The test pages of mozilla/readability, each with the article that its maintainers expect.
  const saved = join(data, "web-pages");
  const pair = (page) => ["source.html", "expected.html"].map((file) => readFileSync(join(saved, page, file), "utf8"));
  if (existsSync(saved)) await wordsKept("saved web pages", readdirSync(saved).map(pair), false);
}

async function falseAlarms(name, corpus) {
  const changed = [];
  const took = await time(async () => {
    for (const { text } of corpus) changed.push((await redact(text)).lines.length);
  });
  const lines = changed.reduce((sum, amount) => sum + amount);
  const measured = `${lines} lines in ${changed.filter(Boolean).length} of ${corpus.length} files, ${ms(took)}`;
  row(`Redaction changes in ${name}`, measured, ...(name === "rfcs" ? ["only credentials", lines === 0] : []));
}

/** Generated values, in each form of the examples, between two paragraphs of real text. */
async function planted(corpus) {
  let seed = 1;
  const pick = (alphabet, length) =>
    Array.from({ length }, () => {
      seed = (seed * 48_271) % 2_147_483_647;
      return alphabet[seed % alphabet.length];
    }).join("");
  const base62 = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
  const keys = [() => pick(base62, 20), () => pick(base62, 40), () => pick("0123456789abcdef", 32)];
  const passwords = [...keys, () => pick(base62, 10), () => pick(base62, 5) + pick("!#%^*", 1) + pick(base62, 6)];
  let [all, found] = [0, 0];
  for (const form of EXAMPLES.filter((example) => example.split("«").length === 2)) {
    for (const generate of /pass|pw/i.test(form.replace(/«.*»/, "")) ? passwords : keys) {
      for (let copy = 0; copy < 10; copy++, all++) {
        const [value, { text }] = [generate(), corpus[all % corpus.length]];
        const page = `${text.slice(0, 500)}\n\n${form.replace(/«.*»/, () => value)}\n\n${text.slice(500, 1000)}`;
        found += Number(!(await redact(page)).text.includes(value));
      }
    }
  }
  row("Planted secrets that are redacted", `${percent(found, all)} of ${all}`);
}

async function wordsKept(name, pairs, isArticle) {
  const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
  let [all, kept, whole] = [0, 0, 0];
  for (const [page, article] of pairs) {
    const { title, text } = await readArticle(page, async () => {});
    const have = Map.groupBy(wordsOf(`${title} ${text}`), (word) => word);
    const { body } = createDocument(article.replace(/<(svg|style|script)\b.*?<\/\1>/gs, "").replaceAll("<", " <"));
    const wanted = wordsOf(body.textContent);
    const letters = wordsOf(`${title} ${text}`).join("");
    // A word that markup splits is joined again in the text.
    const found = wanted.filter((word) => have.get(word)?.pop() || (!have.has(word) && letters.includes(word))).length;
    [all, kept, whole] = [all + wanted.length, kept + found, whole + Number(found === wanted.length)];
  }
  row(
    `Words kept of ${pairs.length} ${name}`,
    `${percent(kept, all)}, and all in ${whole}`,
    ...(isArticle ? ["all", kept === all] : []),
  );
}
