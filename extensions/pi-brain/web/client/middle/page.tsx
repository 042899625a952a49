import { signal } from "@preact/signals";
import { Fragment, type JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { addressOf, type Detail, isPageNode, nameOf, REVIEW, TAG, type ViewNode } from "../../../core/workspace/model.ts";
import { foldersAbove } from "../../../core/workspace/tree.ts";
import { actAndTell, askAndAct, useQuery } from "../api.ts";
import { areDraftsKnown, drafts } from "../drafts.ts";
import { LazyEditor } from "../editor/lazy.tsx";
import { focusOn, MODIFIER, useKeys } from "../keys.ts";
import { notify } from "../parts/notices.tsx";
import { OtherDrafts } from "../parts/other-drafts.tsx";
import { Mark } from "../parts/references.tsx";
import { readingPosition, returnTo } from "../prose/landing.ts";
import { Prose } from "../prose/prose.tsx";
import { go, route } from "../route.ts";
import { History } from "./log.tsx";

/** A page that is to open in the editor. */
const toEdit = signal("");

export function editNext(id: string): void {
  toEdit.value = id;
}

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

export function Page({ id, nodes, readOnly }: { id: string; nodes: readonly ViewNode[]; readOnly: boolean }): JSX.Element {
  const { data: page, error } = useQuery("page", id);
  const hasDraft = drafts.value.has(id);
  /** The line at which the editor opened, while it is open. */
  const [editingAt, setEditingAt] = useState<number>();
  const leftAt = useRef<number>(undefined);
  const edit = (): void => {
    const column = document.getElementById("page");
    if (readOnly || (page && page.revision === undefined) || (error && !hasDraft))
      notify({ text: readOnly ? "This workspace is read-only." : "Sources, code and generated files are read-only here." });
    else setEditingAt((at) => at ?? (column && readingPosition(column).line) ?? route.value.line ?? 1);
  };
  useLayoutEffect(() => void (hasDraft && edit()), [areDraftsKnown.value, route.value]);
  useLayoutEffect(() => {
    if (toEdit.value !== id) return;
    toEdit.value = "";
    edit();
  }, [toEdit.value]);
  useLayoutEffect(() => {
    const column = document.getElementById("page");
    if (editingAt !== undefined || leftAt.current === undefined || !column) return;
    returnTo(column, { line: leftAt.current > 1 ? leftAt.current : undefined, offset: 110, top: 0 });
    focusOn("page");
  }, [editingAt]);
  useKeys(editingAt === undefined ? { "mod+e": edit } : {});

  if (editingAt !== undefined) {
    const close = (line: number): void => {
      leftAt.current = line;
      setEditingAt(undefined);
    };
    return <LazyEditor id={id} nodes={nodes} line={editingAt} onClose={close} />;
  }
  return (
    <>
      <div class="toolbar">
        <Crumbs id={id} />
        {page && !readOnly && <Tools page={page} onEdit={edit} />}
      </div>
      <article class={`page ${page?.format}`} aria-busy={!page && !error}>
        {hasDraft ? (
          <p class="banner">
            You have unsaved changes to this page.
            <button type="button" onClick={edit}>
              Go on editing
            </button>
          </p>
        ) : (
          <OtherDrafts id={id} />
        )}
        {error && <p class="banner fault">{error}</p>}
        {page && <Header page={page} />}
        {page && <Body page={page} />}
      </article>
    </>
  );
}

async function rename({ id }: Detail): Promise<void> {
  const text = "Every link to it is rewritten. A path under personal/ is in your personal brain.";
  const fields = [{ name: "to", label: "New path", value: id }];
  const done = await askAndAct("rename", { id }, { title: "Rename or move", text, fields, choices: ["Cancel", "Rename"] });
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
  // A draft cannot follow its page into the trash or another home, so it is saved or discarded first.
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
      {isPageNode(page) && <History id={id} />}
      {problems.length > 0 && <p class="banner">{problems.join("\n")}</p>}
    </header>
  );
}

function Body({ page: { title, format, body } }: { page: Detail }): JSX.Element {
  if (format === "markdown") return <Prose html={body} />;
  if (format === "image") return <img src={body} alt={title} />;
  if (format === "binary") return <p class="empty">This file is not text, so it is not shown.</p>;
  const lines = body.trimEnd().split("\n");
  const { line = 1 } = route.value;
  return (
    <div class="listing">
      <pre aria-hidden="true">{lines.map((_line, index) => index + 1).join("\n")}</pre>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so keys must reach it. */}
      <pre tabIndex={0}>
        {lines
          .slice(0, line - 1)
          .map((text) => `${text}\n`)
          .join("")}
        <span data-line={line}>{lines[line - 1]}</span>
        {lines
          .slice(line)
          .map((text) => `\n${text}`)
          .join("")}
      </pre>
    </div>
  );
}
