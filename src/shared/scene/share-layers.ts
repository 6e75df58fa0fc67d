import { formatNumber } from '../format';
import type { TileAddress } from '../query/timeline/share-tile';
import { searchLayers } from '../search/dimming';
import { channelsOf } from './colours';
import type { Line } from './line';
import type { LegendEntry } from './scene';
import type { Need } from './source';
import type { Stage } from './stage';

/** A query that gives a share for each cell (see `shareTile`), and what that share does to a row's colours. */
export interface ShareLayer {
  needOf(address: TileAddress): Need;
  /** It is skipped for a row whose shares are all zero. */
  apply(line: Line, shares: Float32Array): void;
  legend: LegendEntry;
}

function tint(query: 'waitShares' | 'waveShares', label: string, colour: string): ShareLayer {
  const channels = channelsOf(colour);
  return {
    needOf: (parameters) => ({ query, parameters }),
    apply: (line, shares) => line.tint(shares, channels),
    legend: { label, colour, symbol: 'area' },
  };
}

function counterLayer({ lookup, definitions, palette }: Stage, counter: number): ShareLayer {
  const { name, unit } = definitions.counters[counter];
  const scale = lookup.answer('counterScale', { counter });
  const span = scale && `${formatNumber(scale.low)} to ${formatNumber(scale.high)} ${unit}${scale.isRate ? '/s' : ''}`;
  return {
    needOf: (address) => ({ query: 'counterShares', parameters: { ...address, counter } }),
    apply: (line, values) => line.ramp(values, palette.counterLow, palette.counterHigh),
    legend: {
      label: `${name}: ${span ?? 'no values'}`,
      colour: palette.counterLow,
      toColour: palette.counterHigh,
      symbol: 'ramp',
    },
  };
}

/** The layers that show waiting, in the order in which they apply. */
export function waitingLayers({ request, lookup, palette }: Stage): ShareLayer[] {
  const { overlays, colourBy } = request.view;
  const layers: ShareLayer[] = [];
  if (overlays.waves && lookup.answer('waveMarks', {})?.length)
    layers.push(tint('waveShares', 'Waiting in a wave', palette.wave));
  if (overlays.waits || colourBy.by === 'waiting') layers.push(tint('waitShares', 'Waiting', palette.wait));
  return layers;
}

export function shareLayers(stage: Stage): ShareLayer[] {
  const { colourBy } = stage.request.view;
  const isByCounter = colourBy.by === 'counter' && colourBy.counter in stage.definitions.counters;
  return [...(isByCounter ? [counterLayer(stage, colourBy.counter)] : waitingLayers(stage)), ...searchLayers(stage)];
}
