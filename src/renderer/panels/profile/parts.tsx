import type * as Plot from '@observablehq/plot';
import type { ComponentType } from 'react';
import { useStore } from 'zustand';
import type { Buckets } from '../../../shared/query/buckets';
import type { ProfileScope } from '../../../shared/query/profile/path-values';
import type { Series } from '../../../shared/query/profile/series';
import { formatMoment } from '../../../shared/scene/axis';
import { shortNames } from '../../../shared/text/short-names';
import { type Definitions, NONE, type Rank, type Region, type TimeRange } from '../../../shared/trace/definitions';
import { formatRanks, rankNumber, rankNumbers } from '../../../shared/trace/rank-numbers';
import type { Palette } from '../../../shared/view/palette';
import type { Session } from '../../store/session';
import type { LegendEntry } from '../../ui/chart-export';
import { Empty } from '../../ui/empty';
import type { HeatAxis } from '../../ui/heat-map';
import { type TraceFacts, useScope, useTrace } from '../../ui/use-trace';
import type { PanelProps } from '../panel';
import './profile.css';

export const NOTHING_RAN = 'No function ran on the shown ranks in this range, or all that did are hidden.';

/** The visible range, the rank filter and the function filter. */
export function useProfileScope(session: Session): Required<ProfileScope> {
  return { ...useScope(session), hidden: useStore(session.store, (state) => state.view.hiddenFunctions) };
}

/** Makes a panel that needs events say so for a profile. */
export function needingEvents(Panel: ComponentType<PanelProps>): ComponentType<PanelProps> {
  return function WithEvents({ session }) {
    if (!useTrace(session).definitions.isProfile) return <Panel session={session} />;
    return (
      <Empty>This file is a profile: it holds totals, but not when anything happened. Open a trace to see this.</Empty>
    );
  };
}

export function keyOfSeries({ region, group }: Series, regions: Region[], palette: Palette): LegendEntry {
  if (region !== NONE) return { label: shortNames(regions)[region], colour: palette.region(regions[region]) };
  return { label: `${group}, other`, colour: palette.others(group) };
}

export function nameRanks(definitions: Definitions, ranks: Rank[]): string {
  return `${ranks.length === 1 ? 'Rank' : 'Ranks'} ${formatRanks(rankNumbers(definitions, ranks)).replaceAll(',', ', ')}`;
}

export function rankAxis(definitions: Definitions, rows: Rank[][]): HeatAxis {
  const format = (row: number) => (rows[row] ? String(rankNumber(definitions, rows[row][0])) : '');
  return { label: 'Rank', cells: rows.length, format };
}

/** Seconds from the trace's start, with as many digits as the range needs. */
export function timeScale({ secondsAt }: TraceFacts, range: TimeRange) {
  const [from, to] = [secondsAt(range.from), secondsAt(range.to)];
  const format = (seconds: number) => formatMoment(seconds, (to - from) / 30, Math.max(Math.abs(from), Math.abs(to)));
  return { domain: [from, to] as [number, number], format };
}

export function timeAxis(trace: TraceFacts, range: TimeRange, width: number): Plot.ScaleOptions {
  const { domain, format } = timeScale(trace, range);
  return { domain, tickFormat: format, ticks: Math.max(2, Math.floor(width / 130)), label: null };
}

/** The bucket at some seconds from the trace's start, or null. */
export function bucketAt({ ticksAt }: TraceFacts, { from, width, count }: Buckets, seconds: number): number | null {
  const bucket = Math.floor((ticksAt(seconds) - from) / width);
  return bucket >= 0 && bucket < count ? bucket : null;
}

/** Both edges of each bucket, so that a line or an area through them is level within it. */
export function bucketEdges({ secondsAt }: TraceFacts, { from, width, count }: Buckets) {
  return Array.from({ length: 2 * count }, (_, edge) => ({
    bucket: edge >> 1,
    seconds: secondsAt(from + Math.ceil(edge / 2) * width),
  }));
}

/** At most about `most` ticks for a logarithmic axis. Give their labels as `text`: Plot thins out a `tickFormat`. */
export function roundValues(from: number, to: number, most: number): number[] {
  const [low, high] = [Math.floor(Math.log10(from)), Math.ceil(Math.log10(to))];
  const decades = Math.log10(to / from);
  const stride = Math.max(1, Math.ceil(decades / most));
  const factors = decades * 3 <= most ? [1, 2, 5] : [1];
  return Array.from({ length: high - low + 1 }, (_, power) => low + power)
    .filter((power) => power % stride === 0)
    .flatMap((power) => factors.map((factor) => factor * 10 ** power))
    .filter((value) => value >= from && value <= to);
}

/** Paths differ at their ends, which is what a narrow column would cut off. */
export function FileName({ path }: { path: string }) {
  const start = path.lastIndexOf('/') + 1;
  return (
    <span className="name" title={path}>
      {path.slice(start)} <span className="faint">{path.slice(0, start)}</span>
    </span>
  );
}
