import { describe, expect, it } from "vitest";
import { Folder, makeRepository, page } from "../support/home.ts";

const CONTENT = {
  "brain.config.yml": 'org: "Kilnworks" # ours\ntemplate_version: "v0.2.0"\n',
  "wiki/org/notes/kiln.md": page("Kiln"),
  "sources/doc/a.md": "A source.\n",
  "AGENTS.md": "Our rules.\n",
};
const TOOL = {
  "package.json": '{\n  "name": "pi-brain",\n  "version": "0.2.0"\n}\n',
  "extensions/pi-brain/index.ts": "// the extension\n",
  "tools/brain-sync.mjs": "// sync\n",
  "tools/brain-links.mjs": "// links\n",
  "tests/load.test.ts": "// a test\n",
  "skills/brain-tend/SKILL.md": "Stock.\n",
  "prompts/brain-base.md": "Stock.\n",
};
const CUSTOM = {
  "prompts/brain-base.md": "Ours.\n",
  "skills/glaze/SKILL.md": "Ours.\n",
  "tools/brain-links.mjs": "// ours\n",
  "tools/backup.sh": "# ours\n",
  "extensions/ours.ts": "// ours\n",
};

describe("migrate", () => {
  it("removes what was released, and keeps content and everything customised", () => {
    const clone = makeRepository({ ...CONTENT, ...TOOL });
    clone.git("tag", "v0.2.0");
    clone.write(CUSTOM).write({ ".git/hooks/pre-commit": "#!/bin/sh\nnode tools/brain-sync.mjs\n" });
    const before = clone.snapshot();
    expect(clone.cli("migrate", "--dry-run").out).toContain("- skills/glaze/SKILL.md");
    expect(clone.cli("migrate", { AI_AGENT: "pi" }).code).toBe(2);
    expect(clone.snapshot()).toEqual(before);

    expect(clone.cli("migrate").out).toContain("content-only");
    expect(clone.snapshot()).toMatchObject({
      ...CONTENT,
      ".brain/overrides/prompts/brain-base.md": "Ours.\n",
      ".brain/overrides/skills/glaze/SKILL.md": "Ours.\n",
      ".brain/legacy/tools/brain-links.mjs": "// ours\n",
      "tools/backup.sh": "# ours\n",
      "extensions/ours.ts": "// ours\n",
    });
    expect(
      [...Object.keys(TOOL), "skills", "tests", ".brain/overrides/skills/brain-tend"].filter((path) => clone.has(path)),
    ).toEqual([]);
    expect(clone.commit("Migrate").cli("sync").code).toBe(0);
    expect(clone.read(".git/hooks/pre-commit")).not.toContain("brain-sync");
    expect(clone.cli("migrate").out).toContain("nothing to migrate");
  });

  it("sets aside what came after the release or names the old tool, and gives the package's AGENTS.md", () => {
    const clone = makeRepository({ ...CONTENT, ...TOOL });
    clone.git("tag", "v0.2.0");
    const later = { "skills/brain-enola/SKILL.md": "Later.\n", "tools/lib/frontmatter.mjs": "// later\n" };
    clone
      .write({ ...later, "AGENTS.md": "Run tools/brain-sync.mjs.\n" })
      .commit()
      .cli("migrate");
    for (const [path, text] of Object.entries(later)) expect(clone.read(`.brain/legacy/${path}`)).toBe(text);
    expect(clone.read(".brain/legacy/AGENTS.md.old")).toContain("brain-sync");
    expect(clone.read("AGENTS.md")).not.toContain("brain-sync");
    expect(clone.json("update").kept).toEqual([]);
  });

  it("sets aside what it cannot prove to be stock", () => {
    const squashed = makeRepository({ ...CONTENT, ...TOOL, ...CUSTOM });
    squashed.cli("migrate");
    expect(squashed.read(".brain/legacy/prompts/brain-base.md")).toBe("Ours.\n");
    expect(squashed.read(".brain/overrides/skills/glaze/SKILL.md")).toBe("Ours.\n");
    expect(squashed.read(".brain/legacy/tools/brain-links.mjs")).toBe("// ours\n");
    expect(squashed.read("tools/backup.sh")).toBe("# ours\n");

    const withoutGit = new Folder().write({ ...CONTENT, ...TOOL });
    expect(withoutGit.json("migrate").removed).toEqual([]);
    expect(withoutGit.has(".brain/legacy/extensions/pi-brain/index.ts")).toBe(true);
  });
});
