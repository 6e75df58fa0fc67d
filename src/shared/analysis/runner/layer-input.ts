import type { RowStorage } from '../../index/stored-rows';
import type { Trace } from '../../index/trace';
import { type Clocks, clockLayer } from '../clocks/clock-layer';
import type { Input, Layer, Needs } from '../layer';
import type { LayerSettings } from '../options';

type Work = Pick<Layer<unknown>, 'needs' | 'rawTimes'>;

function directNeeds(work: Work, options: LayerSettings): Layer<unknown>[] {
  const needs = Object.values(work.needs);
  return work.rawTimes || !options.clockCorrection ? needs : [clockLayer, ...needs];
}

/** The layers that must be at hand before a layer or query can run. A view stands for those that it opens. */
export function prerequisites(work: Work, options: LayerSettings): Layer<unknown>[] {
  return [
    ...new Set(directNeeds(work, options).flatMap((need) => (need.isView ? prerequisites(need, options) : need))),
  ];
}

export function inputOf(
  work: Work,
  rawTrace: Trace,
  options: LayerSettings,
  storage: RowStorage,
  resultOf: (layer: Layer<unknown>) => unknown,
): Input<Needs> {
  const corrected = !work.rawTimes && options.clockCorrection;
  const trace = corrected ? rawTrace.withClock((resultOf(clockLayer) as Clocks).map) : rawTrace;
  const needs = Object.entries(work.needs).map(([key, layer]) => [key, resultOf(layer)]);
  return { trace, options, storage, ...Object.fromEntries(needs) };
}

/** Kept, since the ways from a layer to the first ones are far more than the layers. */
const knownOptions = new WeakMap<Layer<unknown>, (keyof LayerSettings)[]>();

function optionsRead(layer: Layer<unknown>): (keyof LayerSettings)[] {
  let read = knownOptions.get(layer);
  if (!read) {
    const all = new Set([...(layer.options ?? []), ...Object.values(layer.needs).flatMap(optionsRead)]);
    if (!layer.rawTimes) all.add('clockCorrection');
    read = [...all].sort();
    knownOptions.set(layer, read);
  }
  return read;
}

/** Equal for all options that give the layer the same result, so changing one redoes only what reads it. */
export function layerKey(layer: Layer<unknown>, options: LayerSettings): string {
  return JSON.stringify([layer.name, ...optionsRead(layer).map((option) => options[option] ?? null)]);
}
