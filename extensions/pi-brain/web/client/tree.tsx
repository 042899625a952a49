import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { ViewNode } from "../../core/workspace/model.ts";
import {
  buildTree,
  filterNodes,
  foldersAbove,
  parentRow,
  type Row,
  rowsOf,
  startsOpen,
  type TreeFilter,
} from "../../core/workspace/tree.ts";
import { drafts } from "./drafts.ts";
import { focusOn, useKeys } from "./keys.ts";
import { Mark } from "./parts/references.tsx";
import { go } from "./route.ts";

const ROW_HEIGHT = 28;
const ROWS_ABOVE = 10;
/** Enough rows to fill any screen. Only these exist in the document, however long the tree is. */
const windowRows = (): number => Math.ceil(Math.max(screen.height, innerHeight) / ROW_HEIGHT) + 2 * ROWS_ABOVE;

type Choices = ReadonlyMap<string, boolean>;

export function TreeColumn({ nodes, selected }: { nodes: readonly ViewNode[]; selected: string }): JSX.Element {
  const [filter, setFilter] = useState<TreeFilter>({});
  const isFiltered = Object.values(filter).some(Boolean);
  // A filter opens every folder. Clearing it brings back the tree as it was.
  const [browsing, setBrowsing] = useState<Choices>(new Map());
  const [filtering, setFiltering] = useState<Choices>(new Map());
  const tree = useMemo(() => buildTree(isFiltered ? filterNodes(nodes, filter) : nodes), [nodes, filter]);
  const rows = useMemo(
    () => rowsOf(tree, (id) => (isFiltered ? (filtering.get(id) ?? true) : (browsing.get(id) ?? startsOpen(id)))),
    [tree, browsing, filtering],
  );
  useLayoutEffect(
    () => setBrowsing(new Map([...browsing, ...foldersAbove(selected).map((id) => [id, true] as const)])),
    [selected],
  );
  useKeys({ "/": () => focusOn("filter") });

  const change = (to: TreeFilter): void => {
    setFilter(to);
    setFiltering(new Map());
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (!["Escape", "ArrowDown", "Enter"].includes(event.key) || event.isComposing) return;
    event.preventDefault();
    const first = rows.find(({ node }) => node);
    if (event.key === "Escape") change({});
    if (event.key === "Enter" && isFiltered && first) go(first.id);
    focusOn("tree");
  };
  return (
    <nav class="column tree-column" aria-label="Tree">
      <div class="filters">
        <input
          id="filter"
          type="search"
          placeholder="Filter"
          aria-label="Filter the tree"
          autocomplete="off"
          value={filter.text ?? ""}
          onInput={({ currentTarget }) => change({ ...filter, text: currentTarget.value })}
          onKeyDown={onKeyDown}
        />
        <Facet name="status" nodes={nodes} filter={filter} onChange={change} />
        <Facet name="provenance" nodes={nodes} filter={filter} onChange={change} />
      </div>
      <p class="matches" role="status">
        {isFiltered && `${tree.size.toLocaleString("en-US")} of ${nodes.length.toLocaleString("en-US")}`}
      </p>
      <Rows
        rows={rows}
        selected={selected}
        onToggle={(id, isOpen) => (isFiltered ? setFiltering : setBrowsing)((known) => new Map(known).set(id, isOpen))}
        onEscape={isFiltered ? () => change({}) : undefined}
      />
    </nav>
  );
}

interface FacetProps {
  name: "status" | "provenance";
  nodes: readonly ViewNode[];
  filter: TreeFilter;
  onChange(filter: TreeFilter): void;
}

function Facet({ name, nodes, filter, onChange }: FacetProps): JSX.Element {
  const present = useMemo(() => [...new Set(nodes.map((node) => node[name]))], [nodes]);
  const values = [...new Set([...present, filter[name]])].filter(Boolean).sort();
  return (
    <select
      aria-label={`Filter by ${name}`}
      value={filter[name] ?? ""}
      onChange={({ currentTarget }) => onChange({ ...filter, [name]: currentTarget.value })}
    >
      <option value="">Any {name}</option>
      {values.map((value) => (
        <option key={value}>{value}</option>
      ))}
    </select>
  );
}

