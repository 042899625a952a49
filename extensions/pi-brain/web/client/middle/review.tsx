import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { addressOf, type Queue, REVIEW } from "../../../core/workspace/model.ts";
import { actAndTell, useQuery } from "../api.ts";
import { focusOn } from "../keys.ts";
import { ask } from "../parts/dialog.tsx";
import { Paged, References, Section } from "../parts/references.tsx";
import { Shown } from "../parts/shown.tsx";
import { go } from "../route.ts";

interface Props {
  queue: Queue;
  readOnly: boolean;
}

interface PageProps extends Props {
  id: string;
  reloadQueue(): Promise<Queue | undefined>;
}

async function resolve(id: string): Promise<void> {
  const reply = await ask({
    title: "Resolve this item",
    field: { label: "What came of it (optional)" },
    choices: ["Cancel", "Resolve"],
  });
  if (reply?.choice === "Resolve" && (await actAndTell("resolve", { id, outcome: reply.value }))) focusOn("page");
}

export function ReviewQueue({ queue: { waiting, inbox }, readOnly }: Props): JSX.Element {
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

  const decide = async (name: "accept" | "reject", fields: Record<string, string | undefined>): Promise<void> => {
    if (!(await actAndTell(name, { id, ...fields }))) return;
    const left = (await reloadQueue())?.waiting ?? [];
    const onward = left.find((page) => page.id === next?.id) ?? left[0];
    go(onward ? `${REVIEW}/${onward.id}` : REVIEW);
    focusOn("page");
  };
  const reject = async (): Promise<void> => {
    const reply = await ask({
      title: "Reject this page",
      field: { label: "Why, for whoever proposes it again" },
      choices: ["Cancel", "Reject"],
    });
    if (reply?.choice === "Reject") await decide("reject", { reason: reply.value });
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
          <button type="button" disabled={readOnly || !preview} onClick={reject}>
            Reject
          </button>
          <button
            type="button"
            class="primary"
            disabled={readOnly || !preview?.question}
            // The second half of a double click would land on the next page.
            onClick={({ detail }) => detail < 2 && decide("accept", { confirmed: firstShown.current })}
          >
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
            <Shown text={preview.question.body} />
          </Section>
        )}
      </article>
    </>
  );
}
