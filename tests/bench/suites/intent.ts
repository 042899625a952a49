import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readBlocks } from "../../../extensions/pi-brain/core/intent/blocks.ts";
import { isAmbient, isTest, withFiles } from "../../../extensions/pi-brain/core/intent/checkout.ts";
import { draftBlocks } from "../../../extensions/pi-brain/core/intent/draft/blocks.ts";
import { planPatch } from "../../../extensions/pi-brain/core/intent/patch/plan.ts";
import { TARGETS } from "../../../extensions/pi-brain/core/intent/targets.ts";
import { Project } from "../../../extensions/pi-brain/core/intent/typescript/project.ts";
import { openCheckout } from "../../../extensions/pi-brain/store/intent/checkout.ts";
import { linkRepository } from "../../../extensions/pi-brain/store/repositories/links.ts";
import { applyChanges } from "../../../extensions/pi-brain/store/write/apply.ts";
import { adr, block, intentOf, model } from "../../intent/support.ts";
import { Folder, makeHome } from "../../support/home.ts";
import { measureCli, median, middle, ms, row, time, times } from "../kit.ts";
import { changesTo } from "../seeded-changes.ts";

const CHANGES = Number(process.env.BENCH_CHANGES ?? 100);
const PATCHES = Number(process.env.BENCH_PATCHES ?? 10);
const FROM = process.env.BENCH_FROM ?? "src";

