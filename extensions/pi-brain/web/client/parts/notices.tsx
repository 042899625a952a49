import { signal } from "@preact/signals";
import type { JSX } from "preact";

const LINGER_MS = 4000;

interface Notice {
  text: string;
  isError?: boolean;
  undo?(): unknown;
}

const notices = signal<readonly Notice[]>([]);

function dismiss(notice: Notice): void {
  notices.value = notices.value.filter((other) => other !== notice);
}

/** An offer to undo stays until it is dismissed, and an error until the next notice. */
export function notify(notice: Notice): void {
  notices.value = [...notices.value.filter(({ undo }) => undo), notice];
  if (!notice.isError && !notice.undo) setTimeout(dismiss, LINGER_MS, notice);
}

export function Notices(): JSX.Element {
  const undo = async (notice: Notice): Promise<void> => {
    if ((await notice.undo?.()) !== false) dismiss(notice);
  };
  return (
    <div class="notices" role="status">
      {notices.value.map((notice) => (
        <div key={notice} class={notice.isError ? "notice error" : "notice"}>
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
