import type { JSX } from "preact";
import { type RailSection, REPO } from "../../core/workspace/model.ts";
import { References, Section } from "./parts/references.tsx";

const FIRST_ENTRIES = 8;

function emptyWords(id: string | undefined): string {
  if (!id) return "Select a page or a file to see what surrounds it.";
  return id.startsWith(REPO) ? "No page governs or mentions this." : "Nothing links here, and it links to nothing.";
}

interface Props {
  id: string | undefined;
  sections: readonly RailSection[] | undefined;
  error: string | undefined;
}

export function Rail({ id, sections, error }: Props): JSX.Element {
  return (
    <aside class="rail" aria-label="Context">
      {sections?.map(({ title, entries, total }) => (
        <Section key={`${id} ${title}`} title={title} total={total}>
          <References entries={entries} current={id ?? ""} first={FIRST_ENTRIES} />
        </Section>
      ))}
      {error ? (
        <p class="banner fault">The links could not be read. {error}</p>
      ) : (
        !sections?.length && <p class="empty">{emptyWords(id)}</p>
      )}
    </aside>
  );
}
