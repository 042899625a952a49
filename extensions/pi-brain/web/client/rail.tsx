import type { JSX } from "preact";
import type { RailSection } from "../../core/view/model.ts";
import { References, Section } from "./parts/references.tsx";

const FIRST_ENTRIES = 8;

export function Rail({ id, sections }: { id: string | undefined; sections: readonly RailSection[] | undefined }): JSX.Element {
  return (
    <aside class="rail" aria-label="Context">
      {sections?.map(({ title, entries, total }) => (
        <Section key={`${id} ${title}`} title={title} total={total}>
          <References entries={entries} current={id ?? ""} first={FIRST_ENTRIES} />
        </Section>
      ))}
      {!sections?.length && (
        <p class="empty">
          {id ? "Nothing links here, and it links to nothing." : "Select a page or a file to see what surrounds it."}
        </p>
      )}
    </aside>
  );
}
