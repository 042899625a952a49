import type { Summary } from "../../core/pages/entry.ts";
import type { Fields } from "../../core/yaml/values.ts";
import { type Catalog, parseCached } from "./catalog.ts";

const HEADERS = `
  SELECT path, json -> '$.fields' AS fields FROM files JOIN details USING (id)
  WHERE type = 'page'
    AND (json LIKE '%"tags":%' OR json LIKE '%"source":%' OR json LIKE '%"author":%' OR json LIKE '%"ai_suggestion":%')`;

// One JSON text crosses into JavaScript several times faster than a row for each file.
const FILES = `
  SELECT json_group_array(json_object('path', path, 'type', type, 'title', title, 'kind', kind, 'status', status, 'seal', seal,
    'confidence', confidence, 'scope', scope)) AS files FROM (SELECT * FROM files ORDER BY +path)`;

/** Every file by path, with the header of each page that has tags or says who wrote it. */
export function filesWithFacets(catalog: Catalog): { file: Summary; fields: Fields }[] {
  const headers = new Map(catalog.select<{ path: string; fields: string }>(HEADERS).map(({ path, fields }) => [path, fields]));
  const files: Summary[] = parseCached(catalog.select<{ files: string }>(FILES)[0]?.files ?? "[]");
  return files.map((file) => ({ file, fields: parseCached(headers.get(file.path) ?? "{}") }));
}
