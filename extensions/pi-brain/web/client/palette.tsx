import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Reference } from "../../core/workspace/model.ts";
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

/** The first answer has this many passages. One that is as long may have more behind it. */
const FIRST_HITS = 10;

interface Props {
  onClose(): void;
  /** Absent where nothing may be made. */
  onCreate: ((title: string) => void) | undefined;
}

export function Palette({ onClose, onCreate }: Props): JSX.Element {
  const [text, setText] = useState("");
  const [cursor, setCursor] = useState(0);
  const [isChosen, setChosen] = useState(false);
  const [wantsAll, setWantsAll] = useState(false);
  const asked = text.trim() === "" ? undefined : text;
  const [first, all] = [useQuery("search", asked), useQuery("searchAll", wantsAll ? asked : undefined)];
  const { data: hits = [], error, id: answered } = all.id === text ? all : first;
  const leaveFor = (next: () => void) => (): void => {
    onClose();
    setTimeout(next);
  };
  const open = ({ id, line }: Reference): void => {
    go(id, { line });
    focusOn("page");
  };
  const options: (Reference & { run(): void })[] = [
    ...hits.map((hit) => ({ ...hit, run: leaveFor(() => open(hit)) })),
    ...(hits.length >= FIRST_HITS && all.id !== text
      ? [{ id: "", title: "Show more results", run: () => setWantsAll(true) }]
      : []),
    ...(onCreate && answered && !error
      ? [{ id: "", title: `Create the page "${text.trim()}"`, run: leaveFor(() => onCreate(text.trim())) }]
      : []),
  ];

  // An Enter typed ahead of the answer waits for it.
  useLayoutEffect(() => {
    if (!isChosen || answered !== text) return;
    setChosen(false);
    options[cursor]?.run();
  });
  useLayoutEffect(() => {
    document.getElementById(`hit-${cursor}`)?.scrollIntoView({ block: "nearest" });
  }, [cursor]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: options.length - 1 }[event.key];
    if (event.isComposing || (step === undefined && event.key !== "Enter")) return;
    event.preventDefault();
    if (step === undefined) setChosen(true);
    else setCursor((cursor + step) % Math.max(1, options.length));
  };
  return (
    <Modal label="Search" kind="palette" onClose={onClose}>
      <input
        role="combobox"
        placeholder="Search pages, sources and code"
        aria-label="Search"
        aria-controls="hits"
        aria-expanded={options.length > 0}
        aria-activedescendant={options[cursor] && `hit-${cursor}`}
        value={text}
        onInput={({ currentTarget }) => {
          setText(currentTarget.value);
          setCursor(0);
          setChosen(false);
          setWantsAll(false);
        }}
        onKeyDown={onKeyDown}
      />
      <div
        id="hits"
        role="listbox"
        tabIndex={0}
        onMouseDown={(event) => event.preventDefault()}
        aria-label="Results"
        aria-busy={text !== "" && answered !== text}
      >
        {options.map(({ id, title, detail, standing, run }, index) => (
          // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: the search box holds the focus and takes the keys.
          <div
            key={id || title}
            class={id ? "" : "action"}
            id={`hit-${index}`}
            role="option"
            aria-selected={index === cursor}
            onClick={run}
          >
            <div class="line">
              <Mark standing={standing} />
              <span class="title">{id ? highlighted(title, text) : title}</span>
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
