// Runs beside Mermaid in a hidden frame. The page's policy forbids inline styles, so they go back apart from the markup.
import type { DiagramReply, DiagramRequest } from "./diagram.ts";

declare const mermaid: {
  initialize(settings: object): void;
  render(id: string, source: string): Promise<{ svg: string }>;
};

async function layOut({ source, isDark }: DiagramRequest): Promise<DiagramReply> {
  const fixed = { startOnLoad: false, securityLevel: "strict", suppressErrorRendering: true, htmlLabels: false };
  mermaid.initialize({
    ...fixed,
    theme: isDark ? "dark" : "neutral",
    secure: ["secure", "maxTextSize", "maxEdges", ...Object.keys(fixed)],
  });
  const holder = document.createElement("template");
  holder.innerHTML = (await mermaid.render("diagram", source)).svg;
  const sheets = [...holder.content.querySelectorAll("style")];
  for (const sheet of sheets) sheet.remove();
  for (const element of holder.content.querySelectorAll("[style]")) {
    element.setAttribute("data-style", element.getAttribute("style") ?? "");
    element.removeAttribute("style");
  }
  return { svg: holder.innerHTML, css: sheets.map(({ textContent }) => textContent).join("\n") };
}

let turn: Promise<unknown> = Promise.resolve();

addEventListener("message", ({ data, source, ports: [port] }: MessageEvent<DiagramRequest>) => {
  if (source !== parent) return;
  turn = turn
    .then(() => layOut(data).catch((error: unknown) => ({ error: String(error) })))
    .then((reply) => port?.postMessage(reply));
});
