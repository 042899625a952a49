// npm run bench -- <data folder> [--peer <qmd command>] [--only search,gates] [--repo <TypeScript checkout>]
//   [--vectors <folder that keeps vectors between runs>] [--transformers <folder where @huggingface/transformers is installed>]
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { enterSandbox } from "../support/sandbox.ts";

const text = { type: "string" } as const;
const { values, positionals } = parseArgs({
  options: { peer: text, only: text, repo: text, vectors: text, transformers: text },
  allowPositionals: true,
});
const suites = readdirSync(new URL("suites/", import.meta.url)).map((file) => file.replace(/\.ts$/, ""));
if (!positionals[0]) {
  console.error(`Usage: npm run bench -- <data folder> [--peer <qmd command>] [--repo <checkout>] [--only ${suites.join(",")}]`);
  process.exit(2);
}

process.on("exit", enterSandbox());
const from = process.env.INIT_CWD ?? ".";
const options = {
  data: resolve(from, positionals[0]),
  peer: values.peer,
  vectors: values.vectors && resolve(from, values.vectors),
  transformers: values.transformers && resolve(from, values.transformers),
  repo: values.repo && resolve(from, values.repo),
};
console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}`);
for (const name of values.only?.split(",") ?? suites) {
  console.log(`\n## ${name}\n\n| Measure | Measured | Goal |\n|---|---|---|`);
  await (await import(`./suites/${name}.ts`)).default(options);
}
