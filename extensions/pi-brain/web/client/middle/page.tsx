import DOMPurify from "dompurify";
import { Fragment, type JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { addressOf, type Detail, nameOf, PERSONAL, REVIEW, TAG } from "../../../core/workspace/model.ts";
import { foldersAbove } from "../../../core/workspace/tree.ts";
import { actAndTell, useQuery } from "../api.ts";
import { drafts } from "../drafts.ts";
import { focusOn, MODIFIER, useKeys } from "../keys.ts";
import { ask } from "../parts/dialog.tsx";
import { notify } from "../parts/notices.tsx";
import { Mark } from "../parts/references.tsx";
import { go, route } from "../route.ts";
import { Editor } from "./editor.tsx";

export function Crumbs({ id }: { id: string }): JSX.Element {
  return (
    <nav class="crumbs" aria-label="Path">
      {foldersAbove(id).map((folder) => (
        <a key={folder} href={addressOf(folder)}>
          {nameOf(folder)}
        </a>
      ))}
      <span>{nameOf(id)}</span>
    </nav>
  );
}

export function Page({ id, readOnly }: { id: string; readOnly: boolean }): JSX.Element {
  const { data: page, error } = useQuery("page", id);
  const hasDraft = drafts.value.has(id);
  const [isEditing, setEditing] = useState(hasDraft);
  const canEdit = !readOnly && (page?.revision !== undefined || hasDraft);
  const toggle = (): void => {
    if (canEdit || isEditing) setEditing(!isEditing);
    else notify({ text: readOnly ? "This workspace is read-only." : "Sources, code and generated files are read-only here." });
    if (isEditing) focusOn("page");
  };
  useKeys({ "mod+e": toggle });

  if (isEditing) return <Editor id={id} onClose={toggle} />;
  return (
    <>
      <div class="toolbar">
        <Crumbs id={id} />
        {page && !readOnly && <Tools page={page} onEdit={toggle} />}
      </div>
      <article class={`page ${page?.format}`} aria-busy={!page && !error}>
        {hasDraft && (
          <p class="banner">
            You have unsaved changes to this page.
            <button type="button" onClick={toggle}>
              Go on editing
            </button>
          </p>
        )}
        {error && <p class="banner fault">{error}</p>}
        {page && <Header page={page} />}
        {page && <Body page={page} />}
      </article>
    </>
  );
}

async function rename({ id }: Detail): Promise<void> {
  const path = id.startsWith(PERSONAL) ? id.slice(PERSONAL.length) : id;
  const field = { label: "New path", value: path };
  const reply = await ask({
    title: "Rename or move",
    text: "Every link to it is rewritten.",
    field,
    choices: ["Cancel", "Rename"],
  });
  const done =
    reply?.choice === "Rename" && reply.value !== path ? await actAndTell("rename", { id, to: reply.value }) : undefined;
  if (done?.id) go(done.id);
}

async function remove({ id, title, revision }: Detail): Promise<void> {
  const done = await actAndTell("delete", { id, revision });
  if (!done) return;
  go(foldersAbove(id).at(-1) ?? "");
  focusOn("page");
  const undo = async (): Promise<boolean> => {
    const restored = await actAndTell("restore", { id, undo: done.undo });
    if (restored) go(id);
    return restored !== undefined;
  };
  notify({ text: `Deleted "${title}".`, undo });
}

function Tools({ page, onEdit }: { page: Detail; onEdit(): void }): JSX.Element {
  const isPage = page.revision !== undefined;
  // A draft belongs to a path, so the page stays where it is until the draft is saved or discarded.
  const isSettled = isPage && !drafts.value.has(page.id);
  const tools = [
    isPage && { label: "Edit", title: `${MODIFIER}E`, run: onEdit },
    (isPage || page.kind === "code") && { label: "Open in $EDITOR", run: () => actAndTell("editor", { id: page.id }) },
    isSettled && { label: "Rename", run: () => rename(page) },
    isSettled && page.canDelete && { label: "Delete", run: () => remove(page) },
  ];
  return (
    <div class="buttons">
      {tools.map(
        (tool) =>
          tool && (
            <button key={tool.label} type="button" class="quiet" title={tool.title} onClick={tool.run}>
              {tool.label}
            </button>
          ),
      )}
    </div>
  );
}

function Header({ page }: { page: Detail }): JSX.Element {
  const { id, title, kind, status, standing, confidence, origin, seal, tags = [], facts, problems } = page;
  const needsReview = standing === "waiting" || (standing === "fault" && seal !== "");
  return (
    <header>
      <p class="eyebrow">{kind}</p>
      <h1>{title}</h1>
      <ul class="badges" aria-label="Standing">
        {status && (
          <li class={standing}>
            <Mark standing={standing} /> {status}
          </li>
        )}
        {seal && <li class={seal.startsWith("Sealed") ? "approved" : standing === "fault" ? "fault" : ""}>{seal}</li>}
        {confidence && <li>{confidence} confidence</li>}
        {origin && <li>{origin}</li>}
        {tags.map((tag) => (
          <li key={tag}>
            <a href={addressOf(TAG + tag)}>#{tag}</a>
          </li>
        ))}
        {needsReview && (
          <li class="call">
            <a href={addressOf(`${REVIEW}/${id}`)}>Review it →</a>
          </li>
        )}
      </ul>
      {facts.length > 0 && (
        <dl class="facts">
          {facts.map(([key, value]) => (
            <Fragment key={key}>
              <dt>{key.replaceAll("_", " ")}</dt>
              <dd>{value}</dd>
            </Fragment>
          ))}
        </dl>
      )}
      {problems.length > 0 && <p class="banner">{problems.join("\n")}</p>}
    </header>
  );
}

function Body({ page: { id, title, format, body } }: { page: Detail }): JSX.Element {
  if (format === "markdown") return <Prose html={body} />;
  if (format === "image") return <img src={`/api/image?id=${encodeURIComponent(id)}`} alt={title} />;
  if (format === "binary") return <p class="empty">This file is not text, so it is not shown.</p>;
  const lines = body.trimEnd().split("\n");
  return (
    <div class="listing">
      <pre aria-hidden="true">{lines.map((_line, index) => index + 1).join("\n")}</pre>
      <pre>{body}</pre>
    </div>
  );
}

/** The server already escapes a page's own HTML. This and the content policy each hold if the others fail. */
function Prose({ html }: { html: string }): JSX.Element {
  const element = useRef<HTMLDivElement>(null);
  const { heading } = route.value;
  const clean = useMemo(
    () =>
      DOMPurify.sanitize(html, {
        USE_PROFILES: { html: true },
        ADD_ATTR: ["target"],
        FORBID_ATTR: ["style", "id", "name"],
        RETURN_DOM_FRAGMENT: true,
      }),
    [html],
  );
  useLayoutEffect(() => element.current?.replaceChildren(clean ?? ""), [clean]);
  useLayoutEffect(() => {
    if (heading) element.current?.querySelector(`[data-heading="${CSS.escape(heading)}"]`)?.scrollIntoView();
  }, [heading]);
  return <div class="prose" ref={element} />;
}
