import { approved, Folder, makeHome } from "../../support/home.ts";
import { measureCli, middle, ms, readCorpus, row, time, times } from "../kit.ts";

const ADRS = 500;

/** log4brains on the same texts. `LOG4BRAINS` names its program, since it takes minutes to install and to run. */
async function timePeer(program, adrs) {
  const project = new Folder().write({
    ".log4brains.yml": "project:\n  name: Bench\n  tz: UTC\n  adrFolder: ./docs/adr\n",
    "docs/adr/template.md": "# Title\n",
    "docs/adr/index.md": "# Decisions\n",
    ...Object.fromEntries(
      adrs.map(({ name, title, body }) => [
        `docs/adr/${name}.md`,
        `# ${title}\n\n- Status: accepted\n- Date: 2020-01-01\n\n${body}\n`,
      ]),
    ),
  });
  project.run("git", ["init", "-q"]);
  project.commit();
  return time(() => {
    const { code, all } = project.run(program, ["build", "--out", "site"], { NEXT_TELEMETRY_DISABLED: "1" });
    if (code !== 0) throw new Error(`log4brains failed: ${all.slice(-2000)}`);
  });
}

export default async function ({ data }) {
  const corpus = readCorpus(data, "rfcs");
  const adrs = Array.from({ length: ADRS }, (_, index) => {
    const { title, text } = corpus[index % corpus.length];
    // Whole paragraphs of a real proposal, to the length of a long ADR.
    return {
      name: `20200101-adr-${index}`,
      title: title || `Decision ${index}`,
      body: text.slice(0, text.indexOf("\n\n", 5000) + 1 || 5000),
    };
  });
  const home = await makeHome(
    Object.fromEntries(adrs.map(({ name, title, body }) => [`wiki/org/adrs/${name}.md`, approved(title, body)])),
  );
  const [first, ...later] = [0, 1, 2, 3].map((run) => measureCli(home, "publish", `site-${run}`).time);
  row(`\`publish\`, ${ADRS} ADRs`, `${ms(middle(later))}; the first run, which also indexes, ${ms(first)}`);
  if (!process.env.LOG4BRAINS) return;
  const peer = await timePeer(process.env.LOG4BRAINS, adrs);
  row(
    "`log4brains build` on the same ADRs, against that first run",
    `${ms(peer)}, ${times(peer / first)}`,
    "≥ 5×",
    peer >= 5 * first,
  );
}
