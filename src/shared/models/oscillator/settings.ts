import { InputError } from '../../base/input-error';
import { settingList } from '../../simulation/skeleton/settings';
import { parseSeconds } from '../../text/parse';
import { parseNoise } from '../../text/quantities';
import { choice, count, optional, setting, toggle, type Values } from '../../text/settings';
import { amount } from '../inputs/amount';
import { potentials } from './potential';
import { topologies } from './topology';

const MOST_RANKS = 65_536;

function parsePeriod(text: string): number {
  const seconds = parseSeconds(text);
  if (seconds > 0) return seconds;
  throw new InputError('Give a time above 0, such as 10ms.');
}

/** These hold both for a free model and for that of a run. */
export const dynamicsSettings = {
  potential: choice(
    'Potential',
    potentials,
    'scalable: partners tend to the same phase; bottlenecked: they tend to keep a gap between their phases',
  ),
  sigma: setting(
    'Sigma',
    'RADIANS',
    '3.1416',
    amount,
    'with the bottlenecked potential, the gap between partners settles at 2/3 of this angle',
  ),
  noise: setting('Noise', 'SHARE', '0%', parseNoise, "the most by which noise raises a rank's rate, such as 5%"),
  seed: settingList.seed,
  latency: setting('Latency', 'TIME', '0', parseSeconds, 'how late a rank sees the phases of its partners'),
  coupling: optional(
    'Coupling',
    'N',
    amount,
    'the strength of the coupling per second, before it is divided by the number of ranks',
  ),
};

/** A run brings its own. */
export const systemSettings = {
  ranks: count('Ranks', 8, 2, MOST_RANKS, 'the number of oscillators'),
  iterations: count('Iterations', 200, 1, undefined, 'how long the model runs, in periods'),
  period: setting(
    'Period',
    'TIME',
    '1s',
    parsePeriod,
    'the length of one iteration, with its computation and communication',
  ),
  topology: choice('Topology', topologies, 'which ranks influence each other'),
  distance: settingList.distance,
  oneWay: toggle('One way', 'lower ranks influence higher ones, but not the reverse'),
  rendezvous: toggle('Rendezvous', 'messages wait for their receive, which doubles the coupling'),
  waitall: toggle(
    'One wait',
    'all messages complete in one MPI_Waitall, so only the longest distance counts for the coupling',
  ),
  start: choice('Start', ['displaced', 'equal', 'spread', 'random'], 'the phases at the start'),
  displacement: setting(
    'Displacement',
    'RADIANS',
    '3',
    amount,
    'how far rank 0 is behind the others, if the start is "displaced"',
  ),
  delay: settingList.delay,
};

export const oscillatorSettings = { ...systemSettings, ...dynamicsSettings };

export type OscillatorSettings = Values<typeof oscillatorSettings>;
