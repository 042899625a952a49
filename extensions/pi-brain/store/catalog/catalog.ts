import type { DatabaseSync, SQLInputValue } from "node:sqlite";
import type { Entry, Summary } from "../../core/pages/entry.ts";
import type { Problem } from "../../core/problems.ts";
import type { Home } from "../home/home.ts";

const SUMMARY = "path, type, title, kind, status, confidence, scope, seal";

interface Count extends Pick<Summary, "type" | "kind"> {
  amount: number;
}

/** A home's files as of its last refresh. One instance lives until a file changes, so what it remembers is never stale. */
export class Catalog {
  readonly home: Home;
  readonly #database: DatabaseSync;
  readonly #remembered = new Map<unknown, unknown>();

  constructor(home: Home, database: DatabaseSync) {
    this.home = home;
    this.#database = database;
  }

  /** Works something out once for this state of the home. Pass a top-level function: it is also the key. */
  remember<Value>(derive: (catalog: Catalog) => Value): Value {
    if (!this.#remembered.has(derive)) this.#remembered.set(derive, derive(this));
    return this.#remembered.get(derive) as Value;
  }

  /** For use within `store/catalog/`. */
  select<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return [...this.#rows<Row>(sql, values)];
  }

  /** The one place where rows get their type. */
  #rows<Row>(sql: string, values: readonly SQLInputValue[] = []): Iterable<Row> {
    return this.#database.prepare(sql).iterate(...values) as Iterable<Row>;
  }

  /** Each page's links, one page at a time: all of a large home's at once take hundreds of megabytes. */
  *linksByPage(): Generator<Pick<Entry, "path" | "links">> {
    const sql = "SELECT path, json FROM files JOIN details USING (id) WHERE +type = 'page' ORDER BY path";
    for (const { path, json } of this.#rows<{ path: string; json: string }>(sql)) {
      const { links }: Entry = JSON.parse(json);
      yield { path, links };
    }
  }

  /** Every page with its header and links, by path. */
  pages(): readonly Entry[] {
    return this.remember(allPages);
  }

  /** Every page without its header and links, by path. Much cheaper than `pages`. */
  pageSummaries(): readonly Summary[] {
    return this.remember(allPageSummaries);
  }

  /** The next pages by path, for listing a part at a time. */
  pagesAfter(path: string, limit: number): Summary[] {
    return this.select(`SELECT ${SUMMARY} FROM files WHERE path > ? AND +type = 'page' ORDER BY path LIMIT ?`, path, limit);
  }

  /** Every source with its header, by path. */
  sources(): Entry[] {
    return this.entries("type = 'source'");
  }

  /** The constraints, and the pages with `authorizes` or `implemented_in`. */
  governingPages(): Entry[] {
    return this.entries("governs");
  }

  entry(path: string): Entry | undefined {
    return this.entries("path = ?", path)[0];
  }

  /** What is wrong with each file by itself. */
  problems(): Problem[] {
    return this.entries("faulty").flatMap(({ problems }) => problems);
  }

  counts(): readonly Count[] {
    return this.remember(counts);
  }

  /** The entries that meet an SQL condition on the columns of `files`, by path. */
  entries(condition: string, ...values: SQLInputValue[]): Entry[] {
    const sql = `SELECT ${SUMMARY}, digest, json FROM files JOIN details USING (id) WHERE ${condition} ORDER BY +path`;
    return Array.from(this.#rows<Summary & { digest: string; json: string }>(sql, values), (row) => {
      const { fields, gist, alternatives, links, problems }: Entry = JSON.parse(row.json);
      const { path, type, title, kind, status, confidence, scope, seal, digest } = row;
      return { path, type, title, kind, status, confidence, scope, seal, digest, fields, gist, alternatives, links, problems };
    });
  }

  /** Like `entries`, without headers and links. */
  summaries(condition: string, ...values: SQLInputValue[]): Summary[] {
    const sql = `SELECT ${SUMMARY} FROM files WHERE ${condition} ORDER BY +path`;
    // SQLite's rows are dictionaries, several times the size of a literal.
    return Array.from(this.#rows<Summary>(sql, values), toSummary);
  }
}

function toSummary({ path, type, title, kind, status, confidence, scope, seal }: Summary): Summary {
  return { path, type, title, kind, status, confidence, scope, seal };
}

const counts = (catalog: Catalog): Count[] =>
  catalog.select("SELECT type, kind, count(*) AS amount FROM files GROUP BY type, kind");
const allPages = (catalog: Catalog): Entry[] => catalog.entries("type = 'page'");
const allPageSummaries = (catalog: Catalog): Summary[] => catalog.summaries("type = 'page'");
