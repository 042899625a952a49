import type { Approvals } from "../../core/approval/standing.ts";
import type { ScopedFile } from "../../core/rules/rules.ts";
import { firstLines, joinLines } from "../../core/text.ts";
import { formatGoverningPage, type GoverningPage, isBinding } from "../../core/why/why.ts";
import type { Catalog } from "../../store/catalog/catalog.ts";
import { findGoverningPages } from "../why/why.ts";

const MAX_SHOWN = 6;

/** The pages that the model has been shown in its current context. */
export class SeenPages {
  readonly #seen: Set<string>;
  /** In a result that the model has yet to read. A call in the same batch was made without them. */
  readonly #sent: Set<string>;

  constructor({ seen, sent }: { seen?: string[]; sent?: string[] } = {}) {
    [this.#seen, this.#sent] = [new Set(seen), new Set(sent)];
  }

  toJSON(): object {
    return { seen: [...this.#seen], sent: [...this.#sent] };
  }

  send(paths: readonly string[]): void {
    for (const path of paths) this.#sent.add(path);
  }

  wasSent(path: string): boolean {
    return this.#sent.has(path) || this.#seen.has(path);
  }

  /** The model is about to read all that was sent. */
  deliver(): void {
    for (const path of this.#sent) this.#seen.add(path);
    this.#sent.clear();
  }

  clear(): void {
    this.#seen.clear();
    this.#sent.clear();
  }

  /** The pages that govern a file and that the model has not read. The wiki's pages have their own gate. */
  unseenPages(catalog: Catalog, scopedFiles: readonly ScopedFile[], approvals: Approvals): GoverningPage[] {
    const outsideWiki = scopedFiles.filter(({ isHome, path }) => !(isHome && path.startsWith("wiki/")));
    return findGoverningPages(catalog, outsideWiki).filter(
      (found) => isBinding(found, approvals) && !this.#seen.has(found.page.path),
    );
  }

  /** The pages in brief, which from now on count as sent. */
  present(governing: readonly GoverningPage[], approvals: Approvals): string {
    this.send(governing.map(({ page }) => page.path));
    const lines = governing.map((found) => formatGoverningPage(found, approvals));
    return lines.length === 0 ? "" : joinLines("This file is governed by:", firstLines(lines, MAX_SHOWN, "brain_why lists all"));
  }
}
