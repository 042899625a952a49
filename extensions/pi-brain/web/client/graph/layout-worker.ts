import { UndirectedGraph } from "graphology";
import layout from "graphology-layout-forceatlas2";

export interface LayoutRequest {
  /** x and y for each dot. */
  positions: Float32Array;
  /** From, to and strength for each line. */
  lines: Float32Array;
}

export interface LayoutProgress {
  positions: Float32Array;
  isDone: boolean;
}

const ITERATIONS = 400;
const BATCH = 10;
const MAX_MS = 8000;
/** Drawing takes the page's own thread, so it is asked for rarely. */
const REPORT_MS = 1500;

// CommonJS with types that describe an ES module: the bundler and the compiler disagree on where its default is.
const forceAtlas2 = layout as unknown as typeof layout.default;

addEventListener("message", ({ data: { positions, lines } }: MessageEvent<LayoutRequest>) => {
  const graph = new UndirectedGraph<{ x: number; y: number }>();
  for (let at = 0; at < positions.length; at += 2) graph.addNode(at / 2, { x: positions[at] ?? 0, y: positions[at + 1] ?? 0 });
  for (let at = 0; at < lines.length; at += 3) graph.mergeEdge(lines[at], lines[at + 1], { weight: lines[at + 2] });
  const settings = {
    scalingRatio: 10,
    gravity: 0.35,
    strongGravityMode: true,
    slowDown: 3,
    barnesHutOptimize: graph.order > 500,
    barnesHutTheta: 0.9,
  };

  const start = performance.now();
  for (let done = BATCH, reported = start, isDone = false; !isDone; done += BATCH) {
    forceAtlas2.assign(graph, { iterations: BATCH, settings });
    isDone = done >= ITERATIONS || performance.now() - start > MAX_MS;
    if (!isDone && performance.now() - reported < REPORT_MS) continue;
    reported = performance.now();
    graph.forEachNode((key, { x, y }) => positions.set([x, y], Number(key) * 2));
    postMessage({ positions, isDone } satisfies LayoutProgress);
  }
});