async function homeFor(repository, blocks) {
  const home = await makeHome({ "wiki/shop/adrs/code.md": adr(blocks) });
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

/** The repository's own `tsc --noEmit`: the codes and files of its errors, and its time. */
async function compile(repository) {
  const folders = FROM.split("/").map((_, index, parts) => parts.slice(0, index).join("/"));
  const config = folders
    .reverse()
    .flatMap((folder) => [join(folder, "tsconfig.app.json"), join(folder, "tsconfig.json")])
    .find((path) => repository.has(path));
  const args = [repository.path("node_modules/typescript/bin/tsc"), "--noEmit", "--incremental", "false", "-p", config];
  let out = "";
  const took = await time(() => ({ out } = repository.run(process.execPath, ["--max-old-space-size=6000", ...args])));
  return { took, errors: out.match(/^\S+(?=\()|error TS\d+/gm)?.length ?? 0 };
}

/** Evenly spread over the kinds of change and the files, and the same in every run. */
function sample(changes, amount) {
  const kinds = [...Map.groupBy(changes, ({ what }) => what).values()];
  const ranked = kinds.flatMap((same) =>
    same.map((change, index) => ({ change, rank: ((index * 0.618) % 1) * same.length ** 0.5 })),
  );
  return ranked
    .sort((a, b) => a.rank - b.rank)
    .slice(0, amount)
    .map(({ change }) => change);
}

/** Makes each change in memory, and patches some of them. Only a patch is written to the disk, for `tsc`, and then taken back. */
async function seedChanges(repository, checkout, paths, intent, compiled) {
  const project = Project.of(checkout);
  const read = (name) => (project.names.get(name) ?? []).map(checkout.read);
  const tally = { drift: 0, unchecked: 0, passed: [], patched: 0, refused: 0, broke: [] };
  for (const { what, path, line, after } of sample(
    paths.flatMap((each) => changesTo(each, checkout.read(each), read)),
    CHANGES,
  )) {
    const subject = { intent, checkout: withFiles(checkout, new Map([[path, after]])), areaOf: () => undefined };
    const target = what.startsWith("route") ? TARGETS.openapi : TARGETS.types;
    const findings = target.compare(subject);
    // A type that no block names may still be the body of a route.
    const all =
      findings.drift.length > 0 || target === TARGETS.openapi ? findings : TARGETS.openapi.compare(subject).add(findings);
    if (all.drift.length > 0) tally.drift++;
    else if (all.unchecked.length > 0) tally.unchecked++;
    else tally.passed.push(`${what} at ${path}:${line}`);

    if (!compiled || tally.patched >= PATCHES || !findings.drift.some(({ fix }) => typeof fix !== "string")) continue;
    const { edits } = planPatch(subject, target, findings, () => true);
    tally[edits.length > 0 ? "patched" : "refused"]++;
    const patched = Object.fromEntries([[path, after], ...edits.map((edit) => [edit.path, edit.after])]);
    const original = Object.fromEntries(Object.keys(patched).map((each) => [each, checkout.read(each) ?? ""]));
    if (edits.length === 0 || Object.keys(patched).every((each) => patched[each] === original[each])) continue;
    try {
      const before = await compile(repository.write({ [path]: after }));
      if ((await compile(repository.write(patched))).errors > before.errors) tally.broke.push(`${what} at ${path}:${line}`);
    } finally {
      repository.write(original);
    }
  }
  return tally;
}

/** `--repo` is a server with its dependencies installed. Blocks are drafted from its Prisma schema and all of `BENCH_FROM`. */
export default async ({ repo }) => {
  if (!repo) {
    await parserGrowth();
    const small = new Folder().write({ "src/cart.ts": "export interface Cart { id: number }\n" });
    const smallHome = await homeFor(small, [model("Cart", { id: "string" })]);
    for (const verb of ["build", "diff", "sync-code"])
      row(`\`${verb}\`, 1 block, 1 file`, ms(measure(smallHome, verb, "shop", "types").time));
    return row("`diff` on a real server", "not run: give --repo");
  }
  const repository = new Folder(repo);
  const checkout = openCheckout(repo, () => false);
  const paths = checkout.paths.filter(
    (path) => (path.startsWith(`${FROM}/`) ? /\.(?:ts|prisma)$/ : /\.prisma$/).test(path) && !isTest(path) && !isAmbient(path),
  );
  const { text, drafted, leftOut } = draftBlocks(checkout, paths, []);
  const diff = measure(await homeFor(repository, [`${text}\n`]), "diff", "shop", "--json");
  const { drift, unchecked } = JSON.parse(diff.out);
  const bodies = leftOut.filter(({ name }) => name.includes(": ")).length;
  row(
    `Parts drafted from ${paths.length} files`,
    `${drafted.length}; left out: ${leftOut.length - bodies} parts, and ${bodies} bodies or queries`,
  );
  row(
    "Their drift, and what is unchecked",
    `${drift.length}, ${unchecked.length}`,
    "none, at most 5%",
    drift.length === 0 && unchecked.length <= drafted.length / 20,
  );

  const manifest = join(repo, "node_modules/typescript/package.json");
  const runs = [];
  while (existsSync(manifest) && runs.length < 3) runs.push(await compile(repository));
  const [, compiled] = runs.sort((a, b) => a.took - b.took);
  row("`diff`, every target", `${ms(diff.time)}, ${diff.megabytes} MB`);
  if (compiled) {
    const goal = compiled.took > 5000 ? ["at most 0.50×", diff.time <= compiled.took / 2] : [];
    row(
      `Against \`tsc --noEmit\` ${JSON.parse(readFileSync(manifest, "utf8")).version} (${ms(compiled.took)})`,
      times(diff.time / compiled.took),
      ...goal,
    );
  }
  const tally = await seedChanges(repository, checkout, paths, intentOf(`${text}\n`), compiled);
  row(
    "Seeded changes: drift, unchecked, passed",
    `${tally.drift}, ${tally.unchecked}, ${tally.passed.length} ${tally.passed.join("; ")}`,
    "none passed",
    tally.passed.length === 0,
  );
  row(
    "Patches: made, refused, with more errors",
    `${tally.patched}, ${tally.refused}, ${tally.broke.length} ${tally.broke.join("; ")}`,
    "none with more",
    tally.broke.length === 0,
  );
};
