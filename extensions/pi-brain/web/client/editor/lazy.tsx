import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { notify } from "../parts/notices.tsx";
import type { EditorProps } from "./editor.tsx";

const loaded = signal<typeof import("./editor.tsx") | undefined>(undefined);

/** CodeMirror is larger than all the rest, so it loads once the page is up, and never before. */
export async function loadEditor(): Promise<void> {
  loaded.value = await import("./editor.tsx");
}

/** The editor. Until it is there, a plain field holds the focus, so that no key is lost or taken for a shortcut. */
export function LazyEditor(props: Omit<EditorProps, "takeTypedAhead">): JSX.Element {
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    if (!document.activeElement?.closest(".editor")) field.current?.focus({ preventScroll: true });
    loadEditor().catch(() => {
      notify({ text: "The editor could not be loaded. Start the workspace again.", isError: true });
      props.onClose(props.line);
    });
  }, []);
  const Editor = loaded.value?.Editor;
  return (
    <>
      <textarea ref={field} class="typed-ahead" aria-label="Opening the editor" tabIndex={-1} />
      {Editor && <Editor {...props} takeTypedAhead={() => field.current?.value ?? ""} />}
    </>
  );
}
