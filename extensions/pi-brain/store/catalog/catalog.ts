import type { DatabaseSync, SQLInputValue, StatementSync } from "node:sqlite";
import type { Entry, Summary } from "../../core/pages/entry.ts";
import type { Problem } from "../../core/problems.ts";
import { sqliteCode } from "../disk/sqlite.ts";
import type { Home } from "../home/home.ts";

const SUMMARY = "path, type, title, kind, status, confidence, scope, seal, date";
const FIELDS = ["path", "type", "kind", "status", "scope", "seal"] as const;

type OneOrAny<Value> = Value | readonly Value[];

/** Which files to read. Every field that is given must match, and a list matches by any of its values. */
export type Selection = { [Field in (typeof FIELDS)[number]]?: OneOrAny<Summary[Field]> | undefined } & {
  /** A key that the header has, at any depth. */
  withKey?: string;
  /** A kind of link that the page has, such as `supersedes`. */
  withLink?: string;
};

interface Count extends Pick<Summary, "type" | "kind"> {
  amount: number;
}

/** A home's files as of its last refresh. One instance lives until a file changes, so what it remembers is never stale. */
export class Catalog {
  readonly home: Home;
  readonly #database: DatabaseSync;
  readonly #dataVersion: number;
  readonly #statements = new Map<string, StatementSync>();
  readonly #remembered = new Map<unknown, unknown>();

  constructor(home: Home, database: DatabaseSync) {
    this.home = home;
    this.#database = database;
    this.#dataVersion = Number(database.prepare("PRAGMA data_version").get()?.data_version);
  }

  /** Works something out once for this state of the home. Pass a top-level function: it is also the key. */
  remember<Value>(derive: (catalog: Catalog) => Value): Value {
    if (!this.#remembered.has(derive)) this.#remembered.set(derive, derive(this));
    return this.#remembered.get(derive) as Value;
  }

  /**
   * Like `remember`, for later processes too. The value must be JSON, and lasts until a file of the catalog changes.
   * `stillHolds` vouches for whatever else it was worked out from.
   */
  keep<Value>(name: string, derive: () => Value, stillHolds: (kept: Value) => boolean): Value {
    const [row] = this.select<{ json: string }>("SELECT json FROM kept WHERE name = ?", name);
    const kept = row && parseCached<Value>(row.json);
    if (kept !== undefined && stillHolds(kept)) return kept;
    const value = derive();
    try {
      // Not if another process has written meanwhile, since the value may then be out of date already.
      const sql = "INSERT OR REPLACE INTO kept SELECT ?, ? FROM pragma_data_version WHERE data_version = ?";
      this.#database.prepare(sql).run(name, JSON.stringify(value), this.#dataVersion);
    } catch (error) {
      // A cache that is busy or read-only only works it out again next time.
      if (sqliteCode(error) !== "busy" && sqliteCode(error) !== "unwritable") throw error;
    }
    return value;
  }

  /** SQL is for `store/` alone. Operations ask by field. */
  select<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return [...this.#rows<Row>(sql, values)];
  }

  /** The one place where rows get their type. */
  #rows<Row>(sql: string, values: readonly SQLInputValue[] = []): Iterable<Row> {
    const statement = this.#statements.get(sql) ?? this.#database.prepare(sql);
    this.#statements.set(sql, statement);
    return statement.iterate(...values) as Iterable<Row>;
  }

  /** Each page's links, one page at a time: all of a large home's at once take hundreds of megabytes. */
  *linksByPage(): Generator<Pick<Entry, "path" | "links">> {
    const sql = "SELECT path, json FROM files JOIN details USING (id) WHERE +type = 'page' ORDER BY path";
    for (const { path, json } of this.#rows<{ path: string; json: string }>(sql)) {
      const { links }: Entry = parseCached(json);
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
    return this.entries({ type: "source" });
  }

  /** The constraints, and the pages with `authorizes` or `implemented_in`. */
  governingPages(): Entry[] {
    return this.entriesWhere("governs");
  }

  entry(path: string): Entry | undefined {
    return this.entries({ path })[0];
  }

  /** What is wrong with each file by itself. */
  problems(): Problem[] {
    return this.entriesWhere("faulty").flatMap(({ problems }) => problems);
  }

  statuses(): string[] {
    return this.select<{ status: string }>("SELECT DISTINCT status FROM files").map(({ status }) => status);
  }

  counts(): readonly Count[] {
    return this.remember(counts);
  }

  /** The files that match any of the selections, by path. */
  entries(...selections: Selection[]): Entry[] {
    return this.entriesWhere(...conditionOf(selections));
  }

  /** For `store/` alone: the entries that meet an SQL condition on `files` and `details`, by path. */
  entriesWhere(condition: string, ...values: SQLInputValue[]): Entry[] {
    const sql = `SELECT ${SUMMARY}, digest, json FROM files JOIN details USING (id) WHERE ${condition} ORDER BY +path`;
    const rows = this.#rows<Summary & { digest: string; json: string }>(sql, values);
    return Array.from(rows, ({ json, ...columns }) => ({ ...parseCached<Entry>(json), ...columns }));
  }

  /** Like `entries`, without headers and links. */
  summaries(...selections: Omit<Selection, "withKey" | "withLink">[]): Summary[] {
    const [condition, ...values] = conditionOf(selections);
    const sql = `SELECT ${SUMMARY} FROM files WHERE ${condition} ORDER BY +path`;
    // SQLite's rows are dictionaries, several times the size of a literal.
    return Array.from(this.#rows<Summary>(sql, values), (row) => ({ ...row }));
  }
}

function conditionOf(selections: readonly Selection[]): [condition: string, ...values: string[]] {
  const values: string[] = [];
  const conditions = selections.map(({ withKey, withLink, ...fields }) => {
    const byField = FIELDS.flatMap((field) => {
      const allowed = fields[field] === undefined ? undefined : [fields[field]].flat();
      values.push(...(allowed ?? []));
      return allowed ? [`${field} IN (${allowed.map(() => "?").join()})`] : [];
    });
    const texts = [withKey && `"${withKey}":`, withLink && `"kind":"${withLink}"`].flatMap((text) => text || []);
    values.push(...texts);
    return [...byField, ...texts.map(() => "instr(json, ?)")].join(" AND ") || "true";
  });
  return [conditions.join(" OR ") || "true", ...values];
}

/** JSON that the cache holds. Any other syntax error is not the cache's fault. */
export function parseCached<Value>(json: unknown): Value {
  try {
    return JSON.parse(String(json));
  } catch (cause) {
    throw new DamagedCacheError("The cache holds a row that is not JSON.", { cause });
  }
}

export class DamagedCacheError extends Error {}

const counts = (catalog: Catalog): Count[] =>
  catalog.select("SELECT type, kind, count(*) AS amount FROM files GROUP BY type, kind");
const allPages = (catalog: Catalog): Entry[] => catalog.entries({ type: "page" });
const allPageSummaries = (catalog: Catalog): Summary[] => catalog.summaries({ type: "page" });
