import { approved, constraint, makeProject } from "../support/home.ts";

/** A linked repository under one rule of each sort, with every host set up. */
export async function agentsProject() {
  const project = await makeProject(
    {
      "wiki/shop/constraints/no-floats.md": constraint("No floats for money", { globs: ["src/**"], forbid: ["parseFloat"] }),
      "wiki/shop/constraints/schema.md": constraint("The schema is guarded", { globs: ["db/**"] }),
      "wiki/shop/constraints/deploys.md": constraint("People deploy", { commands: ["touch deployed"] }),
      "wiki/shop/adrs/postgres.md": approved(
        "Keep the catalogue in Postgres",
        "## Decision\n\nThe catalogue stays in Postgres.\n\n## Alternatives considered\n\n- MongoDB: no transactions across orders.",
        { applies_to: ["catalogue/**"] },
      ),
    },
    { "src/price.ts": "export const price = 1;\n", "catalogue/store.ts": "export {};\n", "db/schema.sql": "-- tables\n" },
  );
  project.repository.cli("agents", "install", "--yes");
  project.repository.commit("Set the agents up");
  return project;
}
