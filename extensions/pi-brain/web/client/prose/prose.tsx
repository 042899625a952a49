import DOMPurify from "dompurify";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { theme } from "../preferences.ts";
import { enhance } from "./enhance.ts";

/** The server already escapes a page's own HTML. This and the content policy each hold if the others fail. */
export function Prose({ html }: { html: string }): JSX.Element {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const clean = DOMPurify.sanitize(html, {
      USE_PROFILES: { html: true },
      ADD_ATTR: ["target"],
      ALLOWED_URI_REGEXP: /^(?:(?:https?|mailto|tel|sms|obsidian):|[^:]*$)/i,
      FORBID_ATTR: ["style", "id", "name"],
      RETURN_DOM_FRAGMENT: true,
    });
    element.current?.replaceChildren(clean ?? "");
    if (element.current) void enhance(element.current, "/");
  }, [html, html.includes('data-language="mermaid"') && theme.value]);
  return <div class="prose" ref={element} />;
}
