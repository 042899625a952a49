import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { clip, oneLine } from "../../../core/text.ts";
import { addressOf, type Done, type Queue, REVIEW, type ViewNode } from "../../../core/workspace/model.ts";
import { actAndTell, askAndAct, useQuery } from "../api.ts";
import { newPage } from "../create.ts";
import { focusOn } from "../keys.ts";
import { Paged, References, Section } from "../parts/references.tsx";
import { Shown } from "../parts/shown.tsx";
import { go } from "../route.ts";
import { editNext } from "./page.tsx";

interface Props {
  queue: Queue;
  readOnly: boolean;
}

interface PageProps extends Props {
  id: string;
  reloadQueue(): Promise<Queue | undefined>;
}

async function resolve(id: string): Promise<void> {
  const fields = [{ name: "outcome", label: "What came of it (optional)" }];
  if (await askAndAct("resolve", { id }, { title: "Resolve this item", fields, choices: ["Cancel", "Resolve"] })) focusOn("page");
}

export function ReviewQueue({ queue: { waiting, inbox }, readOnly, nodes }: Props & { nodes: readonly ViewNode[] }): JSX.Element {
  return (
    <article class="page">
      <h1>Review</h1>
      <Section title="Waiting for approval" total={waiting.length}>
        <References entries={waiting} under={`${REVIEW}/`} />
        {waiting.length === 0 && <p class="empty">No page waits for approval.</p>}
      </Section>
      <Section title="Inbox" total={inbox.length}>
        <Paged items={inbox} kind="cards">
          {({ id, date, kind, scope, summary, about }) => (
            <li key={id}>
              <div>
                <p class="eyebrow">{[kind, scope, date].filter(Boolean).join(" · ")}</p>
                <p class="summary">{summary || id}</p>
                {about && <a href={addressOf(about)}>Read the page →</a>}
              </div>
              <div class="buttons">
                {about && (
                  <button type="button" disabled={readOnly} onClick={() => actAndTell("grant", { id })}>
                    Decide
                  </button>
                )}
                {!about && (
                  <button
                    type="button"
                    disabled={readOnly}
                    onClick={() =>
                      newPage(nodes, {
                        from: id,
                        kind,
                        scope: scope === "brain" ? undefined : scope,
                        title: clip(oneLine(summary), 80),
                      })
                    }
                  >
                    Make a page
                  </button>
                )}
                <button type="button" disabled={readOnly} onClick={() => resolve(id)}>
                  Resolve
                </button>
              </div>
            </li>
          )}
        </Paged>
        {inbox.length === 0 && <p class="empty">The inbox is empty.</p>}
      </Section>
    </article>
  );
}

/** One page, exactly as approval would seal it, below the constraints that apply. */
export function ReviewPage({ id, queue: { waiting }, readOnly, reloadQueue }: PageProps): JSX.Element {
  const { data: preview, error } = useQuery("preview", id);
  // The yes is for the text that the person began to read. If it has changed since, they are shown it again.
  const firstShown = useRef<string | undefined>(undefined);
  firstShown.current ??= preview?.question?.digest;
  const hasChanged = preview?.question !== undefined && preview.question.digest !== firstShown.current;
  const position = waiting.findIndex((page) => page.id === id);
  const next = waiting[position + 1] ?? waiting.find((page) => page.id !== id);

  const isDeciding = useRef(false);
  const decide = async (run: () => Promise<Done | undefined>): Promise<void> => {
    if (isDeciding.current) return;
    isDeciding.current = true;
    if (await run()) {
      const left = (await reloadQueue())?.waiting ?? [];
      const onward = left.find((page) => page.id === next?.id) ?? left[0];
      go(onward ? `${REVIEW}/${onward.id}` : REVIEW);
    }
    isDeciding.current = false;
  };
  const accept = () => actAndTell("accept", { id, confirmed: firstShown.current });
  const fields = [{ name: "reason", label: "Why, for whoever proposes it again" }];
  const reject = () => askAndAct("reject", { id }, { title: "Reject this page", fields, choices: ["Cancel", "Reject"] });
  const edit = (): void => {
    editNext(id);
    go(id);
  };
  return (
    <>
      <div class="toolbar">
        <nav class="crumbs" aria-label="Path">
          <a href={addressOf(REVIEW)}>Review</a>
          <a href={addressOf(id)}>{id}</a>
        </nav>
        <div class="buttons">
          {next && <a href={addressOf(`${REVIEW}/${next.id}`)}>Skip</a>}
          <button type="button" class={preview?.refusal ? "primary" : ""} disabled={readOnly} onClick={edit}>
            Edit
          </button>
          {preview?.choices.restore && (
            <button type="button" disabled={readOnly} onClick={() => decide(() => actAndTell("revert", { id }))}>
              Restore the approved text
            </button>
          )}
          {preview?.choices.reject !== false && (
            <button type="button" disabled={readOnly || !preview} onClick={() => decide(reject)}>
              Reject
            </button>
          )}
          <button type="button" class="primary" disabled={readOnly || !preview?.question} onClick={() => decide(accept)}>
            Accept
          </button>
        </div>
      </div>
      <article class="page" aria-busy={!preview && !error}>
        {position !== -1 && <p class="eyebrow">{`${position + 1} of ${waiting.length}`}</p>}
        <h1>{preview?.question?.title ?? waiting[position]?.title ?? id}</h1>
        {hasChanged && <p class="banner">The text changed while you read it.</p>}
        {(error ?? preview?.refusal?.cause) && <p class="banner fault">{error ?? preview?.refusal?.cause}</p>}
        {preview?.diff && (
          <Section title="Changes since the last commit">
            <Shown text={preview.diff} />
          </Section>
        )}
        {preview?.refusal && <Shown text={preview.refusal.shown} />}
        {preview?.question && (
          <Section title="What you approve">
            <Shown text={preview.question.body} warnings={preview.warnings} />
          </Section>
        )}
      </article>
    </>
  );
}
