/** Text that shows as typed in Markdown, on one line. */
export function escapeMarkdown(text: string): string {
  return text.replace(/\s+/g, " ").replace(/[\\[\]<>`*|]/g, "\\$&");
}

/** A path as a link's destination. Letters of any script stay readable. */
export function encodeLinkPath(path: string): string {
  return path.replace(/[\s%#?()<>[\]\\"'&|`:]/g, (character) =>
    /[()']/.test(character) ? `%${character.charCodeAt(0).toString(16)}` : encodeURIComponent(character),
  );
}

/** A code fence that the content cannot close. */
export function fenced(content: string, info = ""): string {
  const longest = (content.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${info}\n${content.replace(/\r?\n$/, "")}\n${fence}`;
}

/** A title is Markdown already, so its plain code spans stay code. Nothing else in it can end a link or start a tag. */
function labelOf(title: string): string {
  return title
    .split(/((?<!`)`[^`]+`(?!`))/)
    .map((part, index) => (index % 2 === 1 && !/[\\[\]<>|\n]/.test(part) ? part : escapeMarkdown(part)))
    .join("");
}

/** The way from the page at `from` to a path of the home, which may start with `../`. */
export function relativeTo(from: string, target: string): string {
  const folders = from.split("/").slice(0, -1);
  const parts = target.split("/");
  let shared = 0;
  while (shared < folders.length && shared < parts.length - 1 && folders[shared] === parts[shared]) shared++;
  return "../".repeat(folders.length - shared) + parts.slice(shared).join("/") || "./";
}

/** A Markdown link to `target` that works on the page at `from`. */
export function linkTo(from: string, target: { path: string; title: string }): string {
  return `[${labelOf(target.title)}](${encodeLinkPath(relativeTo(from, target.path))})`;
}
