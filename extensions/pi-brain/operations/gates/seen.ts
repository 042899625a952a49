import type { Approvals } from "../../core/approval/standing.ts";
import { digestOf } from "../../core/digest.ts";
import { isShownIn } from "../../core/gates/shown.ts";
import type { ScopedFile } from "../../core/rules/rules.ts";
import { firstLines, joinLines } from "../../core/text.ts";
import { formatGoverningPage, type GoverningPage, isBinding, reasonOf } from "../../core/why/why.ts";
import type { Catalog } from "../../store/catalog/catalog.ts";
import { findGoverningPages } from "../why/bearing.ts";

const MAX_SHOWN = 6;

/** The pages that the model has been shown in its current context. */
export class SeenPages {
  /** By path: whether the model has read it. Until then it waits in a result, and a call in the same batch was made without it. */
  readonly pages: Map<string, boolean>;

  /** The texts that the model has read, where the host can give them. A page may have reached it by any route. */
  transcript: () => readonly string[] = () => [];

  constructor(pages = new Map<string, boolean>()) {
    this.pages = pages;
  }

  send(paths: readonly string[]): void {
    for (const path of paths) if (!this.wasSent(path)) this.pages.set(path, false);
  }

  wasSent(path: string): boolean {
    return this.pages.has(path);
  }

  /** Whether a notice has yet to be given in this context. From now on it has been. */
  isNews(notice: string): boolean {
    const key = digestOf(notice).slice(0, 16);
    const isNew = !this.wasSent(key);
    this.send([key]);
    return isNew;
  }

  /** The model is about to read all that was sent. */
  deliver(): void {
    for (const path of this.pages.keys()) this.pages.set(path, true);
  }

  /** The pages that govern a file and that the model has not read. The wiki's pages have their own gate. */
  unseenPages(catalog: Catalog, scopedFiles: readonly ScopedFile[], approvals: Approvals): GoverningPage[] {
    const outsideWiki = scopedFiles.filter(({ isHome, path }) => !(isHome && path.startsWith("wiki/")));
    const unread = ({ page }: GoverningPage): boolean => !this.pages.get(page.path);
    const governing = findGoverningPages(catalog, outsideWiki).filter((found) => isBinding(found, approvals) && unread(found));
    const texts = governing.length > 0 ? this.transcript() : [];
    for (const { page } of governing) if (texts.some((text) => isShownIn(text, page))) this.pages.set(page.path, true);
    return governing.filter(unread);
  }

  /** The pages in brief, which from now on count as sent. */
  present(governing: readonly GoverningPage[], approvals: Approvals): string {
    this.send(governing.map(({ page }) => page.path));
    const lines = governing.map((found) =>
      formatGoverningPage(found, approvals, /^(?:evidence|successor)/.test(found.through) ? reasonOf(found) : ""),
    );
    return lines.length === 0 ? "" : joinLines("This file is governed by:", firstLines(lines, MAX_SHOWN, "brain_why lists all"));
  }

  /** Like `present`, without the pages that already wait in another result. */
  presentNew(governing: readonly GoverningPage[], approvals: Approvals): string {
    const unsent = governing.filter(({ page }) => !this.wasSent(page.path));
    return this.present(unsent, approvals);
  }
}
