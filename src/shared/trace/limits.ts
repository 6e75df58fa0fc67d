import { InputError } from '../input-error';

/** Each lies well above real use. Past one, the input is refused before it can exhaust memory. */
export const limits = {
  locations: 4_000_000,
  /** A summary cell keeps a region in 24 bits. */
  regions: 16_000_000,
  'nested calls': 100_000,
} as const;

export function checkLimit(what: keyof typeof limits, count: number): void {
  if (count > limits[what]) {
    throw new InputError(
      `The trace has more than ${limits[what].toLocaleString('en-US')} ${what}, which is the limit. It may be damaged.`,
    );
  }
}
