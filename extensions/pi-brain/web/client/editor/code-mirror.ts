import { autocompletion, type CompletionSource } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { markdown, markdownLanguage } from "@codemirror/lang-markdown";
import { yamlFrontmatter } from "@codemirror/lang-yaml";
import { syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, linter } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Annotation, type ChangeSpec } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { classHighlighter, tagHighlighter, tags } from "@lezer/highlight";
import { type Change, diffLines } from "diff";
import type { Checked } from "../../../core/workspace/model.ts";

const CHECK_DELAY_MS = 300;

/** Marks a change that the person did not type. */
const fromOutside = Annotation.define<true>();

interface Options {
  text: string;
  complete: CompletionSource;
  check(text: string): Promise<Checked["problems"]>;
  onType(text: string): void;
  onEscape(): void;
}

/** Left to itself, Chromium carries the old text's colour over in an inline style, which the content policy forbids. */
function typeOverSelection({ inputType, data }: InputEvent, view: EditorView): boolean {
  if (inputType !== "insertText" || data === null || view.state.selection.main.empty) return false;
  view.dispatch(view.state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
  return true;
}

/** A dialog gives the focus back, but not the caret, and CodeMirror would put that back only after the next keys. */
function restoreCaret(_event: FocusEvent, view: EditorView): void {
  const { anchor, head } = view.state.selection.main;
  const [from, to] = [view.domAtPos(anchor), view.domAtPos(head)];
  getSelection()?.setBaseAndExtent(from.node, from.offset, to.node, to.offset);
}

export function createEditor(parent: HTMLElement, { text, complete, check, onType, onEscape }: Options): EditorView {
  const diagnose = async ({ state: { doc } }: EditorView): Promise<Diagnostic[]> =>
    (await check(doc.toString())).map(({ line, message, severity }) => {
      const { from, to } = doc.line(Math.min(line, doc.lines));
      return { from, to, message, severity };
    });
  const leave = (): boolean => {
    onEscape();
    return true;
  };
  return new EditorView({
    parent,
    doc: text,
    extensions: [
      EditorView.cspNonce.of(document.querySelector("script")?.nonce ?? ""),
      EditorView.contentAttributes.of({ "aria-label": "Page text", spellcheck: "true", tabindex: "0" }),
      EditorView.lineWrapping,
      EditorView.domEventHandlers({ beforeinput: typeOverSelection, focus: restoreCaret }),
      history(),
      yamlFrontmatter({ content: markdown({ base: markdownLanguage, completeHTMLTags: false }) }),
      syntaxHighlighting(classHighlighter),
      syntaxHighlighting(tagHighlighter([{ tag: tags.monospace, class: "tok-code" }])),
      autocompletion({ override: [complete], icons: false }),
      linter(diagnose, { delay: CHECK_DELAY_MS }),
      // Alt with an arrow stays the browser's Back and Forward.
      keymap.of([
        ...searchKeymap,
        { key: "Escape", run: leave },
        ...historyKeymap,
        ...defaultKeymap.filter(({ key }) => !/^Alt-Arrow(?:Left|Right)$/.test(key ?? "")),
      ]),
      EditorView.updateListener.of(({ docChanged, transactions, state }) => {
        if (docChanged && !transactions.some((each) => each.annotation(fromOutside))) onType(state.doc.toString());
      }),
    ],
  });
}

/** Shows another text. Only the lines that differ change, so the caret stays where it is, and Undo can go back. */
export function showText(view: EditorView, text: string): void {
  const old = view.state.doc.toString();
  if (old === text) return;
  let from = 0;
  const changes = (
    diffLines(old, text, { maxEditLength: 1000 }) ?? [
      { removed: true, value: old },
      { added: true, value: text },
    ]
  ).flatMap(({ added, removed, value }: Partial<Change> & { value: string }): ChangeSpec => {
    if (added) return { from, insert: value };
    from += value.length;
    return removed ? { from: from - value.length, to: from } : [];
  });
  view.dispatch({ changes, annotations: [fromOutside.of(true), isolateHistory.of("full")] });
}

/** Puts the caret at the start of a line, and that line at the top. */
export function goToLine(view: EditorView, line: number): void {
  const { from } = view.state.doc.line(Math.max(1, Math.min(line, view.state.doc.lines)));
  view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: "start", yMargin: 24 }) });
  view.focus();
}

/** A page's header, and the blank lines and headings after it. */
const BEFORE_TEXT = /^\s*(?:---[ \t]*\n(?:.*\n)*?(?:---|\.\.\.)[ \t]*\n)?(?:(?:#{1,6} .*|[ \t]*)\n)*/;

/** Shows the top of the file with the caret where its text starts, since a key before the header would break it. */
export function goToText(view: EditorView): void {
  view.dispatch({ selection: { anchor: BEFORE_TEXT.exec(view.state.doc.toString())?.[0].length ?? 0 } });
  view.focus();
}

export function topLineOf(view: EditorView): number {
  return view.state.doc.lineAt(view.lineBlockAtHeight(view.scrollDOM.scrollTop + 8).from).number;
}
