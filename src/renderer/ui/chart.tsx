import * as Plot from '@observablehq/plot';
import { Download } from 'lucide-react';
import { type MouseEvent, type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import { attempt, host } from '../store/app-store';
import { type LegendEntry, pngOf, standaloneSvg } from './chart-export';
import { IconButton, Name, Swatch } from './controls';
import { DropMenu } from './menu';
import { type Size, useSize } from './use-size';

/** A place in a chart, in the units of its axes. An axis that is not continuous gives NaN. */
export interface ChartPoint {
  x: number;
  y: number;
}

interface ChartProps<Datum> {
  /** Names the chart for screen readers, and its exported file. */
  label: string;
  /** Observable Plot's options. Colours may be tokens such as `var(--series-1)`. It is drawn again when this changes. */
  plot(size: Size): Plot.PlotOptions;
  /** Use this rather than Plot's own legend and title, so that the chart fits and exports whole. */
  legend?: LegendEntry[];
  /** `datum` is the one that a mark with `tip` or `Plot.pointer` has under the pointer. */
  onPick?(point: ChartPoint, datum: Datum | null): void;
  /** A tooltip for any place, where Plot's `tip` has no datum to hold on to. */
  describe?(point: ChartPoint): ReactNode;
}

type Drawn = SVGSVGElement & Plot.Plot;

/** The height of the margins, and the least that a label of the y axis needs. */
const [MARGINS, TICK_HEIGHT] = [54, 26];

function draw(plot: ChartProps<unknown>['plot'], size: Size): Drawn {
  const { y, ...options } = plot(size);
  const room = Math.max(2, (size.height - MARGINS) / TICK_HEIGHT);
  return Plot.plot({
    marginLeft: 56,
    marginBottom: 34,
    ...size,
    className: 'plot',
    ...options,
    y: typeof y?.ticks === 'number' ? { ...y, ticks: Math.min(y.ticks, room) } : y,
    figure: false,
  }) as Drawn;
}

const exportSizes: Record<string, Size | null> = {
  'as shown': null,
  'for a column, 480 × 300': { width: 480, height: 300 },
  'for a slide, 960 × 540': { width: 960, height: 540 },
};
const exportItems = ['SVG', 'PNG'].flatMap((format) =>
  Object.keys(exportSizes).map((size) => ({ id: `${format}:${size}`, label: `${format} ${size}` })),
);

/** A chart that fills the room it is given. In a scrolling panel, put it in an element that has a height. */
export function Chart<Datum = unknown>({ label, plot, legend = [], onPick, describe }: ChartProps<Datum>) {
  const [sizeRef, size] = useSize();
  const holder = useRef<HTMLDivElement>(null);
  const drawn = useRef<Drawn>(null);
  const [tooltip, setTooltip] = useState<{ left: number; top: number; content: ReactNode } | null>(null);

  useLayoutEffect(() => {
    if (size.width === 0 || size.height === 0) return;
    const svg = draw(plot, size);
    holder.current?.replaceChildren(svg);
    drawn.current = svg;
  }, [plot, size]);

  const offsetOf = (event: MouseEvent) => {
    const { left, top } = event.currentTarget.getBoundingClientRect();
    return { left: event.clientX - left, top: event.clientY - top };
  };
  const pointOf = (event: MouseEvent): ChartPoint => {
    const { left, top } = offsetOf(event);
    const invert = (axis: 'x' | 'y', pixel: number) => Number(drawn.current?.scale(axis)?.invert?.(pixel));
    return { x: invert('x', left), y: invert('y', top) };
  };
  const save = async (id: string) => {
    const [format, sizeName] = id.split(':');
    const svg = standaloneSvg(draw(plot, exportSizes[sizeName] ?? size), legend);
    const content = format === 'SVG' ? new Blob([svg], { type: 'image/svg+xml' }) : await pngOf(svg);
    await host.saveFile(`${label}.${format.toLowerCase()}`, content);
  };

  return (
    <figure className="chart" aria-label={label}>
      {legend.length > 0 && (
        <figcaption className="legend">
          {[...legend.entries()].map(([position, entry]) => (
            <span key={position}>
              <Swatch colour={entry.colour} />
              <Name>{entry.label}</Name>
            </span>
          ))}
        </figcaption>
      )}
      <div ref={sizeRef} className="chart-area">
        <div
          ref={holder}
          className={onPick && 'clickable'}
          // Plot would pin its tip on a click, and stop following the pointer.
          onPointerDownCapture={(event) => {
            if (!onPick || event.button !== 0) return;
            event.stopPropagation();
            onPick(pointOf(event), drawn.current?.value ?? null);
          }}
          onPointerMove={describe && ((event) => setTooltip({ ...offsetOf(event), content: describe(pointOf(event)) }))}
          onPointerLeave={() => setTooltip(null)}
        />
        {tooltip?.content && (
          <div
            className="chart-tooltip"
            role="tooltip"
            style={{
              ...(tooltip.left < size.width / 2
                ? { left: tooltip.left + 12 }
                : { right: size.width - tooltip.left + 12 }),
              ...(tooltip.top < size.height / 2
                ? { top: tooltip.top + 12 }
                : { bottom: size.height - tooltip.top + 12 }),
            }}
          >
            {tooltip.content}
          </div>
        )}
      </div>
      <DropMenu items={exportItems} onPick={(id) => attempt(() => save(id))}>
        <IconButton icon={Download} label="Export chart" />
      </DropMenu>
    </figure>
  );
}
