import { InputError } from '../base/input-error';
import { formatNumber } from '../text/format';

/** Each lies well above real use. Past one, the input is refused before it can exhaust memory. */
export const limits = {
  locations: 4_000_000,
  /** A summary cell keeps a region in 24 bits. */
  regions: 16_000_000,
  'nested calls': 100_000,
  /** They are sorted in one buffer, and Electron's buffers stay below 2 GiB. */
  'events on one thread': 60_000_000,
  /** In the formats that are sorted, where each costs about a kilobyte until then. */
  'threads and other rows': 500_000,
  'distinct names': 1_000_000,
  'bytes in one name': 1_000_000,
  'bytes in one record': 64_000_000,
  'bytes in one compressed block': 256_000_000,
  'bytes when unpacked': 2_000_000_000_000,
  /** Traces shrink to a hundredth at best. */
  'unpacked bytes for each packed byte': 500,
  'files in one archive': 10_000_000,
  'values in one profile': 100_000_000,
  'sequences of packets': 200_000,
} as const;

export function checkLimit(what: keyof typeof limits, count: number): void {
  if (count > limits[what]) {
    throw new InputError(
      `The trace has more than ${formatNumber(limits[what])} ${what}, which is the limit. It may be damaged.`,
    );
  }
}
