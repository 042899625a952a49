import { basename } from "node:path";
import type { Approvals } from "../../core/approval/standing.ts";
import { digestOf } from "../../core/digest.ts";
import { BrainError } from "../../core/errors.ts";
import { INBOX, INDEX } from "../../core/pages/paths.ts";
import { type Listing, PERSONAL, REPO, type ViewNode } from "../../core/workspace/model.ts";
import { homeNode, isPrivate } from "../../core/workspace/nodes.ts";
import { type Packed, packNodes } from "../../core/workspace/packing.ts";
import type { Catalog } from "../../store/catalog/catalog.ts";
import { filesWithFacets } from "../../store/catalog/facets.ts";
import { withCatalog } from "../../store/catalog/open.ts";
import { findRepositoryRoot } from "../../store/git/main-checkout.ts";
import { readConfig } from "../../store/home/config.ts";
import { findPersonalHome, type Home, NO_HOME } from "../../store/home/home.ts";
import { type Context, optionalHome } from "../context.ts";
import { type Checkout, Checkouts } from "./checkouts.ts";

/** A home, and what its ids start with. */
export interface Space {
  prefix: string;
  home: Home;
}

/** A home's files as nodes. It is worked out anew only when the home changes. */
export interface Survey extends Space {
  approvals: Approvals;
  nodes: ViewNode[];
  byPath: ReadonlyMap<string, ViewNode>;
}

export type Location = { path: string } & ({ space: Space } | { checkout: Checkout });

let stamps = 0;
const stampOf = (): number => ++stamps;
const surveysOf = (): Map<string, Survey> => new Map();

export function surveyOf(catalog: Catalog, space: Space): Survey {
  const { approvals } = readConfig(space.home);
  const [known, key] = [catalog.remember(surveysOf), space.prefix + approvals];
  let survey = known.get(key);
  if (!survey) {
    const byPath = new Map<string, ViewNode>();
    for (const { file, fields, textTags } of filesWithFacets(catalog)) {
      const isScaffold = space.prefix === PERSONAL && isPersonalScaffold(file.path);
      if (!isScaffold && !isPrivate(file.path)) byPath.set(file.path, homeNode(space.prefix, file, fields, approvals, textTags));
    }
    survey = { ...space, approvals, byPath, nodes: [...byPath.values()] };
    known.set(key, survey);
  }
  return survey;
}

const packed = new WeakMap<readonly ViewNode[], Packed>();

function packedOnce(nodes: readonly ViewNode[]): Packed {
  const known = packed.get(nodes) ?? packNodes(nodes);
  packed.set(nodes, known);
  return known;
}

function isPersonalScaffold(path: string): boolean {
  return path === INDEX || path === INBOX || /^wiki\/org\/(?:state|roadmap|options)\.md$/.test(path);
}

/** The team's home, the personal brain and the code, under one set of ids. Any of them may be absent. */
export class Workspace {
  readonly context: Context;
  readonly team: Home | undefined;
  readonly checkouts: Checkouts;

  constructor(context: Context) {
    this.context = context;
    this.team = optionalHome(context);
    this.checkouts = new Checkouts(context, this.team);
    if (this.spaces.length === 0 && !findRepositoryRoot(context.cwd)) throw new BrainError(NO_HOME);
  }

  /** A workspace that an agent started is read-only, since its clicks would count as the person's. */
  get isReadOnly(): boolean {
    return this.context.actor !== "person";
  }

  /** Looked for each time, since the first note makes the personal brain. */
  get spaces(): Space[] {
    const personal = findPersonalHome(this.context.env);
    return [
      ...(this.team ? [{ prefix: "", home: this.team }] : []),
      ...(personal && personal.root !== this.team?.root ? [{ prefix: PERSONAL, home: personal }] : []),
    ];
  }

  /** Reads from each home in turn. */
  readAll<Result>(read: (catalog: Catalog, survey: Survey) => Result): Promise<Result[]> {
    return Promise.all(this.spaces.map((space) => withCatalog(space.home, (catalog) => read(catalog, surveyOf(catalog, space)))));
  }

  spaceOf(id: string): { space: Space; path: string } {
    const space = this.spaces.find(({ prefix }) => prefix === (id.startsWith(PERSONAL) ? PERSONAL : ""));
    const path = id.slice(space?.prefix.length);
    if (!space || path.split("/").some((name) => /^\.{0,2}$|[\\\0]/.test(name))) throw new MissingError(id);
    return { space, path };
  }

  async locate(id: string): Promise<Location> {
    if (!id.startsWith(REPO)) return this.spaceOf(id);
    const checkout = (await this.checkouts.list()).find((known) => `${id}/`.startsWith(`${known.id}/`));
    if (!checkout) throw new MissingError(id);
    return { checkout, path: id.slice(checkout.id.length + 1) };
  }

  async #parts(): Promise<Omit<Listing, "nodes"> & { parts: ViewNode[][] }> {
    const [checkouts, homes] = await Promise.all([this.checkouts.list(), this.readAll((_catalog, { nodes }) => nodes)]);
    return {
      title: this.team ? readConfig(this.team).org : basename(checkouts[0]?.folder ?? "Personal brain"),
      readOnly: this.isReadOnly,
      parts: [...homes, ...checkouts.map(({ nodes }) => nodes)],
    };
  }

  async listing(): Promise<Listing> {
    const { parts, ...about } = await this.#parts();
    return { ...about, nodes: parts.flat() };
  }

  /** The listing for a browser, with the revision that it is no older than. */
  async packedListing(): Promise<Omit<Listing, "nodes"> & { revision: string; parts: Packed[] }> {
    const revision = await this.revision();
    const { parts, ...about } = await this.#parts();
    return { ...about, revision, parts: parts.map(packedOnce) };
  }

  /** A text that changes whenever anything that is shown does. */
  async revision(): Promise<string> {
    const homes = await Promise.all(
      this.spaces.map(({ home }) => withCatalog(home, (catalog) => [catalog.remember(stampOf), readConfig(home)])),
    );
    return digestOf(JSON.stringify([homes, await this.checkouts.revision()])).slice(0, 16);
  }
}

export class MissingError extends BrainError {
  constructor(id: string) {
    super(`Nothing to show at ${id}. It may have been moved or deleted: search for it by name.`);
  }
}
