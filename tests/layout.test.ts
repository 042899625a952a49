// The linter holds the layers and the cycles between files. This holds what it cannot see.
import { globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { PACKAGE } from "./support/home.ts";

const SOURCE = join(PACKAGE, "extensions/pi-brain");
const files = globSync("**/*.{ts,tsx}", { cwd: SOURCE });
const subjectOf = (file) => file.split("/").slice(0, 2).join("/");
const layerOf = (file) => file.split("/")[0];

/** The other subjects of its own layer that each subject imports, for types and late loads too. */
function importsBySubject() {
  const imports = new Map(files.map((file) => [subjectOf(file), new Set()]));
  for (const file of files) {
    for (const [, specifier] of readFileSync(join(SOURCE, file), "utf8").matchAll(/(?:from |import\()"(\.[^"]+)"/g)) {
      const target = join(dirname(file), specifier);
      if (layerOf(target) === layerOf(file) && subjectOf(target) !== subjectOf(file))
        imports.get(subjectOf(file)).add(subjectOf(target));
    }
  }
  return imports;
}

describe("the source's layout", () => {
  it("has at most 14 files in a folder", () => {
    const crowded = [...Map.groupBy(files, (file) => dirname(file))].filter(([, inside]) => inside.length > 14);
    expect(crowded.map(([folder]) => folder)).toEqual([]);
  });

  it("has no cycle between the subjects of a layer", () => {
    const imports = importsBySubject();
    const cycles = [];
    const done = new Set();
    const visit = (subject, trail) => {
      if (trail.includes(subject)) return cycles.push([...trail.slice(trail.indexOf(subject)), subject].join(" → "));
      if (done.has(subject)) return;
      for (const next of imports.get(subject) ?? []) visit(next, [...trail, subject]);
      done.add(subject);
    };
    for (const subject of imports.keys()) visit(subject, []);
    expect(cycles).toEqual([]);
  });

  it("names each folder of tests after a subject", () => {
    const subjects = files.map((file) => file.split("/")[1]);
    const acrossSubjects = ["faults", "tools"];
    const folders = new Set(globSync("*/**/*.test.ts", { cwd: join(PACKAGE, "tests") }).map(layerOf));
    expect([...folders].filter((folder) => ![...subjects, ...acrossSubjects].includes(folder))).toEqual([]);
  });
});
