import { useState, type KeyboardEvent, type PointerEvent, type ReactElement } from 'react';
import { instant, UNKNOWN } from '../format.js';
import type { SampleFragment } from '../generated/operations.js';
import { axisTop, DAY_MS, runsOf, timeTicks } from './chart-scales.js';
import { useWidth } from './use-width.js';

export interface Series {
  readonly title: string;
  readonly samples: readonly SampleFragment[] | null | undefined;
  readonly format: (value: number | null | undefined) => string;
  readonly kind: 'allocation' | 'use';
  /** The axis reaches at least this far. */
  readonly floor?: number;
  readonly base?: 1024;
}

const HEIGHT = 132;
const MARGIN = { top: 8, right: 4, bottom: 20, left: 52 };
const TICK_SPACING = 72;
const CLOCK = new Intl.DateTimeFormat('en-GB', { timeStyle: 'short' });
const DAY = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short' });

/** One figure over time. The pointer or the arrow keys read off a sample. */
export function Chart({ title, samples, format, kind, floor = 0, base }: Series): ReactElement {
  const [width, ref] = useWidth();
  const [picked, setPicked] = useState<number | null>(null);
  const points = (samples ?? []).map(({ at, value }) => ({ at: Date.parse(at), value }));
  const runs = runsOf(points);
  const values = runs.flat().map(({ value }) => value);
  const [from, to] = [points.at(0)?.at ?? 0, points.at(-1)?.at ?? 0];
  const top = axisTop(Math.max(floor, ...values), base ?? 1000);
  const [right, bottom] = [width - MARGIN.right, HEIGHT - MARGIN.bottom];
  const x = (at: number): number => MARGIN.left + ((at - from) / (to - from || 1)) * (right - MARGIN.left);
  const y = (value: number): number => bottom - (value / top) * (bottom - MARGIN.top);
  const { step, ticks } = timeTicks(from, to, (right - MARGIN.left) / TICK_SPACING);
  const read = points[picked ?? points.length - 1];

  function point({ clientX, currentTarget }: PointerEvent): void {
    const distances = points.map(({ at }) => Math.abs(x(at) - clientX + currentTarget.getBoundingClientRect().left));
    setPicked(distances.indexOf(Math.min(...distances)));
  }

  function move({ key }: KeyboardEvent): void {
    const last = points.length - 1;
    if (key === 'ArrowLeft') setPicked(Math.max((picked ?? last) - 1, 0));
    if (key === 'ArrowRight') setPicked(Math.min((picked ?? last) + 1, last));
  }

  return (
    <figure ref={ref} className={`chart ${kind}`}>
      <figcaption aria-live={picked === null ? 'off' : 'polite'}>
        <span>{title}</span>
        {read && <time>{instant(read.at)}</time>}
        <strong>{read ? format(read.value) : UNKNOWN}</strong>
      </figcaption>
      <svg
        role="img"
        aria-label={`${title}: from ${format(Math.min(...values))} to ${format(Math.max(...values))}`}
        tabIndex={0}
        width="100%"
        height={HEIGHT}
        onPointerMove={point}
        onPointerLeave={() => setPicked(null)}
        onKeyDown={move}
        onBlur={() => setPicked(null)}
      >
        {width > 0 && (
          <>
            {[0, top / 2, top].map((value) => (
              <g key={value}>
                <line className="rule" x1={MARGIN.left} x2={right} y1={y(value)} y2={y(value)} />
                <text x={MARGIN.left - 8} y={y(value) + 4} textAnchor="end">
                  {value === 0 ? '0' : format(value)}
                </text>
              </g>
            ))}
            {ticks.map((at) => (
              <text key={at} x={Math.min(x(at), width - 18)} y={HEIGHT - 4} textAnchor="middle">
                {(step < DAY_MS ? CLOCK : DAY).format(at)}
              </text>
            ))}
            {runs.map((run) => {
              const line = run.map(({ at, value }) => `${x(at).toFixed(1)},${y(value).toFixed(1)}`).join('L');
              const start = run[0]?.at ?? from;
              return (
                <g key={start}>
                  <path className="area" d={`M${x(start)},${bottom}L${line}V${bottom}Z`} />
                  <path className="line" d={`M${line}h0`} />
                </g>
              );
            })}
            {picked !== null && read && (
              <>
                <line className="cursor" x1={x(read.at)} x2={x(read.at)} y1={MARGIN.top} y2={bottom} />
                {read.value !== null && <circle cx={x(read.at)} cy={y(read.value)} r={3.5} />}
              </>
            )}
          </>
        )}
      </svg>
    </figure>
  );
}
