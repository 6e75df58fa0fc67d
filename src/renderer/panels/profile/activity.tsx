import * as Plot from '@observablehq/plot';
import { useCallback, useMemo } from 'react';
import type { Activity } from '../../../shared/query/profile/activity';
import { formatNumber } from '../../../shared/text/format';
import type { Region, TimeRange } from '../../../shared/trace/definitions';
import type { Palette } from '../../../shared/view/palette';
import { Chart } from '../../ui/chart';
import type { LegendEntry } from '../../ui/chart-export';
import { Name, PanelBar, Segmented, Swatch } from '../../ui/controls';
import { Answered, Empty } from '../../ui/empty';
import { usePalette } from '../../ui/use-palette';
import { usePanelState } from '../../ui/use-panel-state';
import { useQuery } from '../../ui/use-query';
import type { Size } from '../../ui/use-size';
import { useTrace } from '../../ui/use-trace';
import type { PanelProps } from '../panel';
import { leadToBucket } from './leads';
import { bucketAt, bucketEdges, keyOfSeries, NOTHING_RAN, needingEvents, timeAxis, useProfileScope } from './parts';

const BUCKETS = 200;
const TOOLTIP_LINES = 3;

type By = 'group' | 'function';

/** By bucket. */
type Band = LegendEntry & { values: Float64Array };

function bandsOf({ series, active, buckets }: Activity, by: By, regions: Region[], palette: Palette): Band[] {
  const bands = new Map<string, Band>();
  for (const [column, own] of series.entries()) {
    const key =
      by === 'group' ? { label: own.group, colour: palette.group(own.group) } : keyOfSeries(own, regions, palette);
    const band = bands.get(key.label) ?? { ...key, values: new Float64Array(buckets.count) };
    for (const bucket of band.values.keys()) band.values[bucket] += active[bucket * series.length + column];
    bands.set(key.label, band);
  }
  return [...bands.values()].filter(({ values }) => values.some((value) => value > 0));
}

function Bands({ session, data, by, range }: PanelProps & { data: Activity; by: By; range: TimeRange }) {
  const trace = useTrace(session);
  const palette = usePalette(session);
  const { buckets, waiting } = data;
  const bands = useMemo(() => bandsOf(data, by, trace.definitions.regions, palette), [data, by, trace, palette]);
  const waits = useMemo(
    () =>
      waiting.some((value) => value > 0) ? [{ label: 'Of these, waiting', colour: palette.wait, values: waiting }] : [],
    [waiting, palette],
  );
  const plot = useCallback(
    ({ width, height }: Size): Plot.PlotOptions => {
      const edges = bucketEdges(trace, buckets);
      const tops = new Float64Array(buckets.count);
      // The runtimes lie at the bottom, so that the waiting is drawn over the calls in which it happens.
      const areas = bands.toReversed().map(({ colour, values }) => {
        const y1 = edges.map(({ bucket }) => tops[bucket]);
        for (const bucket of tops.keys()) tops[bucket] += values[bucket];
        const y2 = edges.map(({ bucket }) => tops[bucket]);
        const outline = by === 'function' ? { stroke: 'var(--surface)', strokeWidth: 0.4 } : {};
        return Plot.areaY(edges, { x: 'seconds', y1, y2, fill: colour, clip: true, ...outline });
      });
      return {
        marginTop: 8,
        marginBottom: 24,
        marginRight: 30,
        x: timeAxis(trace, range, width),
        y: { label: null, nice: true, ticks: Math.max(3, height / 50), tickFormat: formatNumber },
        marks: [
          areas,
          waits.map(({ colour, values }) =>
            Plot.areaY(edges, {
              x: 'seconds',
              y1: 0,
              y2: ({ bucket }) => values[bucket],
              fill: colour,
              fillOpacity: 0.85,
              clip: true,
            }),
          ),
        ],
      };
    },
    [trace, buckets, bands, waits, by, range],
  );
  if (bands.length === 0) return <Empty>{NOTHING_RAN}</Empty>;
  return (
    <Chart
      label="Activity"
      plot={plot}
      legend={[...bands, ...waits]}
      onPick={({ x }) => {
        const bucket = bucketAt(trace, buckets, x);
        if (bucket !== null) leadToBucket(session, buckets, bucket);
      }}
      describe={({ x }) => {
        const bucket = bucketAt(trace, buckets, x);
        if (bucket === null) return null;
        const largest = bands.toSorted((a, b) => b.values[bucket] - a.values[bucket]).slice(0, TOOLTIP_LINES);
        return [...largest, ...waits]
          .filter(({ values }) => values[bucket] > 0)
          .map(({ label, colour, values }) => (
            <div key={label} className="list-line">
              <Swatch colour={colour} />
              <Name>{label}</Name>
              <span className="spacer" />
              <strong>{formatNumber(values[bucket])}</strong>
            </div>
          ));
      }}
    />
  );
}

export default needingEvents(function ActivityPanel({ session }) {
  const { locations, processes } = useTrace(session).definitions;
  const scope = useProfileScope(session);
  const [by, setBy] = usePanelState<By>('by', 'group');
  const answer = useQuery(session, 'activity', { ...scope, buckets: BUCKETS });
  return (
    <>
      <PanelBar>
        <Segmented<By>
          label="Stack by"
          value={by}
          options={[
            ['group', 'Group'],
            ['function', 'Function'],
          ]}
          onChange={setBy}
        />
        <span className="bar-note">
          How many {locations.length > processes.length ? 'threads and streams' : 'ranks'} are in each {by}
        </span>
      </PanelBar>
      <Answered answer={answer}>
        {(data) => <Bands session={session} data={data} by={by} range={scope.range} />}
      </Answered>
    </>
  );
});
