import type { Fact, Facts } from "../../core/gates/tampering.ts";
import type { Catalog } from "./catalog.ts";

function facts(catalog: Catalog): Facts {
  const rows = catalog.select<Fact>(`
    SELECT path, kind, status, seal, digest,
      iif(seal = 'valid', (SELECT json ->> '$.fields.approved.digest' FROM details WHERE id = files.id), NULL) AS approval
    FROM files WHERE seal != 'none' OR kind = 'constraint' OR path GLOB 'sources/*'`);
  return new Map(rows.map((row) => [row.path, row]));
}

/** The same object for as long as no file changes. */
export const factsOf = (catalog: Catalog): Facts => catalog.remember(facts);
