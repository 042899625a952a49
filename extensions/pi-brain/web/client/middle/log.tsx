import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { count } from "../../../core/text.ts";
import { byMonth, facetValues, facetWords, fitsLog, LOG_FACETS, type LogFilter } from "../../../core/workspace/log.ts";
import { addressOf } from "../../../core/workspace/model.ts";
import { useQuery } from "../api.ts";
import { Mark, Paged, Section } from "../parts/references.tsx";
import { Shown } from "../parts/shown.tsx";

/** It outlives the view, so that Back from a page finds the list as it was. */
const filter = signal<LogFilter>({});

export function Log(): JSX.Element {
  const { data: rows, error } = useQuery("log", "");
  const fitting = rows?.filter((row) => fitsLog(row, filter.value)) ?? [];
  const bind = (name: keyof LogFilter) => ({
    value: filter.value[name] ?? "",
    onChange({ currentTarget }: { currentTarget: { value: string } }) {
      filter.value = { ...filter.value, [name]: currentTarget.value };
    },
  });
  return (
    <article class="page" aria-busy={!rows && !error}>
      <p class="eyebrow" role="status">
        {rows && (fitting.length === rows.length ? count(rows.length, "page") : `${fitting.length} of ${rows.length}`)}
      </p>
      <h1>Decisions</h1>
      {error && <p class="banner fault">{error}</p>}
      <form class="log-filters" aria-label="Filters">
        {LOG_FACETS.map((facet) => (
          <select key={facet} aria-label={`Filter the log by ${facetWords(facet)}`} {...bind(facet)}>
            <option value="">Any {facetWords(facet)}</option>
            {facetValues(rows ?? [], facet).map((value) => (
              <option key={value}>{value}</option>
            ))}
          </select>
        ))}
        <label>
          From <input type="date" {...bind("since")} />
        </label>
        <label>
          To <input type="date" {...bind("until")} />
        </label>
      </form>
      {byMonth(fitting).map(([month, within]) => (
        <Section key={month} title={month}>
          <Paged items={within} kind="references log">
            {({ id, title, date, standing, kind, status, scope, by }) => (
              <li key={id}>
                <a href={addressOf(id)}>
                  <time>{date}</time>
                  <Mark standing={standing} />
                  <span class="title">{title}</span>
                  <span class="detail">{[kind, status, scope, ...by].filter(Boolean).join(" · ")}</span>
                </a>
              </li>
            )}
          </Paged>
        </Section>
      ))}
      {rows && fitting.length === 0 && <p class="empty">No decision to show.</p>}
    </article>
  );
}

/** A page's life, the latest first. git is asked only once the person unfolds it. */
export function History({ id }: { id: string }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  const { data, error } = useQuery("history", isOpen ? id : undefined);
  return (
    <details class="history" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>History</summary>
      {error && <p class="banner fault">{error}</p>}
      <ol aria-label="History">
        {data?.events.toReversed().map(({ date, event, from, via, by, commit, diff }, index) => (
          <li key={index}>
            <time>{date}</time> <strong>{event}</strong>
            {from && ` from ${from}`}
            {via && ` at ${via},`} by {by} <span class="amount">{commit?.slice(0, 7) ?? "uncommitted"}</span>
            {diff && (
              <details>
                <summary>Changes</summary>
                <Shown text={diff} />
              </details>
            )}
          </li>
        ))}
      </ol>
      {data?.shallow && <p class="empty">This clone is shallow, so earlier events are missing.</p>}
    </details>
  );
}
