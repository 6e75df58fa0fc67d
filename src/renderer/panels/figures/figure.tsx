import { useEffect, useMemo, useState } from 'react';
import { z } from 'zod';
import { DEFAULT_WIDTH, type Figure, type FigureRun, figureSizes } from '../../../shared/figures/figure';
import { titleOfRun } from '../../../shared/query/compare/wording';
import { formatBytes } from '../../../shared/text/format';
import type { Theme } from '../../../shared/view/palette';
import { activeTab, attempt, host, useApp } from '../../store/app-store';
import { screenOf } from '../../store/navigation';
import type { Session } from '../../store/session';
import { onSettled } from '../../store/settling';
import { pngOf } from '../../ui/chart-export';
import { Button, Checkbox, Section, Select, TextField } from '../../ui/controls';
import { Failure, Loading } from '../../ui/empty';
import { runTask, useTask } from '../../ui/use-query';
import { keptState } from '../../workspace/kept-state';
import { nameOf } from '../../workspace/tabs';
import { saveViewFile } from '../../workspace/view-files';
import type { PanelProps } from '../panel';
import { renderCommand } from './render-command';
import './figure.css';

const SETTLE_MILLISECONDS = 300;
/** Chromium refuses a canvas with longer sides. */
const LARGEST_PNG = 16_384;

const size = z.int().min(figureSizes.least).max(figureSizes.most);
const settingsSchema = z.object({
  width: size,
  height: size.nullable(),
  theme: z.enum(['light', 'dark']),
  allRows: z.boolean(),
  bothRuns: z.boolean(),
  withSelection: z.boolean(),
  scale: z.int().min(1).max(4),
});
type Settings = z.infer<typeof settingsSchema>;

/** They hold for all traces, so that the figures of one paper come out alike. */
const kept = keptState<Settings>('figure.settings', settingsSchema, {
  width: DEFAULT_WIDTH,
  height: null,
  theme: 'light',
  allRows: false,
  bothRuns: true,
  withSelection: false,
  scale: 2,
});

/** A title is about one trace. */
const heading = keptState('figure.heading', z.object({ title: z.string() }), { title: '' });

/** Run B takes its colours from run A, so a figure of B alone is asked of both. */
interface Runs {
  sessions: Session[];
  drawn: Session[];
}

function figureOf({ sessions, drawn }: Runs, { width, height, theme, allRows, withSelection }: Settings): Figure {
  const { title } = heading.get(drawn[0]);
  const runs = sessions.map((session, side): FigureRun => {
    const { view, search, selection, trail, reference } = session.store.getState();
    return {
      view: { ...view, search, ...(allRows && { rowHeight: null, topRow: 0 }) },
      screen: screenOf(session),
      title: drawn.length > 1 ? titleOfRun(side, nameOf(session), title) : title,
      ...(withSelection && { selection, trail }),
      ...(reference && { difference: { names: reference.names } }),
    };
  });
  return { runs, width, height, theme, omitsFirst: drawn.length < sessions.length };
}

/** The figure, once the view has stopped moving. */
function useSettledFigure(runs: Runs, settings: Settings, title: string): Figure {
  const [figure, setFigure] = useState(() => figureOf(runs, settings));
  useEffect(() => {
    const settle = () => setFigure(figureOf(runs, settings));
    return onSettled(
      runs.sessions,
      ({ view, plot, search, selection, trail, reference }) => [view, plot, search, selection, trail, reference],
      SETTLE_MILLISECONDS,
      settle,
    );
  }, [runs, settings, title]);
  return figure;
}

function parseSize(text: string): number {
  const { least, most } = figureSizes;
  const pixels = Number(text.normalize('NFKC').replace(/px$|\s|,(?=\d{3})/gi, ''));
  if (Number.isInteger(pixels) && pixels >= least && pixels <= most) return pixels;
  throw new Error(`Give a whole number of pixels from ${least} to ${most}.`);
}

