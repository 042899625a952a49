import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { useQuery } from "./api.ts";
import { focusOn } from "./keys.ts";
import { Modal } from "./parts/dialog.tsx";
import { Mark } from "./parts/references.tsx";
import { go } from "./route.ts";

function highlighted(text: string, question: string): ComponentChildren {
  const words = question.match(/[\p{L}\p{N}]{2,}/gu)?.slice(0, 20);
  if (!words) return text;
  return text
    .split(new RegExp(`(${words.join("|")})`, "iu"))
    .map((part, index) => (index % 2 ? <mark key={index}>{part}</mark> : part));
}

export function Palette({ onClose }: { onClose(): void }): JSX.Element {
  const [text, setText] = useState("");
  const [cursor, setCursor] = useState(0);
  const [isChosen, setChosen] = useState(false);
  const { data: hits = [], error, id: answered } = useQuery("search", text.trim() === "" ? undefined : text);
  const open = (id: string): void => {
    go(id);
    onClose();
    setTimeout(focusOn, 0, "page");
  };

  // An Enter typed ahead of the answer waits for it.
  useLayoutEffect(() => {
    if (!isChosen || answered !== text) return;
    if (hits[cursor]) open(hits[cursor].id);
    else setChosen(false);
  });
  useLayoutEffect(() => {
    document.getElementById(`hit-${cursor}`)?.scrollIntoView({ block: "nearest" });
  }, [cursor]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: hits.length - 1 }[event.key];
    if (event.isComposing || (step === undefined && event.key !== "Enter")) return;
    event.preventDefault();
    if (step === undefined) setChosen(true);
    else setCursor((cursor + step) % Math.max(1, hits.length));
  };
  return (
    <Modal label="Search" kind="palette" onClose={onClose}>
      <input
        role="combobox"
        placeholder="Search pages, sources and code"
        aria-label="Search"
        aria-controls="hits"
        aria-expanded={hits.length > 0}
        aria-activedescendant={hits[cursor] && `hit-${cursor}`}
        value={text}
        onInput={({ currentTarget }) => {
          setText(currentTarget.value);
          setCursor(0);
          setChosen(false);
        }}
        onKeyDown={onKeyDown}
      />
      <div id="hits" role="listbox" aria-label="Results" aria-busy={text !== "" && answered !== text}>
        {hits.map(({ id, title, detail, standing }, index) => (
          // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: the search box holds the focus and takes the keys.
          <div key={id} id={`hit-${index}`} role="option" aria-selected={index === cursor} onClick={() => open(id)}>
            <div class="line">
              <Mark standing={standing} />
              <span class="title">{highlighted(title, text)}</span>
              <span class="path">{id}</span>
            </div>
            {detail && <p>{highlighted(detail, text)}</p>}
          </div>
        ))}
      </div>
      <p class="hint" role="status">
        {error ?? (answered && hits.length === 0 ? "Nothing matches. Try other words." : "↑↓ choose · Enter open · Esc close")}
      </p>
    </Modal>
  );
}
