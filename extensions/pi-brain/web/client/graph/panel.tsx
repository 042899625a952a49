import type { JSX } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { clusterLabel, clustersOf, type Dot, drawingOf } from "../../../core/workspace/clusters.ts";
import { LINEAGE, type Links, type RailSection, type ViewNode } from "../../../core/workspace/model.ts";
import { inAPause, useKeys } from "../keys.ts";
import { Paged } from "../parts/references.tsx";
import { theme } from "../preferences.ts";
import { go } from "../route.ts";
import type { GraphCanvas } from "./canvas.ts";

const MAX_PINNED = 60;
/** A burst of selections or changes is drawn once. */
const SETTLE_MS = 80;

const MOVES: Readonly<Record<string, readonly [number, number, number]>> = {
  ArrowLeft: [-0.1, 0, 1],
  ArrowRight: [0.1, 0, 1],
  ArrowUp: [0, 0.1, 1],
  ArrowDown: [0, -0.1, 1],
  "+": [0, 0, 1.4],
  "=": [0, 0, 1.4],
  "-": [0, 0, 1 / 1.4],
};

interface Props {
  nodes: readonly ViewNode[];
  edges: Links["edges"] | undefined;
  selected: string;
  rail: readonly RailSection[] | undefined;
}

export function GraphPanel({ nodes, edges, selected, rail }: Props): JSX.Element {
  const container = useRef<HTMLDivElement>(null);
  const [canvas, setCanvas] = useState<GraphCanvas | "no WebGL">();
  const [chosen, setChosen] = useState<ReadonlyMap<string, boolean>>(new Map());
  const [listsClusters, setListsClusters] = useState(false);
  const clusters = useMemo(() => (edges ? clustersOf(nodes, chosen) : []), [nodes, chosen, edges === undefined]);
  const drawn = typeof canvas === "object" ? canvas : undefined;
  const collapse = (id: string, isCollapsed: boolean): void => setChosen((known) => new Map(known).set(id, isCollapsed));
  const latest = useRef(clusters);
  latest.current = clusters;

  useEffect(() => {
    const element = container.current;
    if (!edges || !element || canvas) return;
    const onPick = ({ id, node }: Dot): void =>
      node ? go(id) : collapse(id, !latest.current.find((cluster) => cluster.id === id)?.isCollapsed);
    const start = async (): Promise<void> => setCanvas(new (await import("./canvas.ts")).GraphCanvas(element, onPick));
    inAPause(() => start().catch(() => setCanvas("no WebGL")))();
  }, [edges === undefined]);

  useEffect(() => {
    if (!drawn || !edges) return;
    let isCurrent = true;
    inAPause(() => {
      if (!isCurrent) return;
      // Which pages govern which code is worked out only for the selection.
      const governing =
        rail?.filter(({ title }) => title.startsWith("Govern")).flatMap(({ entries }) => entries.slice(0, 12)) ?? [];
      const all = [...edges, ...governing.map(({ id }): [string, string] => [selected, id])];
      const neighbours = all.filter((edge) => edge.includes(selected)).slice(-MAX_PINNED);
      const chain = rail?.find(({ title }) => title === LINEAGE)?.entries ?? [];
      drawn.draw(
        drawingOf(clusters, all, new Set([selected, ...chain.map(({ id }) => id), ...neighbours.flat()])),
        selected,
        chain,
      );
    }, SETTLE_MS)();
    return () => {
      isCurrent = false;
    };
  }, [drawn, clusters, edges, selected, rail, theme.value]);
  useKeys({ g: () => drawn?.fit() });

  const onKeyDown = (event: KeyboardEvent): void => {
    const move = MOVES[event.key];
    if (!move || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    drawn?.move(...move);
  };
  return (
    <section class={canvas === "no WebGL" ? "graph absent" : "graph"} aria-label="Graph">
      <div
        id="graph"
        ref={container}
        role="application"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the keys that pan and zoom.
        tabIndex={0}
        aria-label="The graph of links. Arrows pan, plus and minus zoom. The context rail lists the selection's links."
        onKeyDown={onKeyDown}
      />
      {canvas === "no WebGL" && <p class="empty">The graph needs WebGL, which this browser lacks. The links are all below.</p>}
      {drawn && (
        <>
          <div class="buttons">
            <button type="button" class="quiet" aria-expanded={listsClusters} onClick={() => setListsClusters(!listsClusters)}>
              Clusters
            </button>
            <button type="button" class="quiet" title="g" onClick={() => drawn.fit()}>
              Fit
            </button>
          </div>
          {listsClusters && (
            <Paged items={clusters} kind="clusters">
              {({ id, members, isCollapsed }) => (
                <li key={id}>
                  <label>
                    <input type="checkbox" checked={!isCollapsed} onChange={() => collapse(id, !isCollapsed)} />
                    <span class="title">{clusterLabel(id)}</span>
                    <span class="amount">{members.length.toLocaleString("en-US")}</span>
                  </label>
                </li>
              )}
            </Paged>
          )}
          <p class="legend" aria-hidden="true">
            {["approved", "waiting", "fault", "source", "cluster"].map((sort) => (
              <span key={sort} style={{ "--colour": `var(--${sort})` }}>
                {sort}
              </span>
            ))}
          </p>
        </>
      )}
    </section>
  );
}
