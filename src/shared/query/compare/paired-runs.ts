import type { Both, NameRule } from '../../analysis/compare/names';
import { type Pairing, pairRuns } from '../../analysis/compare/pairing';
import { memoise } from '../../base/memoise';
import type { Trace } from '../../index/trace';

export interface NameParameters {
  names?: NameRule[];
}

export function twoOf<Input>(inputs: Input[]): Both<Input> {
  if (inputs.length !== 2) throw new Error('A comparison takes two traces.');
  return [inputs[0], inputs[1]];
}

const lastPairing = memoise<Pairing>();

/** Pairing reads the statistics of every location, and each click on a call needs it again. */
export function pairingOf([a, b]: Both<{ trace: Trace }>, { names = [] }: NameParameters): Pairing {
  return lastPairing([a.trace.manifest, b.trace.manifest, JSON.stringify(names)], () =>
    pairRuns([a.trace, b.trace], names),
  );
}
