import { Repeat, Workflow } from "lucide";
import type { VNode } from "preact";
import { useEffect, useId, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { formatCount } from "../../../i18n/format.ts";
import { words } from "../../../i18n/words.ts";
import { Icon } from "../../../parts/icon.tsx";
import { t } from "../texts.ts";
import { type Box, looksOf } from "./boxes.ts";
import type { GraphProps } from "./graph.tsx";
import { BOX, layOut } from "./layout.ts";
import "./graph.css";

const MARGINS = 32;
/** A graph that would have to shrink further than this to fit is scrolled instead. */
const LEAST_ZOOM = 0.7;
/** Past this it is drawn from the top down. */
const LEAST_ZOOM_ACROSS = 0.85;

function Contents({ box: { name, activity, flow, forEach, state, counts, after, faulty } }: { box: Box }): VNode {
  return (
    <>
      <strong>{name}</strong>{" "}
      <small class="quiet">
        {forEach && <Icon of={Repeat} />} {flow !== undefined && <Icon of={Workflow} />} {activity ?? flow}
      </small>{" "}
      <small class="standing">
        {state ? looksOf(state).label : faulty ? t.faulty : forEach ? t.forEach : flow !== undefined && t.subFlow}{" "}
        {counts && <span class="quiet">{words.partOf(formatCount(counts.succeeded), formatCount(counts.total))}</span>}
      </small>
      {after.length > 0 && <span class="unseen">{`, ${t.after}: ${after.join(", ")}`}</span>}
      {counts && counts.total > 0 && (
        <span class="shares">
          {(["succeeded", "active", "broken"] as const).map((share) => (
            <i
              key={share}
              class={share === "active" ? "running" : share}
              style={{ width: `${(100 * counts[share]) / counts.total}%` }}
            />
          ))}
        </span>
      )}
    </>
  );
}

export default function Drawing({ boxes, current, hrefOf, onPick }: GraphProps): VNode {
  const frame = useRef<HTMLDivElement>(null);
  const head = useId();
  const [room, setRoom] = useState(Infinity);
  useLayoutEffect(() => {
    const measure = (): void => setRoom((frame.current?.offsetWidth ?? Infinity) - MARGINS);
    measure();
    addEventListener("resize", measure);
    return () => removeEventListener("resize", measure);
  }, []);
  const shape = JSON.stringify(boxes.map(({ name, after }) => [name, after]));
  const [across, down] = useMemo(() => [layOut(boxes, false), layOut(boxes, true)], [shape]);
  const { width, height, corners, arrows } =
    room / across.width < LEAST_ZOOM_ACROSS && down.width < across.width ? down : across;
  const zoom = room / width < LEAST_ZOOM ? 1 : Math.min(1, room / width);
  // Within the frame only: the page must not move under the reader.
  useEffect(() => {
    const { x = 0, y = 0 } = corners.get(current ?? "") ?? {};
    const { scrollLeft = 0, scrollTop = 0, clientWidth = 0, clientHeight = 0 } = frame.current ?? {};
    const inView = (at: number, size: number, from: number, length: number) => at >= from && at + size <= from + length;
    if (!inView(x, BOX.width, scrollLeft, clientWidth) || !inView(y, BOX.height, scrollTop, clientHeight))
      frame.current?.scrollTo(
        x + (BOX.width + MARGINS - clientWidth) / 2,
        y + (BOX.height + MARGINS - clientHeight) / 2,
      );
  }, [current, corners]);

  function pick(name: string, event: Event): void {
    if (!onPick) return;
    event.preventDefault();
    onPick(name);
  }

  return (
    <div ref={frame} class="graph">
      <div style={{ width: `${width}px`, height: `${height}px`, zoom: String(zoom) }}>
        <svg width={width} height={height} aria-hidden="true">
          <marker id={head} viewBox="0 0 8 8" refX="8" refY="4" markerWidth="5" markerHeight="5" orient="auto">
            <polygon points="0,0 8,4 0,8" />
          </marker>
          {arrows.map(({ from, to, path }) => (
            <path
              key={`${from} ${to}`}
              d={path}
              marker-end={`url(#${head})`}
              class={from === current || to === current ? "near" : undefined}
            />
          ))}
        </svg>
        {boxes.map((box) => {
          const { name, state, faulty } = box;
          const { x, y } = corners.get(name) ?? {};
          return (
            <a
              key={name}
              class={`step ${state ? looksOf(state).tone : ""} ${faulty ? "broken" : ""}`}
              data-state={state}
              style={{ left: `${x}px`, top: `${y}px`, width: `${BOX.width}px`, height: `${BOX.height}px` }}
              href={hrefOf(name)}
              title={name}
              aria-current={name === current || undefined}
              onClick={(event) => pick(name, event)}
            >
              <Contents box={box} />
            </a>
          );
        })}
      </div>
    </div>
  );
}
