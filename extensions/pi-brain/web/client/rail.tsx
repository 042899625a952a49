import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { type RailSection, REPO } from "../../core/workspace/model.ts";
import { useQuery } from "./api.ts";
import { References, Section } from "./parts/references.tsx";

const FIRST_ENTRIES = 8;

function emptyWords(id: string | undefined): string {
  if (!id) return "Select a page or a file to see what surrounds it.";
  return id.startsWith(REPO) ? "No page governs or mentions this." : "Nothing links here, and it links to nothing.";
}

/** The code that a page governs can take seconds to find, so it joins the other sections when it arrives. */
export function useRail(id: string | undefined, clock: Parameters<typeof useQuery>[2]) {
  const rail = useQuery("rail", id, clock);
  const asked = useQuery("governed", id, clock);
  const governed = asked.id === rail.id ? asked : undefined;
  const data = useMemo(() => rail.data && [...rail.data, ...(governed?.data ?? [])], [rail.data, governed?.data]);
  return { id: rail.id, data, error: rail.error ?? governed?.error, isSearching: !governed };
}

interface Props {
  id: string | undefined;
  sections: readonly RailSection[] | undefined;
  isSearching: boolean;
  error: string | undefined;
}

export function Rail({ id, sections, isSearching, error }: Props): JSX.Element {
  return (
    <aside class="rail" aria-label="Context" aria-busy={isSearching}>
      {sections?.map(({ title, entries, total }) => (
        <Section key={`${id} ${title}`} title={title} total={total}>
          <References entries={entries} current={id ?? ""} first={FIRST_ENTRIES} />
        </Section>
      ))}
      {error ? (
        <p class="banner fault">The links could not be read. {error}</p>
      ) : (
        !sections?.length && <p class="empty">{isSearching ? "Looking through the code…" : emptyWords(id)}</p>
      )}
    </aside>
  );
}
