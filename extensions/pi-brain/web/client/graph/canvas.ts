import { UndirectedGraph } from "graphology";
import { Sigma } from "sigma";
import { clip } from "../../../core/text.ts";
import type { Dot, Drawing } from "../../../core/workspace/clusters.ts";
import { placeLabels, type Side } from "../../../core/workspace/labels.ts";
import { LINEAGE, type Reference } from "../../../core/workspace/model.ts";
import { inAPause } from "../keys.ts";
import type { LayoutProgress, LayoutRequest } from "./layout-worker.ts";

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const LABEL_LENGTH = 26;
const RELABEL_MS = 120;
/** A graph of fewer dots is legible whole, so the view does not close in on the selection. */
const SMALL_GRAPH = 45;

interface Point {
  x: number;
  y: number;
}

type Placed = Point & { dot: Dot };

/** The `index`th point of a sunflower, which gives the layout the same even start each time. */
function around({ x, y }: Point, index: number, spacing: number): Point {
  const radius = spacing * Math.sqrt(index + 1);
  return { x: x + radius * Math.cos(index * GOLDEN_ANGLE), y: y + radius * Math.sin(index * GOLDEN_ANGLE) };
}

function labelOf({ label, node, weight }: Dot, length: number): string {
  return clip(label, length) + (!node && weight > 0 ? ` (${weight.toLocaleString("en-US")})` : "");
}

/** The graph on WebGL. The constructor throws where there is none. */
export class GraphCanvas {
  readonly #container: HTMLElement;
  readonly #sigma: Sigma<Placed, { isLink: boolean }>;
  /** Where each dot was last, so that a change moves little. */
  readonly #places = new Map<string, Point>();
  #graph = new UndirectedGraph<Placed, { isLink: boolean }>();
  #worker: Worker | undefined;
  #shape = "";
  /** The view has yet to move to a new selection. */
  #isFollowing = false;
  #colours: Record<string, string> = {};
  #selected = "";
  /** The way from pitch to record through the selection: each page, with those that it came from. */
  #chain = new Map<string, readonly string[]>();
  #near = new Set<string>();
  #labels = new Map<string, Side>();
  #progress: (LayoutProgress & { ids: string[] }) | undefined;
  // Drawing happens on the page's own thread, so it gives way to typing.
  readonly #relabelSoon = inAPause(() => this.#relabel(), RELABEL_MS);
  readonly #placeSoon = inAPause(() => this.#place());

