import { parser } from "./parse.ts";

/** The HTML that people write in Markdown for layout. It loses its attributes. */
const LAYOUT =
  /^(?:details|summary|h[1-6]|blockquote|br|hr|kbd|sub|sup|mark|small|b|i|u|s|del|ins|em|strong|code|p|ul|ol|li|dl|dt|dd|table|thead|tbody|tr|th|td)$/;
/** These only group or style. Their content shows without them. */
const WRAPPER = /^(?:div|span|center|font|picture|figure|figcaption)$/;
const FRAME = /^(?:iframe|video|audio)$/;

interface Makers {
  /** Gives an opening `<a>`. */
  link(address: string): string;
  image(address: string, label: string): string;
  /** Gives the attribute that marks a place. */
  mark(name: string): string;
}

function attributeOf(tag: string, name: string): string | undefined {
  const match = new RegExp(`\\s${name}\\s*=\\s*(?:"([^"]*)"|'([^']*)'|([^\\s"'>]+))`, "i").exec(tag);
  return match ? parser.utils.unescapeAll(match[1] ?? match[2] ?? match[3] ?? "") : undefined;
}

/** A page's own HTML, rebuilt from the few tags that are known to be harmless. Any other shows as text. */
export function safeHtml(html: string, { link, image, mark }: Makers): string {
  return html.replace(/<!--(?:(?!<!--).)*?-->|<[^<>]*>|[<>]/gs, (tag) => {
    const [, closes, written = ""] = /^<(\/?)([a-z]+\d?)(?=[\s/>])/i.exec(tag) ?? [];
    const name = written.toLowerCase();
    if (LAYOUT.test(name)) return `<${closes}${name}>`;
    if (tag.startsWith("<!--") || WRAPPER.test(name) || (closes && FRAME.test(name))) return "";
    const [src, href, place] = [attributeOf(tag, "src"), attributeOf(tag, "href"), attributeOf(tag, "(?:name|id)")];
    if (name === "a") return closes ? "</a>" : href === undefined ? `<a${place ? mark(place) : ""}>` : link(href);
    if (src && name === "img")
      return image(src, [attributeOf(tag, "alt"), /^\d+/.exec(attributeOf(tag, "width") ?? "")?.[0]].filter(Boolean).join("|"));
    if (src && FRAME.test(name)) return `${link(src)}${parser.utils.escapeHtml(attributeOf(tag, "title") ?? src)}</a>`;
    return parser.utils.escapeHtml(tag);
  });
}
