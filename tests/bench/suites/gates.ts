import { approved, constraint, makeRepository } from "../../support/home.ts";
import { benchPi, corpusHome, median, ms, row, times, timeTool, timeToStat } from "../kit.ts";

const RULES = [
  (area) => ({ globs: [`src/area-${area}/schema/**`] }),
  (area) => ({ globs: ["src/**"], forbid: [`legacy${area}\\.\\w+\\(`] }),
  (area) => ({ commands: [`deploy .*--zone ${area}\\b`] }),
  () => ({}),
];
const code = (seed) =>
  Array.from({ length: 120 }, (_, line) => `export const value${line} = compute(${seed}, "line ${line}");\n`).join("");

export default async function gates({ data }) {
  const home = await corpusHome(data);
  const fileOf = (index) => `src/area-${index % 200}/file-${index}.ts`;
  const repository = makeRepository(Object.fromEntries(Array.from({ length: 2000 }, (_, index) => [fileOf(index), code(index)])));
  for (let area = 0; area < 200; area++)
    home.write({ [`wiki/shop/constraints/rule-${area}.md`]: constraint(`Rule ${area}`, RULES[area % 4](area)) });
  home.write({ "wiki/shop/bets/bet.md": approved("Bet", "Go.", { kind: "bet", authorizes: ["src/**"] }) });
  repository.cli("link", "shop", "--home", home.root);
  repository.commit().cli("sync");

  const stat = await timeToStat(home);
  const [pi, bare] = [await benchPi(repository), await benchPi(repository, { bare: true })];
  await pi.tool("read", { path: fileOf(1) });
  const calls = {
    "The gate on a write": ["write", (run) => ({ path: fileOf(1), content: code(run) })],
    "The comparison around a shell call": ["bash", () => ({ command: "true" })],
  };
  for (const [measure, call] of Object.entries(calls)) {
    const cost = (await timeTool(pi, ...call)) - (await timeTool(bare, ...call));
    row(
      `${measure}, 200 constraints`,
      `${ms(cost)} over bare pi; a stat of every file ${ms(stat)}: ${times(cost / stat)}`,
      "at most 2×",
      cost <= 2 * stat,
    );
  }
  await Promise.all([pi.close(), bare.close()]);

  for (let index = 0; index < 100; index++) repository.write({ [fileOf(index)]: code(-index - 1) });
  repository.git("add", "-A");
  const ask = await median(() => repository.cli("ask", "How do I encrypt a volume?"));
  const check = await median(() => repository.cli("check", "--staged"));
  row(
    "`check --staged`, 100 files",
    `${ms(check)}; \`pi-brain ask\` ${ms(ask)}: ${times(check / ask)}`,
    "at most 2×",
    check <= 2 * ask,
  );
}