  constructor(container: HTMLElement, onPick: (dot: Dot) => void) {
    this.#container = container;
    this.#readColours();
    const isLit = (edge: string): boolean => this.#graph.hasExtremity(edge, this.#selected);
    const isInChain = (edge: string): boolean => {
      const [a, b] = this.#graph.extremities(edge);
      return (
        this.#chain.has(a) &&
        this.#chain.has(b) &&
        [this.#chain.get(a)?.includes(b), this.#chain.get(b)?.includes(a)].includes(true)
      );
    };
    this.#sigma = new Sigma(this.#graph, container, {
      settings: {
        itemSizesReference: "screen",
        stagePadding: 28,
        minEdgeThickness: 1,
        minCameraRatio: 0.02,
        maxCameraRatio: 3,
        enableCameraRotation: false,
        allowInvalidContainer: true,
        zoomToSizeRatioFunction: (ratio) => ratio ** 0.25,
      },
      nodeReducer: (_key, _data, { x, y, dot }, { isHovered }) => ({ x, y, ...this.#styleOf(dot, isHovered) }),
      edgeReducer: (edge, _data, { isLink }) =>
        isInChain(edge)
          ? { color: this.#colours.link, size: 2.2, opacity: 1, depth: "topEdges" }
          : isLit(edge) && (isLink || !this.#graph.getNodeAttribute(this.#selected, "dot").node)
            ? { color: this.#colours.accent, size: 0.9, opacity: 0.9, depth: "topEdges" }
            : { color: this.#colours.dim, size: 0.5, opacity: (isLink ? 1 : 0.5) * this.#lineStrength },
    });
    this.#sigma.on("clickNode", ({ node }) => onPick(this.#graph.getNodeAttribute(node, "dot")));
    this.#sigma.getCamera().on("updated", () => this.#relabelSoon());
    new ResizeObserver(() => {
      this.#sigma.resize().scheduleRender();
      this.#relabelSoon();
    }).observe(container);
  }

  #readColours(): void {
    const style = getComputedStyle(this.#container);
    const names = [
      "approved",
      "waiting",
      "fault",
      "past",
      "free",
      "source",
      "cluster",
      "accent",
      "link",
      "ink",
      "dim",
      "shelf",
      "sans",
    ];
    this.#colours = Object.fromEntries(names.map((name) => [name, style.getPropertyValue(`--${name}`).trim()]));
  }

  /** Lines recede where they are many, and around a selection. */
  get #lineStrength(): number {
    return Math.max(0.15, Math.min(0.9, 8 / Math.sqrt(this.#graph.size))) * (this.#near.size > 0 ? 0.55 : 1);
  }

  #sizeOf({ id, node, weight }: Dot): number {
    const scale = Math.max(0.4, Math.min(1.4, 8 / this.#graph.order ** 0.45));
    const size = node
      ? Math.min(8, 2.6 + Math.sqrt(weight) * 0.6) * scale
      : Math.min(13, 4 + Math.log2(1 + weight) * 0.7) * Math.min(1, scale * 1.2);
    return id === this.#selected ? Math.max(6, size + 1.5) : size;
  }

  #styleOf(dot: Dot, isHovered: boolean): object {
    const { id, node } = dot;
    const colours = this.#colours;
    const isNear = isHovered || this.#near.has(id);
    const sort = node ? (node.kind === "source" ? "source" : node.standing) : "cluster";
    return {
      size: this.#sizeOf(dot),
      color: colours[id === this.#selected ? "accent" : sort],
      opacity: this.#near.size > 0 && !isNear ? 0.38 : 1,
      depth: isNear ? "topNodes" : "nodes",
      labelDepth: "topNodes",
      cursor: "pointer",
      label: labelOf(dot, isHovered ? 60 : LABEL_LENGTH),
      labelColor: colours[node ? (this.#near.size > 0 && !isNear ? "dim" : "ink") : "cluster"],
      labelFont: colours.sans,
      labelSize: 11,
      labelPosition: this.#labels.get(id) ?? "below",
      labelBackgroundColor: `${colours.shelf}d9`,
      labelBackgroundPadding: 1,
      labelVisibility: isHovered || this.#labels.has(id) ? "visible" : "hidden",
      backdropVisibility: "hidden",
    };
  }

  /** The selection is named first, then its chain, its neighbours, the clusters and the best linked. The rest need a closer look. */
  #relabel(): void {
    const sigma = this.#sigma;
    const view = sigma.getDimensions();
    const rank = ({ id, node, weight }: Dot): number =>
      weight + (id === this.#selected ? 4e9 : this.#chain.has(id) ? 3e9 : this.#near.has(id) ? 2e9 : node ? 0 : 1e9);
    const spots = this.#graph
      .mapNodes((id, { dot, ...point }) => ({ id, dot, ...sigma.graphToViewport(point) }))
      .filter(({ x, y }) => x > 0 && y > 0 && x < view.width && y < view.height)
      .sort((a, b) => rank(b.dot) - rank(a.dot));
    const isRoomy = spots.length <= (this.#near.size > 0 ? SMALL_GRAPH / 2 : SMALL_GRAPH);
    const named = spots
      .filter(({ id, dot }) => isRoomy || (this.#near.size > 0 ? this.#near.has(id) : !dot.node))
      .map(({ dot, ...spot }) => ({ ...spot, radius: sigma.scaleSize(this.#sizeOf(dot)), label: labelOf(dot, LABEL_LENGTH) }));
    const before = this.#labels;
    this.#labels = placeLabels(named, named.length <= SMALL_GRAPH ? named.length : 1, view);
    // A chain is labelled whole, even where that is tight.
    for (const id of this.#chain.keys()) if (!this.#labels.has(id)) this.#labels.set(id, "above");
    const changed = [...before.keys(), ...this.#labels.keys()].filter((id) => before.get(id) !== this.#labels.get(id));
    if (changed.length > 0) sigma.scheduleRefresh();
  }

  /** Brings the selection and its neighbours into view. */
  #closeIn(): void {
    const points = [...this.#near].flatMap((id) => this.#sigma.getNodeDisplayData(id) ?? []);
    const extent = (axis: "x" | "y"): { middle: number; span: number } => {
      const values = points.map((point) => point[axis]);
      return { middle: (Math.min(...values) + Math.max(...values)) / 2, span: Math.max(...values) - Math.min(...values) };
    };
    const [x, y] = [extent("x"), extent("y")];
    const ratio = Math.min(1, Math.max(x.span * 1.35, y.span * 1.35, 3 / Math.sqrt(this.#graph.order)));
    void this.#sigma.getCamera().animate({ x: x.middle, y: y.middle, ratio }, this.#motion);
  }

  /** Each frame of a large graph holds up the page, so there the view jumps. */
  get #motion(): { duration: number } {
    return { duration: this.#graph.order > 400 || matchMedia("(prefers-reduced-motion)").matches ? 1 : 250 };
  }

  /** Shows a drawing. It is laid out anew, off this thread, only if its dots or lines differ from the last one's. */
  draw({ dots, lines }: Drawing, selected: string, chain: readonly Reference[]): void {
    const graph = new UndirectedGraph<Placed, { isLink: boolean }>();
    for (const [index, [cluster, members]] of [...Map.groupBy(dots, (dot) => dot.cluster)].entries()) {
      const centre = this.#places.get(cluster) ?? around({ x: 0, y: 0 }, index, 40);
      for (const [rank, dot] of members.entries())
        graph.addNode(dot.id, { ...(this.#places.get(dot.id) ?? (dot.node ? around(centre, rank, 5) : centre)), dot });
    }
    for (const { from, to, isLink } of lines) graph.mergeEdge(from, to, { isLink });
    this.#graph = graph;
    this.#isFollowing ||= selected !== this.#selected;
    this.#selected = selected;
    this.#chain = new Map(chain.flatMap(({ id, from = [] }) => (graph.hasNode(id) ? [[id, from]] : [])));
    this.#near = new Set(graph.hasNode(selected) ? [selected, ...this.#chain.keys(), ...graph.neighbors(selected)] : []);
    const titles = [...this.#chain.keys()].map((id) => graph.getNodeAttribute(id, "dot").label);
    this.#container.ariaDescription = titles.length > 0 ? `${LINEAGE}: ${titles.join(", ")}` : null;
    this.#readColours();
    this.#sigma.setGraph(graph);

    const shape = `${graph.nodes().join()} ${graph.size}`;
    if (shape !== this.#shape) this.#layOut();
    else this.#settle();
    this.#shape = shape;
  }

  #settle(): void {
    this.#relabelSoon();
    if (!this.#isFollowing || this.#container.ariaBusy === "true") return;
    this.#isFollowing = false;
    this.#sigma.refresh();
    if (this.#near.size > 0 && this.#graph.order > SMALL_GRAPH) this.#closeIn();
    else this.fit();
  }

  #layOut(): void {
    const ids = this.#graph.nodes();
    const indexOf = new Map(ids.map((id, index) => [id, index]));
    const request: LayoutRequest = {
      positions: new Float32Array(this.#graph.mapNodes((_id, { x, y }) => [x, y]).flat()),
      lines: new Float32Array(
        this.#graph
          .mapEdges((_edge, { isLink }, from, to) => [indexOf.get(from) ?? 0, indexOf.get(to) ?? 0, isLink ? 1 : 0.6])
          .flat(),
      ),
    };
    this.#worker?.terminate();
    this.#worker = new Worker("/layout-worker.js", { type: "module" });
    this.#container.ariaBusy = "true";
    this.#progress = undefined;
    this.#worker.onmessage = ({ data }: MessageEvent<LayoutProgress>) => {
      this.#progress = { ...data, ids };
      this.#placeSoon();
    };
    this.#worker.postMessage(request);
  }

  #place(): void {
    if (!this.#progress) return;
    const { ids, positions, isDone } = this.#progress;
    for (const [index, id] of ids.entries())
      this.#places.set(id, { x: positions[index * 2] ?? 0, y: positions[index * 2 + 1] ?? 0 });
    this.#graph.updateEachNodeAttributes((id, placed) => ({ ...placed, ...this.#places.get(id) }));
    this.#container.ariaBusy = String(!isDone);
    if (isDone) this.#settle();
  }

  fit(): void {
    void this.#sigma.getCamera().reset(this.#motion);
  }

  /** Pans by parts of the view, and zooms by a factor. */
  move(right: number, up: number, zoom: number): void {
    this.#sigma.getCamera().updateState(({ x, y, ratio }) => ({ x: x + right * ratio, y: y + up * ratio, ratio: ratio / zoom }));
  }
}
