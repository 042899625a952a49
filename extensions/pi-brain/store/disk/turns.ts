/** Lets callers in one process work on a folder one at a time, in order. A failure does not hold up the next. */
export class Turns {
  readonly #last = new Map<string, Promise<unknown>>();

  take<Result>(folder: string, work: () => Promise<Result>): Promise<Result> {
    const turn = (this.#last.get(folder) ?? Promise.resolve()).then(work, work);
    this.#last.set(folder, turn);
    return turn;
  }

  /** Settles once every turn taken so far has ended. */
  async ended(): Promise<void> {
    await Promise.allSettled(this.#last.values());
  }
}
