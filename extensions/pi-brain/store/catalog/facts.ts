import type { Facts } from "../../core/gates/tampering.ts";
import type { Catalog } from "./catalog.ts";

function facts(catalog: Catalog): Facts {
  const [row] = catalog.select<{ json: string }>(`
    SELECT json_group_array(iif(path GLOB 'sources/*', json_object('path', path, 'digest', substr(digest, -32)),
      json_object('path', path, 'kind', kind, 'status', status, 'seal', seal, 'digest', digest, 'approval',
        iif(seal = 'valid', (SELECT json ->> '$.fields.approved.digest' FROM details WHERE id = files.id), NULL)))) AS json
    FROM files WHERE seal != 'none' OR kind = 'constraint' OR path GLOB 'sources/*'`);
  return row?.json ?? "[]";
}

export const factsOf = (catalog: Catalog): Facts => catalog.remember(facts);