interface RowsProps {
  rows: readonly Row[];
  selected: string;
  onToggle(id: string, isOpen: boolean): void;
  onEscape: (() => void) | undefined;
}

function Rows({ rows, selected, onToggle, onEscape }: RowsProps): JSX.Element {
  const scroller = useRef<HTMLDivElement>(null);
  const [top, setTop] = useState(0);
  const [cursorId, setCursorId] = useState(selected);
  const unsaved = drafts.value;
  const found = useMemo(() => rows.findIndex(({ id }) => id === cursorId), [rows, cursorId]);
  const cursor = Math.max(0, found);

  useLayoutEffect(() => setCursorId((id) => selected || id), [selected]);
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const [start, end] = [(cursor - 1) * ROW_HEIGHT, (cursor + 2) * ROW_HEIGHT];
    const nearest = Math.min(start, Math.max(element.scrollTop, end - element.clientHeight));
    // A step scrolls by a row. A selection made elsewhere lands in the middle, among its neighbours.
    const isLeap = cursorId === selected && Math.abs(nearest - element.scrollTop) > 2 * ROW_HEIGHT;
    element.scrollTop = isLeap ? start - element.clientHeight / 2 : nearest;
  }, [cursorId, found === -1]);

  const open = ({ id, folder }: Row): void => {
    setCursorId(id);
    // Opening a folder is looking for something, and leaves the page alone. A page's path leads to its folder's list.
    if (folder) onToggle(id, !folder.isOpen);
    if (!folder || (selected === "" && /^repo\/[^/]+$/.test(id))) go(id);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const row = rows[cursor];
    const page = Math.floor((scroller.current?.clientHeight ?? 0) / ROW_HEIGHT);
    const moveTo = (index: number): void => setCursorId(rows[Math.max(0, Math.min(index, rows.length - 1))]?.id ?? "");
    const handler = {
      ArrowDown: () => moveTo(cursor + 1),
      ArrowUp: () => moveTo(cursor - 1),
      PageDown: () => moveTo(cursor + page),
      PageUp: () => moveTo(cursor - page),
      Home: () => moveTo(0),
      End: () => moveTo(Infinity),
      ArrowRight: () => row?.folder && (row.folder.isOpen ? moveTo(cursor + 1) : onToggle(row.id, true)),
      ArrowLeft: () => (row?.folder?.isOpen ? onToggle(row.id, false) : moveTo(parentRow(rows, cursor))),
      Enter: () => row && open(row),
      " ": () => row && open(row),
      Escape: onEscape,
    }[event.key];
    if (!handler || event.altKey || event.metaKey) return;
    event.preventDefault();
    handler();
  };

  const first = Math.max(0, Math.min(top, rows.length) - ROWS_ABOVE);
  return (
    <div
      id="tree"
      ref={scroller}
      role="tree"
      aria-label="Pages, sources and code"
      aria-activedescendant={rows[cursor] && `row-${cursor}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
      onScroll={({ currentTarget }) => setTop(Math.floor(currentTarget.scrollTop / ROW_HEIGHT))}
    >
      <div style={{ height: `${rows.length * ROW_HEIGHT}px`, paddingTop: `${first * ROW_HEIGHT}px` }}>
        {rows.slice(first, first + windowRows()).map((row, index) => (
          // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: the tree holds the focus and takes the keys.
          <div
            key={row.id}
            id={`row-${first + index}`}
            role="treeitem"
            class={`row ${row.node?.standing ?? "folder"} ${first + index === cursor ? "cursor" : ""}`}
            style={{ height: `${ROW_HEIGHT}px`, paddingLeft: `${8 + row.depth * 14}px` }}
            title={`${row.label}\n${row.id}`}
            aria-level={row.depth + 1}
            aria-posinset={row.position}
            aria-setsize={row.siblings}
            aria-expanded={row.folder?.isOpen}
            aria-selected={row.id === selected}
            onClick={() => open(row)}
          >
            {row.node ? <Mark standing={row.node.standing} /> : <span class="twisty" />}
            <span class="title">{row.label}</span>
            {unsaved.has(row.id) && <span class="unsaved">unsaved</span>}
            {row.folder && <span class="amount">{row.folder.size.toLocaleString("en-US")}</span>}
          </div>
        ))}
      </div>
    </div>
  );
}
