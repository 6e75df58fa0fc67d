import { InputError } from '../../base/input-error';
import { formatNumber, formatSeconds, formatShare } from '../../text/format';
import { parseSeconds } from '../../text/parse';
import { parseBandwidth, parseNoise, parseShare } from '../../text/quantities';
import { idealMachine, withNetwork } from '../machine';
import type { Scenario } from './scenario';

/** A parameter of a replay that can take one value after another. */
export interface Sweep {
  label: string;
  /** As a user would type them. */
  values: string;
  parse(text: string): number;
  format(value: number): string;
  /** `region` is the function that `scale` is about. */
  apply(scenario: Scenario, value: number, region: string): Scenario;
}

/** Where no machine is given, the rest of the network is ideal. */
const onNetwork = (key: 'latency' | 'bandwidth') => (scenario: Scenario, value: number) => ({
  ...scenario,
  network: withNetwork(typeof scenario.network === 'object' ? scenario.network : idealMachine, { [key]: value }),
});

export const sweeps = {
  noise: {
    label: 'Added noise',
    values: '0%, 2%, 5%, 10%, 20%',
    parse: parseNoise,
    format: formatShare,
    apply: (scenario, share) => ({
      ...scenario,
      addNoise: { shape: 'exponential', seed: 1, ...scenario.addNoise, share },
    }),
  },
  scale: {
    label: 'Factor on a function',
    values: '0, 0.25, 0.5, 0.75, 1',
    parse: parseShare,
    format: formatNumber,
    apply: (scenario, factor, region) => ({
      ...scenario,
      scale: [...(scenario.scale ?? []).filter((other) => other.region !== region), { region, factor }],
    }),
  },
  latency: {
    label: 'Latency',
    values: '0us, 1us, 10us, 100us, 1ms',
    parse: parseSeconds,
    format: formatSeconds,
    apply: onNetwork('latency'),
  },
  bandwidth: {
    label: 'Bandwidth',
    values: '0.1GB/s, 1GB/s, 5GB/s, 10GB/s, 25GB/s',
    parse: parseBandwidth,
    format: (value) => `${formatNumber(value / 1e9)} GB/s`,
    apply: onNetwork('bandwidth'),
  },
} satisfies Record<string, Sweep>;

export type SweepName = keyof typeof sweeps;

const MOST_VALUES = 100;

export function splitValues(text: string): string[] {
  const values = text
    .split(/[,;]/)
    .map((value) => value.trim())
    .filter(Boolean);
  if (values.length > 0 && values.length <= MOST_VALUES) return values;
  throw new InputError(`Give 1 to ${MOST_VALUES} values, with commas between them.`);
}
