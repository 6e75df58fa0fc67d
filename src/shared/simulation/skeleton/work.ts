import { InputError } from '../../base/input-error';
import { NONE } from '../../trace/definitions';
import type { Kernel } from '../core/memory';
import type { Machine } from '../machine';
import type { EcmWork, RooflineWork, Work } from './api';

/** Skeletons may be plain JavaScript, so nothing has checked their arguments. */
export function amount(name: string, value: unknown): number {
  if (typeof value === 'number' && value >= 0 && value < Infinity) return value;
  throw new InputError(`${name} must be a number of 0 or more, not ${String(value)}.`);
}

/** Turns work into its time on an otherwise idle machine, and its demand on memory. */
export class WorkModel {
  readonly kernels: Kernel[] = [];
  /** Of the work last measured, or NONE if it needs no memory. */
  kernel = NONE;

  constructor(private readonly machine: Machine) {}

  measure(work: Work): number {
    this.kernel = NONE;
    if (typeof work !== 'object' || work === null) return amount('The time to compute', work);
    return 'cacheLines' in work ? this.ecm(work) : this.roofline(work);
  }

  private roofline({ flops, bytes, saturatedBandwidth, requestFraction }: RooflineWork): number {
    if (flops === undefined && bytes === undefined) throw new InputError('Work needs flops, bytes or cacheLines.');
    const inCore = amount('flops', flops ?? 0) && (flops ?? 0) / this.need('clock') / this.need('flopsPerCycle');
    if (amount('bytes', bytes ?? 0) === 0) return inCore;
    const bandwidth = amount('saturatedBandwidth', saturatedBandwidth ?? this.need('memoryBandwidth'));
    const fraction = amount(
      'requestFraction',
      requestFraction ?? this.need('coreBandwidth') / this.need('memoryBandwidth'),
    );
    const inMemory = (bytes ?? 0) / bandwidth;
    const seconds = amount('The time of the work', Math.max(inCore, inMemory / Math.min(1, fraction)));
    // Rounded, so that work of random size makes a bounded number of kernels.
    const drawn = seconds > inCore ? Math.min(1, fraction) : Math.ceil((1e4 * inMemory) / seconds) / 1e4;
    this.use(bandwidth, drawn, false);
    return seconds;
  }

  private ecm(work: EcmWork): number {
    const term = (name: keyof EcmWork) => amount(name, work[name]);
    const cycles = Math.max(term('overlapping'), term('nonOverlapping') + term('l1l2') + term('l2l3') + term('memory'));
    if (work.memory > 0) this.use(this.machine.memoryBandwidth ?? 1, work.memory / cycles, true);
    return (term('cacheLines') * cycles) / this.need('clock');
  }

  private use(saturatedBandwidth: number, requestFraction: number, gradual: boolean): void {
    const { kernels } = this;
    for (this.kernel = 0; this.kernel < kernels.length; this.kernel++) {
      const known = kernels[this.kernel];
      if (
        known.requestFraction === requestFraction &&
        known.saturatedBandwidth === saturatedBandwidth &&
        known.gradual === gradual
      )
        return;
    }
    kernels.push({ saturatedBandwidth, requestFraction, gradual });
  }

  private need(key: 'clock' | 'flopsPerCycle' | 'memoryBandwidth' | 'coreBandwidth'): number {
    const value = this.machine[key];
    if (value !== null) return value;
    const name = key.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
    throw new InputError(`This work needs the machine's "${name}"; add it to the machine file.`);
  }
}
