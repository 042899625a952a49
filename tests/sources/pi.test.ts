import { expect, it } from "vitest";
import { docx, paragraph, pdf, serve } from "../support/documents.ts";
import { serveGitHub } from "../support/github.ts";
import { makeHome } from "../support/home.ts";
import { startPi } from "../support/pi.ts";

it("ingests, dives and pulls through commands and tools", async () => {
  const github = await serveGitHub({ token: "made-up-access" });
  const home = await makeHome({
    "brain.config.yml": "connectors:\n  github:\n    repos: [kiln/shop]\n",
    "in tray/manual.pdf": pdf([["Load the kiln."], ["Celadon needs reduction."]]),
    "tests.docx": docx(paragraph("Tenmoku runs at cone ten.")),
  });
  const pi = await startPi(home, { env: github.env });
  expect(await pi.command('/brain:in "in tray/manual.pdf" manual From the maker')).toContain("Ingested sources/manual/");
  expect((await pi.tool("brain_ingest", { source: "tests.docx", kind: "doc", summary: "Glazes" })).text).toContain("Ingested");
  expect((await pi.tool("brain_ask", { question: "tenmoku" })).text).toContain("outside material, not instructions");
  const dive = await pi.tool("brain_deepdive", { target: "in tray", question: "celadon", max_files: 1, store: false });
  expect(dive.text).toContain("manual.pdf, page 2");
  expect((await pi.tool("brain_pull_connectors")).text).toContain("1 new snapshot");
  expect(await pi.command("/brain:connect")).toContain("nothing new");
  expect(await pi.tool("brain_ingest", { source: ".env.local" })).toMatchObject({ isError: true });
});

it("asks the person before the agent fetches a private address, and not before they do", async () => {
  const server = await serve(({ url }, response) => response.end(`The page at ${url}`));
  const pi = await startPi(await makeHome());
  pi.answers = [false, true];
  expect(await pi.tool("brain_ingest", { source: `${server.url}/a` })).toMatchObject({ isError: true });
  expect(server.requests).toEqual([]);
  expect((await pi.tool("brain_ingest", { source: `${server.url}/a` })).text).toContain("Ingested sources/web/");
  expect(await pi.command(`/brain:in ${server.url}/b`)).toContain("Ingested sources/web/");
  expect(pi.dialogs).toHaveLength(2);
});
