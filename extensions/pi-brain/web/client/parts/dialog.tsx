import { signal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Shown } from "./shown.tsx";

interface ModalProps {
  label: string;
  kind?: string;
  onClose(): void;
  children: ComponentChildren;
}

/** The browser's own modal, which traps the focus, closes on Esc and gives the focus back. */
export function Modal({ label, kind, onClose, children }: ModalProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close();
  }, []);
  return (
    <dialog
      ref={dialog}
      class={kind}
      aria-label={label}
      onCancel={onClose}
      onMouseDown={(event) => event.target === dialog.current && onClose()}
    >
      {children}
    </dialog>
  );
}

interface Request {
  title: string;
  text?: string;
  /** A page or a diff, shown to the letter. */
  shown?: string;
  field?: { label: string; value?: string };
  /** The first is the harmless one, and has the focus. The last is what Enter in the field chooses. */
  choices: readonly string[];
}

interface Reply {
  choice: string;
  value: string;
}

const asking = signal<(Request & { key: number; reply(reply?: Reply): void }) | undefined>(undefined);
let asked = 0;

/** `undefined` if the person dismisses it. */
export function ask(request: Request): Promise<Reply | undefined> {
  asking.value?.reply();
  return new Promise((resolve) => {
    const reply = (given?: Reply): void => {
      asking.value = undefined;
      resolve(given);
    };
    asking.value = { ...request, key: ++asked, reply };
  });
}

export function Asking(): JSX.Element | null {
  const request = asking.value;
  const input = useRef<HTMLInputElement>(null);
  if (!request) return null;
  const { key, title, text, shown, field, choices, reply } = request;
  const choose = (choice = ""): void => reply({ choice, value: input.current?.value ?? "" });
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    choose(choices.at(-1));
  };
  return (
    <Modal key={key} label={title} kind={shown ? "wide" : ""} onClose={() => reply()}>
      <div class="sheet">
        <h2>{title}</h2>
        {text && <p>{text}</p>}
        {shown && <Shown text={shown} />}
        {field && (
          <label>
            {field.label}
            <input ref={input} defaultValue={field.value} spellcheck={false} autofocus onKeyDown={onKeyDown} />
          </label>
        )}
        <div class="buttons">
          {choices.map((choice, index) => (
            <button
              key={choice}
              type="button"
              class={index === choices.length - 1 ? "primary" : ""}
              autofocus={!field && index === 0}
              onClick={() => choose(choice)}
            >
              {choice}
            </button>
          ))}
        </div>
      </div>
    </Modal>
  );
}
