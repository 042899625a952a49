import DOMPurify from "dompurify";

export interface DiagramRequest {
  source: string;
  isDark: boolean;
}

export type DiagramReply = { svg: string; css: string } | { error: string };

let frame: Promise<HTMLIFrameElement> | undefined;

async function layOut(request: DiagramRequest, src: string): Promise<DiagramReply> {
  frame ??= new Promise((resolve) => {
    const element = Object.assign(document.createElement("iframe"), {
      src,
      className: "layout",
      title: "Diagram layout",
      inert: true,
    });
    element.onload = () => resolve(element);
    document.body.append(element);
  });
  const { port1, port2 } = new MessageChannel();
  (await frame).contentWindow?.postMessage(request, "*", [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
  });
}

/** Puts a drawing in the place of its source. A diagram can bring styles of its own, so it gets a shadow tree. */
export async function drawDiagram(code: HTMLElement, frameAddress: string): Promise<void> {
  const reply = await layOut(
    { source: code.textContent, isDark: document.documentElement.dataset.theme === "dark" },
    frameAddress,
  );
  const block = code.parentElement;
  if ("error" in reply) {
    const textContent = `This diagram could not be drawn. ${reply.error
      .replace(/^\w*Error: /, "")
      .split("\n", 1)[0]
      ?.slice(0, 160)}`;
    return block?.after(Object.assign(document.createElement("p"), { className: "banner", textContent }));
  }
  const drawing = DOMPurify.sanitize(reply.svg, {
    USE_PROFILES: { svg: true, svgFilters: true },
    ADD_ATTR: ["dominant-baseline"],
    FORBID_TAGS: ["a", "image"],
    RETURN_DOM_FRAGMENT: true,
  });
  if (!drawing) return;
  for (const element of drawing.querySelectorAll<SVGElement>("[data-style]")) element.style.cssText = element.dataset.style ?? "";
  const [figure, host, sheet] = [document.createElement("figure"), document.createElement("div"), new CSSStyleSheet()];
  sheet.replaceSync(reply.css);
  Object.assign(host.attachShadow({ mode: "open" }), { adoptedStyleSheets: [sheet] }).append(drawing);
  Object.assign(figure.dataset, block?.dataset);
  figure.className = `diagram ${block?.className}`;
  figure.append(host);
  block?.replaceWith(figure);
}
