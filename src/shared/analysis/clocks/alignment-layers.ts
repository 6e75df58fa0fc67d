import type { Trace } from '../../index/trace';
import { definePartedLayer, type Input, type Layer, shortcut } from '../layer';
import { matchedLayer } from '../matching/matched-layer';
import { compareClocks, joinComparisons, type TrustedExits } from './comparisons';
import { HappenedBefore } from './happened-before';
import { alignClocks, type LinearCorrections, unchangedClocks } from './offsets';
import { ViolationCounter, type Violations } from './violations';

/** Whole clocks as they are moved so far, and what still runs backwards then. */
export interface Alignment {
  lines: LinearCorrections;
  left: Violations;
  /** No further estimate is worth trying. */
  isFinal: boolean;
}

/** Clocks that disagree by less are as well aligned as an estimate could make them. */
const NOISE_SECONDS = 50e-6;
/** An estimate may leave this share of the time that ran backwards: one stray timestamp is no reason to move whole clocks. */
const MOST_LEFT_BY_ESTIMATE = 0.5;

const noiseOf = ({ definitions }: Trace) => NOISE_SECONDS * definitions.ticksPerSecond;
const ranksOf = ({ definitions }: Trace) => definitions.processes.length;

const linesLayer = (trusted: TrustedExits) =>
  definePartedLayer({
    name: `clockLines ${trusted}`,
    needs: { matched: matchedLayer },
    rawTimes: true,
    computePart: ({ trace, matched }, part) =>
      compareClocks(new HappenedBefore(trace, matched), part, trace.extent.whole, noiseOf(trace), trusted),
    join: (parts, { trace }) => alignClocks(joinComparisons(parts), ranksOf(trace), trace.extent.whole),
  });

const estimates = (['all', 'first', 'last'] as const).map(linesLayer);

/** `raw` checks the clocks as they were recorded. `best` tries one estimate after another, until one is good enough. */
export function alignmentLayers(name: string, trustsInferred: boolean): Record<'raw' | 'best', Layer<Alignment>> {
  const counter = ({ trace, matched, storage }: Input<{ matched: typeof matchedLayer }>, lines: LinearCorrections) =>
    new ViolationCounter(new HappenedBefore(trace, matched, trustsInferred), lines, storage);

  const raw = definePartedLayer({
    name: `${name}: raw`,
    needs: { matched: matchedLayer },
    rawTimes: true,
    computePart: (input, part) => counter(input, unchangedClocks(ranksOf(input.trace))).ofPart(part),
    join(parts, input): Alignment {
      const lines = unchangedClocks(ranksOf(input.trace));
      const left = counter(input, lines).join(parts);
      return { lines, left, isFinal: left.worst <= noiseOf(input.trace) };
    },
  });

  const tryNext = (before: Layer<Alignment>, lines: Layer<LinearCorrections>) =>
    definePartedLayer({
      name: `${name}: on ${lines.name}`,
      needs: { matched: matchedLayer, before, lines },
      rawTimes: true,
      shortcut: shortcut(before, (known) => (known.isFinal ? known : undefined)),
      computePart: (input, part) => counter(input, input.lines).ofPart(part),
      join(parts, input): Alignment {
        const { trace, matched, before, lines } = input;
        const left = counter(input, lines).join(parts);
        const best = left.total < MOST_LEFT_BY_ESTIMATE * before.left.total ? { lines, left } : before;
        // The later estimates differ only in the collectives that they trust.
        return { ...best, isFinal: best.left.worst <= noiseOf(trace) || matched.instances.length < 2 };
      },
    });
  return { raw, best: estimates.reduce(tryNext, raw) };
}
