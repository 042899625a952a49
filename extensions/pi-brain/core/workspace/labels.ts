const LINE_HEIGHT = 15;
const CHARACTER_WIDTH = 6;
const MAX_LABELS = 70;

export type Side = "below" | "above" | "right" | "left";

/** A dot on the screen, in pixels. */
export interface Spot {
  id: string;
  x: number;
  y: number;
  radius: number;
  label: string;
}

interface Box {
  left: number;
  top: number;
  width: number;
}

function boxAt({ x, y, radius, label }: Spot, side: Side): Box {
  const width = (label.length + (label.match(/[\u2E80-\uFFFF]/g)?.length ?? 0)) * CHARACTER_WIDTH + 6;
  const gap = radius + 4;
  if (side === "below" || side === "above")
    return { left: x - width / 2, top: side === "below" ? y + gap : y - gap - LINE_HEIGHT, width };
  return { left: side === "right" ? x + gap : x - gap - width, top: y - LINE_HEIGHT / 2, width };
}

/**
 * Which labels show, and on which side: each in turn takes the first side where it is whole and covers neither an
 * earlier label nor one of the first `guarded` dots. Zooming in spreads the dots, which makes room for more.
 */
export function placeLabels(spots: readonly Spot[], guarded: number, view: { width: number; height: number }): Map<string, Side> {
  const placed = new Map<string, Side>();
  const taken: Box[] = [];
  const dots = spots.slice(0, guarded);
  const isFree = ({ left, top, width }: Box): boolean =>
    left >= 0 &&
    top >= 0 &&
    left + width <= view.width &&
    top + LINE_HEIGHT <= view.height &&
    !taken.some(
      (other) => Math.abs(other.top - top) < LINE_HEIGHT && other.left < left + width && left < other.left + other.width,
    ) &&
    !dots.some(
      ({ x, y, radius }) => x + radius > left && x - radius < left + width && y + radius > top && y - radius < top + LINE_HEIGHT,
    );
  for (const spot of spots) {
    const side = (["below", "above", "right", "left"] as const).find((candidate) => isFree(boxAt(spot, candidate)));
    if (!side) continue;
    placed.set(spot.id, side);
    if (taken.push(boxAt(spot, side)) === MAX_LABELS) break;
  }
  return placed;
}
