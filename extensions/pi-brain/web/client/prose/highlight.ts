import hljs from "highlight.js/lib/common";
import dockerfile from "highlight.js/lib/languages/dockerfile";
import http from "highlight.js/lib/languages/http";
import powershell from "highlight.js/lib/languages/powershell";
import protobuf from "highlight.js/lib/languages/protobuf";

/** Longer code holds the page up for too long. */
const MAX_CHARACTERS = 100_000;

for (const [name, language] of Object.entries({ dockerfile, http, powershell, protobuf })) hljs.registerLanguage(name, language);

export function highlight(code: HTMLElement): void {
  const [text, written = ""] = [code.textContent, code.dataset.language];
  const language = written.startsWith("intent:") ? "yaml" : written;
  if (hljs.getLanguage(language) && text.length < MAX_CHARACTERS) code.innerHTML = hljs.highlight(text, { language }).value;
}
