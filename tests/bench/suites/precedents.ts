import { globSync } from "node:fs";
import { basename, join } from "node:path";
import { describePage } from "../../../extensions/pi-brain/core/catalog/describe.ts";
import { findSection } from "../../../extensions/pi-brain/core/markdown/headings.ts";
import { bodyOf } from "../../../extensions/pi-brain/core/markdown/split.ts";
import { findPrecedents } from "../../../extensions/pi-brain/core/precedents/precedents.ts";
import { rejectedKin } from "../../../extensions/pi-brain/operations/precedents/warnings.ts";
import { Folder, makeHome } from "../../support/home.ts";
import { row } from "../kit.ts";
import { withMeaning } from "../meaning.ts";
import { LABELS } from "../precedent-labels.ts";

const SETS = { "madr-decisions": "docs/decisions/0*.md", "existing-home": "wiki/*/adrs/*.md" };

const withStatus = (status, body) => `---\nkind: decision\nstatus: ${status}\n---\n${body}`;
const pageOf = (name, status, body) => describePage(`wiki/org/adrs/${name}`, withStatus(status, body));
const draftOf = (title, decision) => ({ title, body: `# ${title}\n\n## Decision\n\n${decision}\n` });

function readAdrs(data, set) {
  const folder = new Folder();
  folder.run("tar", ["xzf", join(data, `${set}.tar.gz`)]);
  return globSync(SETS[set], { cwd: folder.root })
    .sort()
    .map((path) => {
      const [name, body] = [basename(path), bodyOf(folder.read(path))];
      const [chosen, against, agreeing] = Object.entries(LABELS).find(([start]) => name.startsWith(start))?.[1] ?? [];
      // The list is read by a rule of its own, so that an option which the product overlooks counts as a miss.
      const list = findSection(body, /^(?:considered options|alternatives considered)$/i)?.text ?? "";
      const options = [...list.matchAll(/^(?:\*|\d\.|### \w —) (?:\*\*(.+?)\*\*|(.+))/gm)].map(([, bold, line]) =>
        (bold ?? line).replace(/\]\([^)]*\)|\[|\*\(chosen\)\*/g, ""),
      );
      const page = pageOf(name, "accepted", body);
      return { page, title: page.title, body, options, chosen, against, agreeing, rejected: pageOf(name, "rejected", body) };
    });
}

/** How often the warning about a rejected alternative is right, on real ADRs. `VERBOSE=1` lists each mistake. */
export default async function precedents({ data }) {
  for (const set of Object.keys(SETS)) {
    const adrs = readAdrs(data, set);
    const labelled = adrs.filter(({ against }) => against);
    const pages = adrs.map(({ page }) => page);
    /** A trial is a draft, the pages that the home holds, and the one that the draft is about, if any. */
    const measure = (name, isWanted, trials, kin = []) => {
      const results = trials.map(([{ title, body }, earlier, about], index) => ({
        body,
        found: findPrecedents(title, body, earlier, kin[index]).filter(({ page }) => !about || page === about),
      }));
      row(`${set}: ${name}`, `${results.filter(({ found }) => found.length > 0).length} of ${trials.length}`);
      if (!process.env.VERBOSE) return;
      for (const { body, found } of results.filter((result) => result.found.length > 0 !== isWanted))
        console.error(
          "   ",
          body
            .trim()
            .replace(/(?:# Proposal)?\s+## Decision/, "")
            .replace(/\s+/g, " ")
            .slice(0, 80),
          "←",
          found.map(({ rejected }) => rejected.slice(0, 70)).join(" | "),
        );
    };
    const verbatim = (isChosen) =>
      labelled.flatMap(({ page, options, chosen }) =>
        options
          .filter((option, index) => (index + 1 === chosen) === isChosen && !/^(?:Do nothing\.?|Don't do it\.)$/.test(option))
          .map((option) => [draftOf(option, option), pages, page]),
      );
    const reworded = (key, page) =>
      labelled.map((adr) => [draftOf("Proposal", adr[key]), adrs.map((other) => other[page]), adr[page]]);
    const crossed = (page) => adrs.map((adr) => [adr, adrs.filter((other) => other !== adr).map((other) => other[page])]);

    measure("hits on a rejected option, verbatim", true, verbatim(false));
    measure("hits on a rejected option, reworded", true, reworded("against", "page"));
    measure("false alarms on the chosen option, verbatim", false, verbatim(true));
    measure("false alarms on the chosen option, reworded", false, reworded("agreeing", "page"));
    measure("ADRs warned of, each against all the others", false, crossed("page"));
    measure("hits on what a rejected page proposed, reworded", true, reworded("agreeing", "rejected"));
    measure("ADRs warned of, were all the others rejected", false, crossed("rejected"));

    const home = await makeHome(
      Object.fromEntries(adrs.map(({ rejected, body }) => [rejected.path, withStatus("rejected", body)])),
    );
    await withMeaning(home, undefined, async () => {
      for (const [name, isWanted, trials] of [
        ["with meaning, hits on what a rejected page proposed, reworded", true, reworded("agreeing", "rejected")],
        ["with meaning, ADRs warned of, were all the others rejected", false, crossed("rejected")],
      ]) {
        const kin = [];
        for (const [{ title, body }] of trials) kin.push(await rejectedKin(home, title, body));
        measure(name, isWanted, trials, kin);
      }
    });
  }
}
