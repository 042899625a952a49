import type { Signal } from "@preact/signals";
import type { JSX } from "preact";

const [MIN_WIDTH, MAX_WIDTH, STEP] = [180, 1200, 24];

/** Resizes the column at one edge of the window, by pointer or by arrow keys. */
export function Divider({ label, width, edge }: { label: string; width: Signal<string>; edge: "left" | "right" }): JSX.Element {
  const now = Number(width.value);
  const resize = (to: number): void => {
    width.value = String(Math.round(Math.max(MIN_WIDTH, Math.min(to, MAX_WIDTH, innerWidth * 0.6))));
  };
  const onKeyDown = ({ key }: KeyboardEvent): void => {
    const step = { ArrowLeft: -STEP, ArrowRight: STEP }[key];
    if (step) resize(now + (edge === "left" ? step : -step));
  };
  return (
    <hr
      class="divider"
      tabIndex={0}
      aria-label={label}
      aria-orientation="vertical"
      aria-valuenow={now}
      aria-valuemin={MIN_WIDTH}
      aria-valuemax={MAX_WIDTH}
      onKeyDown={onKeyDown}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={({ currentTarget, pointerId, clientX }) => {
        if (currentTarget.hasPointerCapture(pointerId)) resize(edge === "left" ? clientX : innerWidth - clientX);
      }}
    />
  );
}
