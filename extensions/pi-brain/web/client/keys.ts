import { useLayoutEffect, useRef } from "preact/hooks";

export const MODIFIER = /Mac|iP/.test(navigator.platform) ? "⌘" : "Ctrl+";

export const KEYS: readonly (readonly [string, string])[] = [
  [`${MODIFIER}K`, "Search pages and code"],
  [`${MODIFIER}1  ${MODIFIER}2  ${MODIFIER}3`, "Focus the tree, the page or the graph"],
  ["/", "Filter the tree"],
  ["↑ ↓ ← →  Enter", "Move in the tree, and open"],
  ["g", "Fit the graph"],
  ["← ↑ ↓ →  +  -", "Pan and zoom the graph, when it has the focus"],
  ["n", "Make a new page"],
  ["c", "Capture a note in the inbox"],
  ["l", "Open the log of decisions"],
  ["r", "Review what waits"],
  [`${MODIFIER}E`, "Edit, or stop editing"],
  [`${MODIFIER}S`, "Save"],
  [`${MODIFIER}P`, "Show or hide the editor's preview"],
  ["Ctrl+Space", "Complete a link or a header's value"],
  [MODIFIER === "⌘" ? "⌘[  ⌘]" : "Alt+←  Alt+→", "Go back, or forward"],
  ["Esc", "Close, clear the filter, or clear the selection"],
  ["?", "This list"],
];

function isTyping({ target }: KeyboardEvent): boolean {
  return target instanceof Element && target.matches("input:not([type=checkbox]), textarea, select, [contenteditable]");
}

/** Page-wide keys, such as `g` or `mod+k`. Plain ones rest while the person types, and all while a dialog is open. */
export function useKeys(handlers: Readonly<Record<string, () => unknown>>): void {
  const latest = useRef(handlers);
  latest.current = handlers;
  useLayoutEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      const hasModifier = MODIFIER === "⌘" ? event.metaKey : event.ctrlKey || event.metaKey;
      if (event.defaultPrevented || event.isComposing || event.altKey || (!hasModifier && (isTyping(event) || event.ctrlKey)))
        return;
      // On other alphabets and on AZERTY, the key's place says what its character does not.
      const place = event.code.replace(/^(?:Key|Digit)/, "").toLowerCase();
      const handler =
        latest.current[hasModifier ? `mod+${/^[a-z\d]$/i.test(event.key) ? event.key.toLowerCase() : place}` : event.key];
      if (!handler || document.querySelector("dialog[open]")) return;
      event.preventDefault();
      handler();
    };
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
}

export function focusOn(elementId: string): void {
  document.getElementById(elementId)?.focus({ preventScroll: true });
}

/** For `onMouseDown`: a click on a button leaves the focus, and the caret, where they are. */
export function keepFocus(event: MouseEvent): void {
  if (event.target instanceof HTMLButtonElement) event.preventDefault();
}

// The second half of a double click would land on whatever the first half brought up, such as the next page's Accept.
addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !(event.target instanceof Element) || !event.target.closest("dialog button, .toolbar, .cards"))
      return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

// The browser's own keys for Back and Forward, so that they work the same from the tree, the editor and a kiosk window.
addEventListener("keydown", (event) => {
  const [isHeld, keys] =
    MODIFIER === "⌘" ? [event.metaKey, ["[", "]"]] : [event.altKey && !event.shiftKey, ["ArrowLeft", "ArrowRight"]];
  if (!isHeld || !keys.includes(event.key) || event.defaultPrevented || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  history.go(event.key === keys[0] ? -1 : 1);
});

const PAUSE_MS = 600;
let typedAt = -Infinity;

addEventListener("keydown", (event) => {
  if (isTyping(event)) typedAt = performance.now();
});

/** Makes a function that runs `work` once, after `delay` and in a pause of the person's typing, however often it is called. */
export function inAPause(work: () => void, delay = 0): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const attempt = (): void => {
    const wait = typedAt + PAUSE_MS - performance.now();
    if (wait > 0) timer = setTimeout(attempt, wait);
    else work();
  };
  return () => {
    clearTimeout(timer);
    timer = setTimeout(attempt, delay);
  };
}
