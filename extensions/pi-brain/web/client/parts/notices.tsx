import { signal } from "@preact/signals";
import type { JSX } from "preact";

import { keepFocus } from "../keys.ts";

const LINGER_MS = 4000;

interface Notice {
  text: string;
  isError?: boolean;
  isWarning?: boolean | undefined;
  undo?(): unknown;
}

const notices = signal<readonly Notice[]>([]);

function dismiss(notice: Notice): void {
  notices.value = notices.value.filter((other) => other !== notice);
}

/** An offer to undo stays until it is dismissed, and an error or a warning until the next notice. */
export function notify(notice: Notice): void {
  notices.value = [...notices.value.filter(({ undo }) => undo), notice];
  if (!notice.isError && !notice.isWarning && !notice.undo) setTimeout(dismiss, LINGER_MS, notice);
}

export function Notices(): JSX.Element {
  const undo = async (notice: Notice): Promise<void> => {
    if ((await notice.undo?.()) !== false) dismiss(notice);
  };
  return (
    <div class="notices" role="status" onMouseDown={keepFocus}>
      {notices.value.map((notice) => (
        <div key={notice} class={`notice ${notice.isError ? "error" : notice.isWarning ? "warning" : ""}`}>
          <span>{notice.text}</span>
          {notice.undo && (
            <button type="button" onClick={() => undo(notice)}>
              Undo
            </button>
          )}
          <button type="button" class="quiet" aria-label="Dismiss" onClick={() => dismiss(notice)}>
            ×
          </button>
        </div>
      ))}
    </div>
  );
}
