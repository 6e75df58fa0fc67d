import { formatNumber } from '../text/format';
import { channelsOf } from './colours';
import { searchLayers } from './dimming';
import type { ShareLayer } from './share-layer';
import type { Stage } from './stage';
import { twinLayer } from './twin-layer';

function tint(query: 'waitShares' | 'waveShares', label: string, colour: string): ShareLayer {
  const channels = channelsOf(colour);
  return {
    needOf: (address) => ({ kind: 'tile', query, parameters: { ...address } }),
    apply: (line, shares) => line.tint(shares, channels),
    legend: { label, colour, symbol: 'area' },
    isWaiting: true,
  };
}

function counterLayer({ lookup, definitions, palette }: Stage, counter: number): ShareLayer {
  const { name, unit } = definitions.counters[counter];
  const scale = lookup.answer('counterScale', { counter });
  const span = scale && `${formatNumber(scale.low)} to ${formatNumber(scale.high)} ${unit}${scale.isRate ? '/s' : ''}`;
  return {
    needOf: (address) => ({ kind: 'tile', query: 'counterShares', parameters: { ...address, counter } }),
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
  const { reference, view } = stage.request;
  if (reference) return [twinLayer(stage, reference), ...searchLayers(stage)];
  const { colourBy } = view;
  const isByCounter = colourBy.by === 'counter' && colourBy.counter in stage.definitions.counters;
  return [...(isByCounter ? [counterLayer(stage, colourBy.counter)] : waitingLayers(stage)), ...searchLayers(stage)];
}
