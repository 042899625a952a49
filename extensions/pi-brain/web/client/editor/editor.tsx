import type { EditorView } from "@codemirror/view";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { cleanText, mergeEdits } from "../../../core/workspace/merge.ts";
import type { Checked, Draft, Stored, ViewNode } from "../../../core/workspace/model.ts";
import { act, useQuery } from "../api.ts";
import { discardDraft, drafts, saving, setDraft } from "../drafts.ts";
import { keepFocus, MODIFIER, useKeys } from "../keys.ts";
import { OtherDrafts } from "../parts/other-drafts.tsx";
import { previewing } from "../preferences.ts";
import { returnTo } from "../prose/landing.ts";
import { Prose } from "../prose/prose.tsx";
import { createEditor, goToLine, goToText, showText, topLineOf } from "./code-mirror.ts";
import { completionsFor } from "./completion.ts";
import { save } from "./save.tsx";

export interface EditorProps {
  id: string;
  nodes: readonly ViewNode[];
  /** The line to open at. */
  line: number;
  /** Gives what was typed while the editor was loading, once. */
  takeTypedAhead(): string;
  onClose(line: number): void;
}

function newsOfDisk(draft: Draft, stored: Stored): string {
  if (draft.revision === stored.revision) return "";
  if (stored.revision === "") return "This page is gone from the disk. Your text is kept.";
  const merges = draft.base !== undefined && cleanText(mergeEdits(draft.base, draft.text, stored.text)) !== undefined;
  return `This page has changed on disk. Your text is kept, and saving ${merges ? "merges the two" : "lets you choose where they differ"}.`;
}

/** The whole file as text. What is typed is a draft, which remembers the text that it started from. */
export function Editor({ id, nodes, line, takeTypedAhead, onClose }: EditorProps): JSX.Element {
  const { data: stored, error, reload } = useQuery("draft", id);
  const [checked, setChecked] = useState<Checked>();
  const [holder, preview, view] = [useRef<HTMLDivElement>(null), useRef<HTMLElement>(null), useRef<EditorView>(null)];
  const draft = drafts.value.get(id);
  const close = (): void => onClose(view.current ? topLineOf(view.current) : line);
  const latest = useRef({ stored, nodes, close });
  latest.current = { stored, nodes, close };
  const text = (draft ?? stored)?.text;

  useLayoutEffect(() => {
    if (!holder.current || text === undefined) return;
    const editor = createEditor(holder.current, {
      text,
      complete: completionsFor(id, () => latest.current.nodes),
      async check(typed) {
        const result = await act("check", { id, text: typed }).catch(() => undefined);
        if (result) setChecked(result);
        return result?.problems ?? [];
      },
      onType(typed) {
        const { text: base = "", revision = "" } = latest.current.stored ?? {};
        const earlier = drafts.value.get(id);
        // A draft of the first release knows its revision, but not the text that it started from.
        setDraft({ id, revision, ...((earlier?.revision ?? revision) === revision && { base }), ...earlier, text: typed });
      },
      onEscape: () => latest.current.close(),
    });
    view.current = editor;
    if (line > 1) goToLine(editor, line);
    else goToText(editor);
    editor.dispatch(editor.state.replaceSelection(takeTypedAhead()));
    editor.scrollDOM.addEventListener("scroll", () => {
      if (preview.current)
        returnTo(preview.current, { line: topLineOf(editor), offset: preview.current.getBoundingClientRect().top + 20, top: 0 });
    });
    return () => editor.destroy();
  }, [text === undefined]);
  // The signal is read anew, since a key may have come between this render and its effect.
  const showCurrent = (): void => {
    const current = drafts.value.get(id) ?? latest.current.stored;
    if (view.current && current) showText(view.current, current.text);
  };
  useLayoutEffect(showCurrent, [text]);
  useLayoutEffect(() => {
    if (!draft && stored?.revision === "") close();
  }, [draft, stored]);

  const saveNow = (): Promise<void> => save(id, reload).then(() => view.current?.focus());
  const togglePreview = (): void => {
    previewing.value = previewing.value ? "" : "yes";
  };
  useKeys({ "mod+s": saveNow, "mod+e": close, "mod+p": togglePreview });
  const news = useMemo(() => (draft && stored && !saving.has(id) ? newsOfDisk(draft, stored) : ""), [draft, stored]);

  return (
    <div class="editor">
      <div class="toolbar" role="toolbar" aria-label="Editor" onMouseDown={keepFocus}>
        <h1 class="crumbs">{id}</h1>
        <div class="buttons">
          {draft && (
            <button type="button" class="quiet" onClick={() => discardDraft(draft)}>
              Discard
            </button>
          )}
          <button
            type="button"
            class="quiet"
            title={`${MODIFIER}P`}
            aria-pressed={previewing.value !== ""}
            onClick={togglePreview}
          >
            Preview
          </button>
          <button type="button" class="quiet" title={`${MODIFIER}E`} onClick={close}>
            Close
          </button>
          <button type="button" class="primary" title={`${MODIFIER}S`} aria-disabled={!draft} onClick={saveNow}>
            {draft ? "Save" : "Saved"}
          </button>
        </div>
      </div>
      <div role="status">
        {error && <p class="banner fault">{error}</p>}
        {news && <p class="banner">{news}</p>}
        <OtherDrafts id={id} />
      </div>
      <div class="panes">
        <div class="source" ref={holder} />
        {previewing.value && (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so keys must reach it.
          <section class="preview" ref={preview} aria-label="Preview" tabIndex={0}>
            <Prose html={checked?.html ?? ""} />
          </section>
        )}
      </div>
      <ul class="problems" aria-label="Problems" onMouseDown={keepFocus}>
        {checked?.problems.map((problem) => (
          <li key={`${problem.line} ${problem.message}`} class={problem.severity}>
            <button type="button" class="quiet" onClick={() => view.current && goToLine(view.current, problem.line)}>
              Line {problem.line}: {problem.message}
            </button>
          </li>
        ))}
      </ul>
    </div>
  );
}
