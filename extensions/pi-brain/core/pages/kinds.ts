/** Raw material and evidence are free to write. Commitments and records become true only by approval. */
type Layer = "raw" | "evidence" | "commitment" | "record" | "view";

export interface Kind {
  name: string;
  /** Other names that people and older homes use. */
  aliases?: readonly string[];
  shelf?: string;
  layer: Layer;
  /** The first is the status of a new page. */
  statuses: readonly string[];
  /** The status that approval gives a draft. */
  approvedAs?: string;
  /** The section that must be filled before approval. */
  mainSection?: string;
  /** Header keys with a fixed set of values. */
  choices?: Readonly<Record<string, readonly string[]>>;
  /** Header keys that must name an approved page, where they are set, before this one is approved. */
  restsOn?: readonly string[];
  /** The file under `templates/pages/`. */
  template: string;
}

export type StatusClass = "unapproved" | "in force" | "done" | "past";

const STATUS_CLASSES: Readonly<Record<StatusClass, readonly string[]>> = {
  unapproved: ["draft", "suggested"],
  "in force": ["accepted", "living", "active", "current"],
  done: ["delivered", "closed"],
  past: ["superseded", "archived", "rejected", "retired"],
};

export const LIFECYCLE = Object.values(STATUS_CLASSES).flat();
export const CONFIDENCES = ["low", "medium", "high"];

const appetite = ["small", "medium", "big"];
const severity = ["must", "should", "may"];
const category = ["architecture", "ui", "ux", "language", "workflow", "security", "performance", "other"];
const commitment = { layer: "commitment", statuses: LIFECYCLE, approvedAs: "accepted" } as const;
const view = { layer: "view", statuses: ["living"] } as const;

export const KINDS: readonly Kind[] = [
  { name: "decision", aliases: ["adr"], shelf: "adrs", ...commitment, mainSection: "Decision", template: "adr" },
  {
    name: "initiative",
    aliases: ["prd"],
    shelf: "prds",
    ...commitment,
    approvedAs: "living",
    mainSection: "Problem",
    choices: { appetite },
    template: "prd",
  },
  { name: "epic", shelf: "epics", ...commitment, choices: { appetite }, template: "epic" },
  { name: "bet", shelf: "bets", ...commitment, choices: { appetite }, restsOn: ["prd", "adr"], template: "bet" },
  {
    name: "constraint",
    shelf: "constraints",
    ...commitment,
    approvedAs: "active",
    mainSection: "Statement",
    choices: { severity, category },
    template: "constraint",
  },
  { name: "waiver", shelf: "waivers", ...commitment, approvedAs: "active", mainSection: "Reason", template: "waiver" },
  {
    name: "record",
    shelf: "records",
    ...commitment,
    layer: "record",
    approvedAs: "current",
    mainSection: "Current truth",
    restsOn: ["decided_by"],
    template: "record",
  },
  { name: "pitch", shelf: "pitches", layer: "raw", statuses: ["draft"], choices: { appetite }, template: "pitch" },
  { name: "rfc", shelf: "rfcs", layer: "raw", statuses: ["draft"], template: "rfc" },
  { name: "note", shelf: "notes", layer: "raw", statuses: ["draft", "final"], template: "note" },
  { name: "insight", layer: "evidence", statuses: ["draft", "captured"], template: "insight" },
  {
    name: "experiment",
    shelf: "experiments",
    layer: "evidence",
    statuses: ["draft", "running", "completed"],
    template: "experiment",
  },
  { name: "feedback", shelf: "feedback", layer: "evidence", statuses: ["captured"], template: "feedback" },
  { name: "ai-suggestion", shelf: "ai-suggestions", layer: "raw", statuses: ["suggested"], template: "suggestion" },
  { name: "refinement", shelf: "ai-suggestions/refinement", layer: "raw", statuses: ["suggested"], template: "suggestion" },
  { name: "project", layer: "view", statuses: ["active"], template: "project" },
  { name: "state", ...view, template: "state" },
  { name: "roadmap", ...view, template: "roadmap" },
  { name: "options", ...view, template: "options" },
  { name: "meta", ...view, template: "note" },
];

export function findKind(name: string): Kind | undefined {
  return KINDS.find((kind) => kind.name === name || kind.aliases?.includes(name));
}

export function kindOnShelf(shelf: string): Kind | undefined {
  return KINDS.find((kind) => kind.shelf === shelf.toLowerCase());
}

export function needsApproval(kind: Kind | undefined): boolean {
  return kind?.approvedAs !== undefined;
}

/** `undefined` for a status outside the lifecycle. */
export function classOf(status: string): StatusClass | undefined {
  return (["unapproved", "in force", "done", "past"] as const).find((name) => STATUS_CLASSES[name].includes(status));
}

/** Whether only a person may give this status to a commitment or a record. */
export function claimsApproval(status: string): boolean {
  return (classOf(status) ?? "unapproved") !== "unapproved";
}

/** A page is delivered only once it was approved. Every other change of status is the person's to make. */
export function canBecome(from: string, to: string): boolean {
  return LIFECYCLE.includes(to) && (to !== "delivered" || claimsApproval(from));
}
