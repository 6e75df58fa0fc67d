import { InputError } from '../../base/input-error';
import type { Machine } from '../../simulation/machine';
import { parseBandwidth, parseHertz } from '../../text/quantities';
import { optional, type Texts } from '../../text/settings';
import type { Processor } from '../counters/processors';
import { amount } from '../inputs/amount';
import { plainNumber } from '../inputs/collector';

export interface Ceiling {
  name: string;
  kind: 'flops' | 'bandwidth';
  /** For one core, in flops or bytes per second. */
  rate: number;
}

/** "35 Gflop/s", "1.2TFLOPS". */
function parseFlopRate(text: string): number {
  const [, number = '', prefix = ''] = /^(.*?)\s*([kmgt]?)flops?(?:\/s)?$/i.exec(text.normalize('NFKC').trim()) ?? [];
  const rate = plainNumber(number) * 1000 ** ' kmgt'.indexOf(prefix.toLowerCase());
  if (rate > 0) return rate;
  throw new InputError('Give a rate above 0 with its unit, such as 35.2Gflop/s.');
}

function parseCeilings(text: string): Ceiling[] {
  return text.split(/[,;](?=[^=,;]*=)/).map((part) => {
    const [, name, value] = /^\s*([^=]+?)\s*=(.*)$/.exec(part) ?? [];
    if (!name) throw new InputError('Give names and rates, such as L2=40GB/s,scalar=4.4Gflop/s.');
    return /flop/i.test(value)
      ? { name, kind: 'flops', rate: parseFlopRate(value) }
      : { name, kind: 'bandwidth', rate: parseBandwidth(value) };
  });
}

function parseOverlap(text: string): number {
  const overlap = amount(text);
  if (overlap >= 1) return overlap;
  throw new InputError('Give a number of 1 or more.');
}

const figure = (label: string, help: string) => optional(label, 'N', amount, help);

export const coreFigures = {
  clock: optional(
    'Clock',
    'FREQUENCY',
    parseHertz,
    'the clock rate of a core, such as 2.4GHz; by default from the machine file or the counted cycles',
  ),
  flopsPerCycle: figure(
    'Flops per cycle',
    'the most flops that a core can do in one cycle; by default from the machine file',
  ),
};

export const rooflineFigures = {
  peak: optional('Peak', 'RATE', parseFlopRate, 'what one core reaches in a micro-benchmark, such as 35Gflop/s'),
  bandwidth: optional('Bandwidth', 'RATE', parseBandwidth, "one core's share of memory bandwidth, such as 5.3GB/s"),
  ceilings: optional(
    'More ceilings',
    'LIST',
    parseCeilings,
    'further limits of one core, such as L2=40GB/s,scalar=4.4Gflop/s',
  ),
};

/** Counts are totals of all threads. */
export const boundsFigures = {
  essentialFlops: figure(
    'Essential flops',
    'the flops that the algorithm needs, summed over all threads; by default the counted ones',
  ),
  essentialLoadsStores: figure(
    'Essential loads and stores',
    'the loads and stores that the algorithm needs, summed over all threads',
  ),
  loadsStoresPerCycle: figure('Loads, stores per cycle', 'the most loads and stores that a core can do in one cycle'),
  issueWidth: figure('Issue width', 'the instructions that a core can start in one cycle'),
  cyclesPerInstruction: figure(
    'Cycles per instruction',
    'the cycles per instruction without cache misses, as a static analyser gives them',
  ),
  cachePenalty: figure('Cache penalty', 'the cycles for a first-level miss that another cache serves'),
  memoryLatency: figure('Memory latency', 'the cycles for a last-level miss on an idle machine'),
  loadedLatency: figure('Loaded latency', 'the cycles for a last-level miss while all cores use the memory'),
  overlap: optional('Overlap', 'N', parseOverlap, 'how many misses are under way at once (default: 1)'),
};

export const allFigures = { ...coreFigures, ...rooflineFigures, ...boundsFigures };

/** What the user knows of the machine and the program. Figures are as typed, and take the place of the machine's. */
export interface Hardware {
  machine?: Machine | null;
  processor?: Processor | null;
  figures?: Texts<typeof allFigures>;
}
