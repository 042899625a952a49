import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseSync } from "oxc-parser";
import { readBlocks } from "../../../extensions/pi-brain/core/intent/blocks.ts";
import { checkedType } from "../../../extensions/pi-brain/core/intent/declared-type.ts";
import { linkRepository } from "../../../extensions/pi-brain/store/repositories/links.ts";
import { listFolder } from "../../../extensions/pi-brain/store/sources/folder.ts";
import { applyChanges } from "../../../extensions/pi-brain/store/write/apply.ts";
import { adr, block, model } from "../../intent/support.ts";
import { Folder, makeHome, PACKAGE } from "../../support/home.ts";
import { measureCli, median, middle, ms, row, time, times } from "../kit.ts";

const BLOCKS = 200;

/** One exported interface of a file, as a block with the types that the code spells. */
function blockFrom(path, text) {
  for (const { declaration: node } of parseSync(path, text).program.body) {
    if (node?.type !== "TSInterfaceDeclaration" || node.extends.length > 0 || node.typeParameters) continue;
    const types = node.body.body.map(({ key, optional, typeAnnotation: type }) => [
      `${key?.name}${optional ? "?" : ""}`,
      key?.name && type && checkedType(text.slice(type.start + 1, type.end).trim()),
    ]);
    if (types.length > 1 && types.every(([, type]) => type))
      return [node.id.name, model(node.id.name, Object.fromEntries(types))];
  }
}

/** Blocks from as many different files as the repository allows, which is the most parsing that 200 blocks can cause. */
function blocksFrom(repository, paths) {
  const found = paths.filter((path) => !/\.d\.ts$|\.test\./.test(path)).map((path) => blockFrom(path, repository.read(path)));
  const all = [...new Map(found.filter(Boolean).map(([name, text]) => [name.toLowerCase(), text])).values()];
  return all.filter((_, index) => Math.floor((index * BLOCKS) / all.length) !== Math.floor(((index - 1) * BLOCKS) / all.length));
}

async function homeFor(repository, blocks) {
  const home = await makeHome();
  for (const [page, own] of Map.groupBy(blocks, (_, index) => Math.floor(index / 5)))
    home.write({ [`wiki/shop/adrs/${page}.md`]: adr(own) });
  await applyChanges(home, [linkRepository("shop", repository.root)]);
  return home;
}

function measure(home, ...args) {
  const runs = Array.from({ length: 4 }, () => measureCli(home, ...args)).slice(1);
  return {
    time: middle(runs.map((run) => run.time)),
    megabytes: Math.max(...runs.map((run) => run.megabytes)),
    out: runs[0].out,
  };
}

/** Ten times the input should take about ten times as long, whether the block is sound or not. */
async function parserGrowth() {
  const inputs = {
    fields: (size) =>
      block(
        "data_model",
        "a",
        `fields:\n${Array.from({ length: size }, (_, n) => `  - { name: f${n}, type: date }\n`).join("")}`,
      ),
    faults: (size) => block("data_model", "a", `fields:\n${"  - name: a\n".repeat(size)}`),
    blocks: (size) => model("A", { id: "string" }).repeat(size),
  };
  for (const [name, textOf] of Object.entries(inputs)) {
    const timeOf = (text) => median((run) => readBlocks("a.md", text + run), 3);
    const [few, many] = [await timeOf(textOf(1000)), await timeOf(textOf(10_000))];
    row(`Reading 1,000 and 10,000 ${name}`, `${ms(few)}, ${ms(many)}`);
  }
}

export default async ({ repo }) => {
  await parserGrowth();
  const small = new Folder().write({ "src/cart.ts": "export interface Cart { id: number }\n" });
  const smallHome = await homeFor(small, [model("Cart", { id: "string" })]);
  for (const verb of ["build", "diff", "sync-code"])
    row(`\`${verb}\`, 1 block, 1 file`, ms(measure(smallHome, verb, "shop", "types").time));
  if (!repo) return row("`diff` on a real repository", "not run: give --repo");

  const repository = new Folder(repo);
  const paths = listFolder(repo).files.filter((path) => /\.tsx?$/.test(path));
  const blocks = blocksFrom(repository, paths);
  const home = await homeFor(repository, blocks);
  row(`\`build\`, ${blocks.length} blocks`, ms(measure(home, "build", "shop", "types").time));
  const diff = measure(home, "diff", "shop", "types", "--json");
  const { drift, unchecked } = JSON.parse(diff.out);
  row(`\`diff\`, ${blocks.length} blocks, ${paths.length} TypeScript files`, ms(diff.time));
  row("Its peak memory", `${diff.megabytes} MB`, "at most 400 MB", diff.megabytes <= 400);
  row("Its false alarms, since the blocks were copied from the code", `${drift.length}, and ${unchecked.length} unchecked`);

  const compilers = [repo, PACKAGE].map((root) => join(root, "node_modules/typescript")).filter(existsSync);
  for (const [index, folder] of compilers.entries()) {
    const { version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const took = await time(() =>
      repository.run(process.execPath, ["--max-old-space-size=6000", join(folder, "bin/tsc"), "--noEmit"]),
    );
    const ratio = diff.time / took;
    row(
      `\`diff\` against \`tsc --noEmit\` ${version} (${ms(took)})`,
      times(ratio),
      ...(index === 0 ? ["at most 0.50×", ratio <= 0.5] : []),
    );
  }
};
