import { InputError } from '../../base/input-error';
import { parseSeconds } from '../../text/parse';
import { parseBandwidth, parseBytes, parseCount, parseNoise } from '../../text/quantities';
import { choice, count, list, optional, setting, type Texts, toggle, type Values, valuesOf } from '../../text/settings';
import { defaultMachine, type Machine, withNetwork } from '../machine';
import { noiseShapes } from '../noise';
import type { Delay, Setup } from './world';

/** For a skeleton's code or file. */
export const MOST_SKELETON_BYTES = 4 << 20;
export const MOST_RANKS = 2 ** 20;
const MOST_DISTANCE = 4096;

function parseDelay(text: string): Delay {
  const parts = text.split(':');
  if (parts.length !== 3) throw new InputError('Give a delay as RANK:ITERATION:TIME, such as 5:4:50ms.');
  return { rank: parseCount(parts[0], 0), iteration: parseCount(parts[1], 0), seconds: parseSeconds(parts[2]) };
}

export const settingList = {
  ranks: count('Ranks', 16, 1, MOST_RANKS, 'the number of ranks'),
  iterations: count('Iterations', 30, 1, undefined, 'the number of iterations'),
  work: setting('Work', 'TIME', '10ms', parseSeconds, 'the computation in one iteration'),
  cells: count('Cells', 2_000_000, 1, undefined, 'the array elements or grid cells of each rank'),
  blocks: count('Blocks', 8, 1, undefined, 'the stages of the pipeline in one sweep'),
  dimensions: count('Dimensions', 1, 1, 3, 'the dimensions of the grid of ranks'),
  distance: count('Distance', 1, 1, MOST_DISTANCE, 'exchange with all neighbours up to this far away'),
  offsets: list(
    'Only offsets',
    'LIST',
    (text) => parseCount(text),
    'exchange at just these distances instead, such as 1,4',
  ),
  waits: choice(
    'Waits',
    ['together', 'direction', 'distance'],
    'one MPI_Waitall for all messages, or one for each direction or distance',
  ),
  message: setting('Message', 'SIZE', '8KiB', parseBytes, 'the size of a message'),
  allreduce: count('Allreduce every', 0, 0, undefined, 'reduce after every Nth iteration; 0 for never'),
  periodic: toggle('Periodic', 'join the edges of the grid'),
  oneWay: toggle('One way', 'send only towards higher ranks'),
  delay: list(
    'Delays',
    'RANK:ITERATION:TIME',
    parseDelay,
    'add delays, such as 5:4:50ms; ranks and iterations count from 0',
  ),
  noise: setting('Noise', 'SHARE', '0%', parseNoise, 'the mean noise after each computation, such as 5%'),
  noiseShape: choice('Noise shape', noiseShapes, 'the distribution of the noise'),
  seed: count('Seed', 1, 0, 2 ** 31 - 1, 'the seed of the noise'),
  latency: optional(
    'Latency',
    'TIME',
    parseSeconds,
    "the latency on all levels of the network, in place of the machine's",
  ),
  bandwidth: optional(
    'Bandwidth',
    'RATE',
    parseBandwidth,
    "the bandwidth of the network, such as 10GB/s; it replaces the machine's",
  ),
  eagerLimit: optional(
    'Eager limit',
    'SIZE',
    parseBytes,
    "messages above this size wait for their receive; it replaces the machine's limit",
  ),
};

export type SettingName = keyof typeof settingList;
export type Settings = Values<typeof settingList>;
export type SettingTexts = Texts<typeof settingList>;

/** Those that hold for every skeleton. */
export const generalSettings: SettingName[] = [
  'ranks',
  'iterations',
  'delay',
  'noise',
  'noiseShape',
  'seed',
  'latency',
  'bandwidth',
  'eagerLimit',
];

/** The settings that are one number, so that a sweep can vary them, each with values to start from. */
export const sweepValues: SettingTexts = {
  ranks: '16, 32, 64, 128, 256',
  noise: '0%, 2%, 5%, 10%, 20%',
  seed: '1, 2, 3, 4, 5',
  work: '1ms, 2ms, 5ms, 10ms, 20ms',
  cells: '5e5, 1e6, 2e6, 4e6',
  blocks: '1, 2, 4, 8, 16',
  distance: '1, 2, 3, 4',
  message: '1KiB, 16KiB, 256KiB, 4MiB',
  allreduce: '1, 2, 5, 10, 20',
  latency: '1us, 10us, 100us, 1ms',
  bandwidth: '1GB/s, 5GB/s, 10GB/s, 25GB/s',
  eagerLimit: '1KiB, 16KiB, 256KiB, 4MiB',
};

export function parseSettings(texts: SettingTexts): Settings {
  return valuesOf(settingList, texts);
}

export function setupOf(
  settings: Settings,
  machine: Machine = defaultMachine,
  parameters: Record<string, string> = {},
): Setup {
  const { ranks, iterations, delay, noise, noiseShape, seed } = settings;
  return {
    ranks,
    iterations,
    machine: withNetwork(machine, settings),
    noise: { share: noise, shape: noiseShape, seed },
    delays: delay,
    parameters,
  };
}
