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
    const [element, focused] = [dialog.current, document.activeElement];
    element?.showModal();
    return () => {
      element?.close();
      if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
    };
  }, []);
  return (
    <dialog
      ref={dialog}
      class={kind}
      aria-label={label}
      onCancel={onClose}
      // Left to the browser, Esc closes it a moment later, and the keys that follow go nowhere.
      onKeyDown={(event) => {
        if (event.key !== "Escape" || event.isComposing) return;
        event.preventDefault();
        onClose();
      }}
      onMouseDown={(event) => event.target === dialog.current && event.detail < 2 && onClose()}
    >
      {children}
    </dialog>
  );
}

export interface Field {
  name: string;
  label: string;
  value?: string | undefined;
  /** Makes it a choice among these values, each with its words. */
  options?: readonly (readonly [value: string, words: string])[];
  /** Offered while typing. */
  suggestions?: readonly string[];
  isLong?: boolean;
}

export interface Request {
  title: string;
  text?: string;
  error?: string | undefined;
  /** A page or a diff, shown to the letter. */
  shown?: string;
  isDiff?: boolean;
  /** More to show. The values of its named inputs are part of the reply. */
  body?: ComponentChildren;
  fields?: readonly Field[];
  /** The key under which this tab remembers what is typed in the fields. */
  memory?: string;
  /** The first dismisses the question, and has the focus. The last is what Enter in a field chooses. */
  choices: readonly string[];
}

interface Reply {
  choice: string;
  values: Record<string, string>;
}

const asking = signal<(Request & { key: number; reply(reply?: Reply): void }) | undefined>(undefined);
let asked = 0;

/** `undefined` if the person dismisses it. */
export function ask(request: Request): Promise<Reply | undefined> {
  asking.value?.reply();
  return new Promise((resolve) => {
    const reply = (given?: Reply): void => {
      asking.value = undefined;
      // The dialog closes first, and gives the focus back, so that whoever asked can move it on.
      setTimeout(resolve, 0, given);
    };
    asking.value = { ...request, key: ++asked, reply };
  });
}

function Input({ name, label, value, options, suggestions, isLong, autofocus }: Field & { autofocus: boolean }): JSX.Element {
  const id = `field-${name}`;
  const shared = { id, name, autofocus, defaultValue: value };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {options ? (
        <select id={id} name={name}>
          {options.map(([option, words]) => (
            <option key={option} value={option} selected={option === value}>
              {words}
            </option>
          ))}
        </select>
      ) : isLong ? (
        <textarea {...shared} rows={5} />
      ) : (
        <input {...shared} list={suggestions && `${id}-list`} autocomplete="off" spellcheck={false} />
      )}
      <datalist id={`${id}-list`}>
        {suggestions?.map((suggestion) => (
          <option key={suggestion} value={suggestion} />
        ))}
      </datalist>
    </div>
  );
}

export function Asking(): JSX.Element | null {
  const request = asking.value;
  const form = useRef<HTMLFormElement>(null);
  if (!request) return null;
  const { key, title, text, error, shown, isDiff, body, fields = [], memory, choices, reply } = request;
  const remembered: Reply["values"] = JSON.parse(sessionStorage.getItem(memory ?? "") ?? "{}");
  const values = (): Reply["values"] =>
    Object.fromEntries([...new FormData(form.current ?? undefined)].map(([name, value]) => [name, String(value)]));
  const choose = (choice = ""): void => {
    if (choice === choices[0]) reply();
    else if (form.current?.reportValidity()) reply({ choice, values: values() });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const submits = event.target instanceof HTMLInputElement || event.ctrlKey || event.metaKey;
    if (event.key !== "Enter" || event.isComposing || !submits || (fields.length === 0 && !body)) return;
    event.preventDefault();
    choose(choices.at(-1));
  };
  return (
    <Modal key={key} label={title} kind={shown || body ? "wide" : ""} onClose={() => reply()}>
      <form
        ref={form}
        class="sheet"
        onKeyDown={onKeyDown}
        onInput={() => memory && sessionStorage.setItem(memory, JSON.stringify(values()))}
      >
        <h2>{title}</h2>
        {text && <p>{text}</p>}
        {error && (
          <p class="banner fault" role="alert">
            {error}
          </p>
        )}
        {shown && <Shown text={shown} isDiff={isDiff} />}
        {body}
        {fields.map((field, index) => (
          <Input key={field.name} {...field} value={remembered[field.name] ?? field.value} autofocus={index === 0} />
        ))}
        <div class="buttons">
          {choices.map((choice, index) => (
            <button
              key={choice}
              type="button"
              class={index === choices.length - 1 ? "primary" : ""}
              autofocus={fields.length === 0 && index === 0}
              onClick={() => choose(choice)}
            >
              {choice}
            </button>
          ))}
        </div>
      </form>
    </Modal>
  );
}
