import { useLayoutEffect, useState } from "preact/hooks";

/** A value that any component can follow. */
export class Signal<Value> {
  #value: Value;
  readonly #listeners = new Set<() => void>();

  constructor(value: Value) {
    this.#value = value;
  }

  get value(): Value {
    return this.#value;
  }

  set value(value: Value) {
    this.#value = value;
    for (const listener of this.#listeners) listener();
  }

  /** Returns the way to stop. */
  follow(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}

export function useSignal<Value>(signal: Signal<Value>): Value {
  const [, setSeen] = useState(signal.value);
  useLayoutEffect(() => signal.follow(() => setSeen(() => signal.value)), [signal]);
  return signal.value;
}
