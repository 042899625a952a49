import { posix } from "node:path";
import { findBlock, RULES_MARKS } from "../instructions/format.ts";
import { visitBlocks } from "../markdown/blocks.ts";
import { withoutComments, withoutLinks } from "../markdown/patterns.ts";
import { fenced } from "../markdown/write.ts";
import { normalizeGlob } from "../rules/globs.ts";
import { clip, oneLine, plainText } from "../text.ts";
import { wordOf } from "../yaml/values.ts";
import { readOriginal } from "./original.ts";
import { declaredGlobs, globUnder } from "./paths.ts";
import { fingerprint } from "./provenance.ts";

/** A rule as a file of instructions for agents states it. */
export interface StatedRule {
  line: number;
  title: string;
  /** Markdown, in the file's own words. */
  statement: string;
  severity: "must" | "should";
  /** From the root of the repository. None: everywhere. */
  globs: string[];
  /** The same for the same words and paths, in whichever file. */
  id: string;
}

/** A paragraph or a list item, with what belongs to it. */
interface Passage {
  line: number;
  text: string;
  /** 0 outside a list. */
  depth: number;
  /** The heading or the line that introduces it. */
  lead: string;
  /** Its sub-items and examples. */
  more: string[];
}

/** Anything longer is an essay or a listing. */
const MAX_RULE_LENGTH = 1500;
const MUST =
  /\b(?:must|never|always|do not|don['’]t|shall|forbidden|prohibited|not allowed|mandatory|(?:is|are) required)\b|^(?:no|only)\b/i;
const SHOULD = /\b(?:should|prefer|avoid)\b/i;
/** An order starts with its verb, perhaps after a label or a condition: "Imports: use …", "When in doubt, keep …". */
const ORDER =
  /^(?:[^:.]{1,40}: |(?:when|if|before|after|for|in)\b[^,.]{1,80}, )?(?:use|keep|write|follow|ensure|make sure|put|place|name|add|include|validate|handle|wrap|return|throw|treat|limit|favou?r|stick|store|define|declare|document|update|import|export|check|ask|run\b.*\b(?:before|after))\b(?! ?(?::|cases?\b))/i;
const RULES_LEAD = /\b(?:rules?|conventions?|guidelines?|constraints?|standards?|style|polic(?:y|ies)|principles?|must|do)\b/i;
const OTHER_LEAD = /\b(?:examples?|references?|resources|links|overview|structure|layout|stack|commands|contents)\b/i;
/** Under "Never:", an item says the opposite by itself. */
const PREFIX_LEAD = /^(?:you )?(?:never|always|do not|don['’]t|avoid|must not|forbidden)(?:s| do)?(?: (?:this|these))?$/i;
const ABOUT_THE_FILE = /^(?:this (?:file|document|guide)\b|you are\b)/i;
/** "in `src/api`" and "edit `schema.sql`" say where a rule holds. "use `src/log.ts`" does not. */
const PLACE = /\b(?:in|under|inside|within|edit|modify|touch|change) (?:the |any |files (?:in|under) )?`([\w.@/*{},-]{2,200})`/gi;

/** The words of some Markdown, without emphasis or the emoji that it starts with. */
const plain = (text: string): string => oneLine(withoutLinks(text).replace(/\*\*|__/g, "")).replace(/^[^\p{L}\d`"]+/u, "");

/** The rules in AGENTS.md, a Cursor rule or their like. `hasPath` says whether the repository has a path that a rule names. */
export function statedRules(path: string, written: string, hasPath: (glob: string) => boolean): StatedRule[] {
  const { text, page } = readOriginal(path, plainText(written));
  // A header that cannot be read is put below a new one, which moves the lines.
  const shift = text.split("\n").length - plainText(written).split("\n").length;
  const folder = posix.dirname(path).replace(/(?:^|\/)\.(?:cursor|github|claude)(?:\/.*)?$|^\.$/, "");
  const declared =
    wordOf(page.fields, "alwaysApply") === "true"
      ? []
      : declaredGlobs(page.fields).filter((glob) => !/^\*\*(?:\/\*)?$/.test(glob));
  // To these tools, `*.ts` is any such file.
  const ofFile = declared.map((glob) => globUnder(folder, /^\*[^/]*$/.test(glob) ? `**/${glob}` : glob));

  const isRulesOnly = /\/(?:rules|instructions)\//.test(path);

  return passagesOf(text).flatMap(({ line, text: own, depth, lead, more }) => {
    const prefix = depth > 0 && PREFIX_LEAD.test(lead) && !MUST.test(plain(own)) ? `${lead}: ` : "";
    const words = prefix + plain(own);
    const sentences = words.split(/(?<=[.!?]) (?=[A-Z`])/);
    const ruling = sentences.find((sentence) =>
      [MUST, SHOULD, ORDER].some((pattern) => pattern.test(sentence.replace(/`[^`]*`/g, "x"))),
    );
    const isListed =
      depth > 0 &&
      (RULES_LEAD.test(lead) || (isRulesOnly && !OTHER_LEAD.test(lead))) &&
      words.split(" ").length > 2 &&
      !/^`[^`]*` ?[-–—:]/.test(words);
    if (
      (!ruling && !isListed) ||
      words.length > MAX_RULE_LENGTH ||
      ABOUT_THE_FILE.test(words) ||
      (words.endsWith(":") && more.length === 0)
    )
      return [];

    const named = [...own.matchAll(PLACE)].map(([, glob = ""]) => globUnder(folder, normalizeGlob(glob))).filter(hasPath);
    const globs = [ofFile, named, folder ? [`${folder}/**`] : []].find(({ length }) => length > 0) ?? [];
    return {
      line: line - shift,
      title: clip((ruling ?? sentences[0] ?? "").replace(/[.:]$/, ""), 100),
      statement: [prefix + own, ...more].join("\n\n"),
      severity: MUST.test(words) ? "must" : "should",
      globs,
      id: fingerprint([words.toLowerCase(), ...more.map(oneLine), ...ofFile, folder].join("\n")),
    };
  });
}

function passagesOf(text: string): Passage[] {
  const passages: Passage[] = [];
  // What this package wrote into the file came from the home in the first place.
  const exported = findBlock(text, RULES_MARKS);
  let lead = "";
  let open: Passage | undefined;
  visitBlocks(text, ({ token, line, from }, opening) => {
    if (exported && from >= exported.start && from < exported.end) return;
    const content = withoutComments(token.content).replace(/ +$/gm, "").trim();
    const depth = Math.floor((token.level - 1) / 2);
    if (token.type === "fence") open?.more.push(fenced(token.content, token.info.trim()));
    else if (opening?.type === "heading_open") [lead, open] = [plain(content).replace(/:$/, ""), undefined];
    else if (opening?.type !== "paragraph_open") return;
    else if (open && open.depth > 0 && depth > open.depth && !isLabel(open.text)) open.more.push(`- ${content}`);
    else {
      const passage = { line, text: content, depth, lead, more: [] };
      passages.push(passage);
      const introduces = /:\W*$/.test(content);
      if (isLabel(content) || (introduces && depth === 0 && RULES_LEAD.test(content))) lead = plain(content).replace(/:$/, "");
      open = introduces ? passage : undefined;
    }
  });
  return passages;
}

/** A few words that head a list, such as "**Testing:**". */
function isLabel(text: string): boolean {
  const words = plain(text).replace(/:$/, "");
  return /:\W*$|^\*\*[^*]*\*\*$/.test(text) && words.split(" ").length <= 3 && (PREFIX_LEAD.test(words) || !MUST.test(words));
}
