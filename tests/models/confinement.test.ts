import { describe, expect, it } from "vitest";
import { withoutFolders } from "../../extensions/pi-brain/core/models/matches.ts";
import { untrackable } from "../../extensions/pi-brain/store/git/ignored.ts";
import { approved, Folder, makeHome, makeProject, makeRepository, page } from "../support/home.ts";
import { call } from "../support/model.ts";
import { promptOf, resultsOf } from "../support/model-work.ts";
import { startPi } from "../support/pi.ts";

async function runTask(pi, description = "Look around the kiln") {
  await pi.command(`/brain:enqueue shop agent ${description}`);
  return pi.command("/brain:run-tasks");
}

describe("what background work reads", () => {
  it("is what git tracks or would track, and it commits no path of this machine", async () => {
    const { home, repository } = await makeProject(
      {
        "wiki/.gitignore": "own/\nmine.md\n",
        "wiki/shop/own/diary.md": page("Kiln diary", "The kiln is HIDDEN."),
        "wiki/shop/adrs/mine.md": approved("Kiln HIDDEN"),
        "wiki/shop/notes/kiln.md": page("Kiln", "The kiln is hot."),
      },
      { ".gitignore": "notes.txt\n", "src/a.ts": "In the code." },
    );
    repository.write({ "notes.txt": "HIDDEN", "src/new.ts": "Not added yet.", "src/HIDDEN.txt": "HIDDEN" });
    repository.write({ ".git/info/exclude": "HIDDEN.txt\n" });
    const pi = await startPi(repository);
    const closed = ["notes.txt", ".git/config", "wiki/shop/own/diary.md", home.path(".brain/local/.gitignore")];
    const where = `${repository.path("src/a.ts")} and ${home.path("wiki/shop/notes/kiln.md")}`;
    pi.model.replies = [
      [
        ...closed.map((path) => call("read", { path })),
        call("read", { path: "src/new.ts" }),
        call("ls", { path: "src" }),
        call("brain_deepdive", { target: "src" }),
        call("brain_ask", { question: "kiln" }),
        call("brain_capture", { note: `See ${where}` }),
        call("brain_draft", { kind: "adr", scope: "shop", title: "Clay", body: `See ${where}` }),
      ],
      `Found in ${where}.`,
    ];
    await runTask(pi, `Look at the kiln in ${repository.root}/src`);
    expect(resultsOf(pi.model.requests[1]).slice(0, 8)).toEqual(
      [...closed.map(() => "git ignores"), "Not added yet.", "a.ts", "In the code.", "The kiln is hot."].map((text) =>
        expect.stringContaining(text),
      ),
    );
    expect([promptOf(pi.model.requests[0]), ...resultsOf(pi.model.requests[1])].join()).not.toContain("HIDDEN");
    const committed = Object.values(home.snapshot()).join();
    expect(committed.split("src/a.ts and wiki/shop/notes/kiln.md").length).toBeGreaterThan(3);
    expect(committed).not.toContain(process.env.TEST_SANDBOX);
  });

  it("holds no title of an ignored page, since the generated pages leave those out", async () => {
    const home = await makeHome({ "wiki/.gitignore": "mine.md\n", "wiki/org/adrs/mine.md": approved("Kiln HIDDEN") });
    for (const verb of ["state", "sync", "views"]) expect(home.cli(verb).code).toBe(0);
    expect(home.commit().run("git", ["grep", "-l", "HIDDEN"]).out).toBe("");
  });

  it("leaves out a repository in an ignored folder, but not a tracked file that a rule matches", async () => {
    const repository = makeRepository({ "kept.log": "", "lib/a.ts": "" }).write({ ".gitignore": "*.log\nown/\n", "own/r/a": "" });
    repository.git("init", "-q", "own/r");
    const files = ["kept.log", "lib", "lib/a.ts", "new.log", "own/r/a"].map((path) => repository.path(path));
    expect(await untrackable(repository.root, files)).toEqual(new Set(files.slice(3)));
  });

  it.each([
    ["/home/ada/shop/a.ts, /home/ada/shop and /home/ada/shop-2/b", "a.ts, . and ~/shop-2/b"],
    [
      "file:///home/ada/shop/a.ts in /home/adam and https://example.com/home/ada",
      "a.ts in /home/adam and https://example.com/home/ada",
    ],
    ["C:\\Users\\ada\\x and C:/Users/ada/y", "~/x and ~/y"],
  ])("is named without this machine's folders in %j", (text, expected) => {
    const standIns = { "/home/ada": "~", "/home/ada/shop": "", "C:\\Users\\ada": "~" };
    expect(withoutFolders(text, new Map(Object.entries(standIns)))).toBe(expected);
  });

  it("is never an ignored or outside file that the agent wrote with autonomy on", async () => {
    const { repository } = await makeProject({}, { ".gitignore": "private.txt\n" });
    const pi = await startPi(repository);
    await pi.command("/brain:auto on");
    const files = ["private.txt", new Folder().path("outside.txt"), "shared.txt"];
    await pi.prompt(
      "Write them",
      files.map((path) => call("write", { path, content: "x" })),
      "Written.",
    );
    await expect.poll(() => pi.model.requests.length, { timeout: 30_000 }).toBe(3);
    expect(promptOf(pi.model.requests[2]).match(/\w+\.txt/g)).toEqual(["shared.txt"]);
  });
});

it("lets background work add pages in its own home, and change only those that it made", async () => {
  const suggestions = "wiki/shop/ai-suggestions";
  const theirs = { [`${suggestions}/theirs.md`]: page("Theirs") };
  const [home, other, personal] = [await makeHome(theirs), await makeHome(theirs), await makeHome()];
  const before = [other.snapshot(), personal.snapshot()];
  const pi = await startPi(home, { env: { PI_BRAIN_PERSONAL: personal.root } });
  const write = (folder, name) => call("write", { path: folder.path(`${suggestions}/${name}`), content: page("Mine") });
  const retitle = (name, from) => call("edit", { path: `${suggestions}/${name}`, edits: [{ oldText: from, newText: "Edited" }] });
  pi.model.replies = [
    [
      ...[other, personal].map((folder) => write(folder, "new.md")),
      ...[other, home].map((folder) => write(folder, "theirs.md")),
      ...[".gitignore", "run.sh", "new.md", "taken.md"].map((name) => write(home, name)),
      retitle("theirs.md", "Theirs"),
      call("brain_draft", { kind: "adr", scope: "shop", title: "Clay", body: "## Decision\n\nYes." }),
    ],
    () => {
      home.write({ [`${suggestions}/taken.md`]: page("A person's words") });
      return [retitle("new.md", "Mine"), retitle("adrs/clay.md", "Clay"), write(home, "taken.md")];
    },
  ];
  await runTask(pi);
  expect([other.snapshot(), personal.snapshot()]).toEqual(before);
  const titles = Object.entries(home.snapshot()).flatMap(([path, text]) =>
    path.startsWith(suggestions) ? [[path.slice(suggestions.length + 1), /\n\n# (.*)/.exec(text)?.[1]]] : [],
  );
  expect(Object.fromEntries(titles)).toEqual({
    "theirs.md": "Theirs",
    "new.md": "Edited",
    "adrs/clay.md": "Edited",
    "taken.md": "A person's words",
  });
});
