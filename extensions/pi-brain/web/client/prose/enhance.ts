// Code, math and diagrams. Each renderer loads when a page first needs it, and until then its source shows.
import type Katex from "katex";
import { drawDiagram } from "./diagram.ts";

declare const katex: typeof Katex;
declare const piBrainCode: typeof import("./highlight.ts");

const loading = new Map<string, Promise<unknown>>();

export function load(address: string): Promise<unknown> {
  const element = address.endsWith(".css")
    ? Object.assign(document.createElement("link"), { rel: "stylesheet", href: address })
    : Object.assign(document.createElement("script"), { src: address });
  element.nonce = document.querySelector("script")?.nonce ?? "";
  const loaded =
    loading.get(address) ?? new Promise((onload, onerror) => document.head.append(Object.assign(element, { onload, onerror })));
  loading.set(address, loaded);
  return loaded;
}

/** `assets` is where the renderers' files are, with its last `/`. */
export async function enhance(prose: Element, assets: string): Promise<void> {
  const all = (selector: string): HTMLElement[] => [...prose.querySelectorAll<HTMLElement>(selector)];
  const [code, math, diagrams] = [
    all("[data-language]:not([data-language=mermaid])"),
    all(".math"),
    all("[data-language=mermaid]"),
  ];
  const highlight = async (): Promise<void> => {
    await load(`${assets}code/highlight.js`);
    for (const element of code) piBrainCode.highlight(element);
  };
  const typeset = async (): Promise<void> => {
    await Promise.all([load(`${assets}math/katex.min.js`), load(`${assets}math/katex.min.css`)]);
    for (const element of math) {
      const source = element.textContent;
      try {
        katex.render(source, element, { displayMode: element.matches(".display"), strict: false, maxSize: 50 });
      } catch (error) {
        Object.assign(element, { textContent: source, title: String(error) });
      }
    }
  };
  await Promise.allSettled([
    code.length > 0 && highlight(),
    math.length > 0 && typeset(),
    ...diagrams.map((element) => drawDiagram(element, `${assets}diagram/frame.html`)),
  ]);
}
