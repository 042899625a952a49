import type { Summary } from "../../core/pages/entry.ts";
import type { Fields } from "../../core/yaml/values.ts";
import { type Catalog, parseCached } from "./catalog.ts";

const HEADERS = `
  SELECT path, json_extract(json, '$.fields', '$.textTags') AS facets FROM files JOIN details USING (id)
  WHERE type = 'page'
    AND (json LIKE '%tags":%' OR json LIKE '%"source":%' OR json LIKE '%"author":%' OR json LIKE '%"ai_suggestion":%')`;

// One JSON text crosses into JavaScript several times faster than a row for each file.
const FILES = `
  SELECT json_group_array(json_object('path', path, 'type', type, 'title', title, 'kind', kind, 'status', status, 'seal', seal,
    'confidence', confidence, 'scope', scope)) AS files FROM (SELECT * FROM files ORDER BY +path)`;

/** Every file by path, with the header of each page that has tags or says who wrote it. */
export function filesWithFacets(catalog: Catalog): { file: Summary; fields: Fields; textTags: string[] }[] {
  const headers = new Map(catalog.select<{ path: string; facets: string }>(HEADERS).map(({ path, facets }) => [path, facets]));
  const files: Summary[] = parseCached(catalog.select<{ files: string }>(FILES)[0]?.files ?? "[]");
  return files.map((file) => {
    const facets = headers.get(file.path);
    const [fields, textTags]: [Fields, string[] | null] = facets ? parseCached(facets) : [{}, null];
    return { file, fields, textTags: textTags ?? [] };
  });
}
