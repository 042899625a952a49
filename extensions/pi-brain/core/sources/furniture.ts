/** What is never text to read. */
const NOT_TEXT =
  "script:not([type^='math/tex']), style, title, template, pre button, noscript, svg, canvas, iframe, object, select, input, dialog";
const MENUS = "nav, [role=navigation], [role=search], [role=menu], [role=menubar], [role=toolbar], [role=dialog]";
const ARTICLE = "main, article, [role=main]";

/** These classes and ids only raise a doubt, since a section may well be about "Share buttons". */
const SIDE_NAME =
  /(?:^|[\s_-])(?:(?:top|side|site|sub|main)?(?:nav(?:bar|box|igation)?|menu|bar)|header|masthead|footer|breadcrumbs?|toc|share|sharing|social|related|recommended|promo|ads?|advert\w*|sponsored|widget|pager|pagination|skip|tags|editsection)(?:$|[\s_-])/i;
const NOTICE_NAME = /cookie|consent|gdpr|newsletter|subscribe|sign-?up|modal|popup/i;
const SMALL_PRINT = /©|\(c\)|copyright|cookies|privacy|rights reserved|terms of|powered by|built with/i;
/** A paragraph with this many letters outside its links says something. */
const PROSE_LENGTH = 80;
const SHORT_LENGTH = 600;

/** How many letters an element shows. */
interface Size {
  all: number;
  unlinked: number;
  /** The longest run of them between two links or elements. */
  longest: number;
}

export const selectAll = (root: ParentNode, selector: string): Element[] => Array.from(root.querySelectorAll(selector));

/**
 * Takes the menus, banners and small print out of a page. Nothing goes for its place or its length alone:
 * a lost section costs more than a stray link, so whatever is in doubt stays.
 */
export function removeFurniture(body: Element): void {
  for (const element of selectAll(body, NOT_TEXT)) element.remove();
  const sizes = new Map<Element, Size>();
  const whole = measure(body, sizes);
  const articles = selectAll(body, ARTICLE);
  const title = body.querySelector("h1");
  // What holds an article is no furniture, whatever it is called.
  const holders = new Set(
    articles.filter((article) => (sizes.get(article)?.unlinked ?? 0) > whole.unlinked / 4).flatMap(withAncestors),
  );
  let isAboveTitle = title !== null;

  const sweep = (parent: Element, isInside: boolean): void => {
    for (const element of Array.from(parent.children)) {
      const size = sizes.get(element) ?? whole;
      const isMost = holders.has(element) || (size.unlinked > whole.unlinked / 2 && size.longest >= PROSE_LENGTH);
      const isOutside = !isInside && (holders.size > 0 || (isAboveTitle && !element.contains(title)));
      // Some pages have their first <h1> far down.
      if (element === title || (element.localName === "p" && size.unlinked >= PROSE_LENGTH)) isAboveTitle = false;
      if (!isMost && isFurniture(element, size, isInside, isOutside)) {
        if (title && element.contains(title)) isAboveTitle = false;
        element.remove();
      } else if (element.localName !== "pre") sweep(element, isInside || element.matches(ARTICLE));
    }
  };
  sweep(body, false);
}

/** `isInside`: in what the page marks as its article. `isOutside`: beside that, or above the title. */
function isFurniture(element: Element, { all, unlinked, longest }: Size, isInside: boolean, isOutside: boolean): boolean {
  const tag = element.localName;
  const has = (selector: string): boolean => element.querySelectorAll(selector).length > 0;
  if (element.matches(MENUS)) return true;
  // The mark beside a heading that links to it.
  if (tag === "a") return /^(?:[¶#§🔗\s\u200B]+|skip to .*)$/iu.test(element.textContent) && !has("img");
  // A button that opens a section holds its heading.
  if (tag === "button") return !element.hasAttribute("aria-expanded") || longest < 15;
  if (element.getAttribute("aria-hidden") === "true" && longest < PROSE_LENGTH) return true;
  // A closed tab or answer is content.
  const isHidden = element.hasAttribute("hidden") || /display: ?none/.test(element.getAttribute("style") ?? "");
  if (
    isHidden &&
    (isOutside || !(tag === "p" || element.matches("[role=tabpanel], [hidden=until-found]") || has("p, pre, table, math")))
  )
    return true;

  const names = `${element.getAttribute("class") ?? ""} ${isNamedAfterHeading(element) ? "" : element.id}`;
  const isShort = all < SHORT_LENGTH;
  if (NOTICE_NAME.test(names) && isShort && !isInside && (has("button, form") || SMALL_PRINT.test(element.textContent)))
    return true;
  const isFooter = tag === "footer" || element.getAttribute("role") === "contentinfo" || /footer/i.test(names);
  if (isFooter && !isInside && unlinked < SHORT_LENGTH && SMALL_PRINT.test(element.textContent)) return true;

  const isLinks = unlinked < all / 2 && longest < PROSE_LENGTH;
  const isBlock = /^(?:div|section|[ou]l|table|form|header|footer|aside)$/.test(tag);
  // In an article, links under a heading of their own are a section, such as "Related decisions".
  const isSection = !isOutside && /^h[1-3]$/.test(element.firstElementChild?.localName ?? "") && !/sidebar|nav|toc/i.test(names);
  const isSide = (SIDE_NAME.test(names) && !isSection) || (!isInside && /^(?:header|footer|aside)$/.test(tag));
  return isLinks && (isSide || (isOutside && isBlock));
}

/** Generators make a section's id from its heading, such as "Related work". */
function isNamedAfterHeading({ id, firstElementChild }: Element): boolean {
  return id !== "" && /^h[1-6]$/.test(firstElementChild?.localName ?? "") && !/sidebar|nav|footer|toc/i.test(id);
}

function withAncestors(element: Element): Element[] {
  return element.parentElement ? [element, ...withAncestors(element.parentElement)] : [element];
}

function measure(element: Element, sizes: Map<Element, Size>): Size {
  const size = { all: 0, unlinked: 0, longest: 0 };
  for (let node = element.firstChild; node; node = node.nextSibling) {
    const letters = node.nodeType === node.TEXT_NODE ? (node.nodeValue ?? "").replace(/\s+/g, "").length : 0;
    const inner = isElement(node) ? measure(node, sizes) : { all: letters, unlinked: letters, longest: letters };
    size.all += inner.all;
    size.unlinked += inner.unlinked;
    size.longest = Math.max(size.longest, inner.longest);
  }
  // A heading that links to itself is still a heading.
  const isLink =
    element.localName === "a" &&
    element.hasAttribute("href") &&
    !element.matches("h1 > [href^='#'], h2 > [href^='#'], h3 > [href^='#']");
  const measured = isLink ? { all: size.all, unlinked: 0, longest: 0 } : size;
  sizes.set(element, measured);
  return measured;
}

const isElement = (node: Node): node is Element => node.nodeType === node.ELEMENT_NODE;