async function save(runs: Runs, format: 'svg' | 'png'): Promise<void> {
  const settings = kept.get(null);
  const { width, height, scale } = settings;
  if (format === 'png' && Math.max(width, height ?? 0) * scale > LARGEST_PNG)
    throw new Error(`A side of a PNG has at most ${LARGEST_PNG} pixels; choose a lower resolution.`);
  const svg = await runTask(runs.sessions, 'figure', figureOf(runs, settings));
  const file = format === 'svg' ? new Blob([svg], { type: 'image/svg+xml' }) : await pngOf(svg, scale);
  await host.saveFile(`${runs.drawn.map(nameOf).join(' and ')}.${format}`, file);
}

/** In a comparison it shows both runs, unless the user wants the focused one alone. */
export default function FigurePanel({ session }: PanelProps) {
  const all = useApp((state) => activeTab(state)?.sessions);
  const { bothRuns } = kept.useValue(null);
  const runs = useMemo(() => {
    const drawn = (bothRuns && all) || [session];
    return { drawn, sessions: all?.[1] === session ? all : drawn };
  }, [bothRuns, all, session]);
  return <FigureOf key={`${runs.sessions.length} ${runs.drawn.length}`} runs={runs} isComparison={all?.length === 2} />;
}

function FigureOf({ runs, isComparison }: { runs: Runs; isComparison: boolean }) {
  const { sessions, drawn } = runs;
  const settings = kept.useValue(null);
  const { title } = heading.useValue(drawn[0]);
  const figure = useSettledFigure(runs, settings, title);
  const { data: svg, loading, error } = useTask(sessions, 'figure', figure);
  const saveView = () => saveViewFile(sessions[0], figureOf(runs, settings).runs[0].view);
  const source = useMemo(() => svg && `data:image/svg+xml,${encodeURIComponent(svg)}`, [svg]);
  const change = (changed: Partial<Settings>) => kept.change(null, changed);
  const themes: [Theme, string][] = [
    ['light', 'Light'],
    ['dark', 'Dark'],
  ];
  return (
    <div className="scroll">
      <Section>
        <div className="figure-preview" aria-busy={loading}>
          {error !== null ? <Failure>{error}</Failure> : source ? <img src={source} alt="The figure" /> : <Loading />}
        </div>
        <div className="row">
          <Button primary onClick={() => attempt(() => save(runs, 'svg'))}>
            Save SVG
          </Button>
          <Button onClick={() => attempt(() => save(runs, 'png'))}>Save PNG</Button>
          {svg && <span className="muted">{formatBytes(svg.length)} as SVG</span>}
        </div>
      </Section>
      <Section>
        <TextField
          label="Title"
          value={title}
          placeholder="none"
          onChange={(title) => heading.change(sessions[0], { title })}
        />
        <TextField
          label="Width (px)"
          value={`${settings.width}`}
          onChange={(text) => change({ width: parseSize(text) })}
        />
        <TextField
          label="Height (px)"
          value={`${settings.height ?? ''}`}
          placeholder="to suit the rows"
          onChange={(text) => change({ height: text === '' ? null : parseSize(text) })}
        />
        <Select label="Colours" value={settings.theme} options={themes} onChange={(theme) => change({ theme })} />
        <Select
          label="PNG resolution"
          value={settings.scale}
          options={[1, 2, 3, 4].map((scale) => [scale, `${scale}×, ${settings.width * scale} px wide`] as const)}
          onChange={(scale) => change({ scale })}
        />
        {isComparison && (
          <Checkbox label="Both runs" value={settings.bothRuns} onChange={(bothRuns) => change({ bothRuns })} />
        )}
        <Checkbox label="Fit all rows" value={settings.allRows} onChange={(allRows) => change({ allRows })} />
        <Checkbox
          label="Mark the selection"
          value={settings.withSelection}
          onChange={(withSelection) => change({ withSelection })}
        />
      </Section>
      {sessions.length === 1 && (
        <Section
          title="Draw the same figure of another run"
          action={<Button onClick={() => attempt(saveView)}>Save the view</Button>}
        >
          <code className="figure-command">{renderCommand(nameOf(sessions[0]), figure)}</code>
        </Section>
      )}
    </div>
  );
}
