import { rmSync } from "node:fs";
import { addItemsOnce, itemId } from "../../../extensions/pi-brain/core/inbox/items.ts";
import { approved, makeHome } from "../../support/home.ts";
import { measureCli, ms, row, times } from "../kit.ts";

const SIZE = 9_000_000;
const repeated = (piece) => piece.repeat(SIZE / Buffer.byteLength(piece));
const numbered = (pieceOf) => Array.from({ length: SIZE / pieceOf("0000").length }, (_, n) => pieceOf(n.toString(36))).join("");

/** Pages just under the limit, each the worst case for one part of reading. */
const PAGES = {
  headings: () => repeated("# a\n"),
  "underlined headings": () => repeated("a\n=\n"),
  "one long line": () => repeated("the kiln is hot "),
  "one line of different words": () => numbered((n) => `w${n} `),
  "one word": () => repeated("a"),
  Chinese: () => repeated("窑炉很热"),
  "blank lines": () => `[[a]]\n<p>\n${repeated("\n")}`,
  "one link, repeated": () => repeated("[[a]] "),
  "different dead links": () => numbered((n) => `[[${n}]]\n`),
  "list items": () => `[[a]]\n<p>\n\n${repeated("- a\n")}`,
  "one quote": () => `[[a]]\n<p>\n\n${repeated("> a\n")}`,
  "one table": () => `[[a]]\n\n|a|b|\n|-|-|\n${repeated("|a|b|\n")}`,
  "code blocks": () => `\`\`\`intent:x\n\`\`\`\n${repeated("```\n```\n")}`,
};

async function groomTime(amount) {
  const items = Array.from({ length: amount }, (_, index) => {
    const summary = `Order clay for batch ${index}`;
    return { id: itemId(summary, String(index).padStart(6, "0")), date: "2020-01-01", kind: "task", scope: "org", summary };
  });
  const home = await makeHome({ "wiki/_state/inbox.md": addItemsOnce(items).amend(undefined) });
  return measureCli(home, "groom", "--yes").time;
}

export default async function growth() {
  const [few, many] = [await groomTime(1000), await groomTime(10_000)];
  row("groom, 1,000 and 10,000 old items", `${ms(few)} and ${ms(many)}: ${times(many / few)}`, "at most 12×", many <= 12 * few);
  for (const [name, bodyOf] of Object.entries(PAGES)) {
    const home = await makeHome({ "wiki/org/adrs/large.md": approved("Large", bodyOf()) });
    const runs = [measureCli(home, "sync"), measureCli(home, "ask", "large kiln a")];
    const megabytes = Math.max(...runs.map((run) => run.megabytes));
    const each = runs.map((run) => `${run.megabytes} MB in ${ms(run.time)}`).join(", ");
    row(`sync, then ask: a 9 MB page of ${name}`, each, "at most 500 MB", megabytes <= 500);
    rmSync(home.root, { recursive: true });
  }
}
