import type { Ticks } from '../../trace/definitions';
import { defineLayer } from '../layer';
import type { Groups } from '../matching/rows';
import { StepPages } from '../step-pages';
import { Causes } from './causes';
import type { DelayCosts } from './delay-costs';
import { type IntervalInput, Intervals, intervalNeeds, waitsByCause } from './intervals';
import { Propagation } from './propagation';
import { serialPhases } from './serial-phases';
import { allocateSlab, moveBack, type Slab, slabStarts } from './slab';
import { SlabFiller, UNITS_PER_SLAB } from './slab-filler';

interface Workspace {
  starts: Ticks[];
  slab: Slab;
  caused: Groups;
}

/** The result depends neither on where the run is cut, nor on the room for excesses. */
export function prepareDelayCosts(
  { trace, waits }: IntervalInput,
  starts = slabStarts(waits, new StepPages(trace)),
  mostExcesses?: number,
): Workspace {
  const slab = allocateSlab(waits, starts, trace.callTree.length, mostExcesses);
  return { starts, slab, caused: waitsByCause(waits) };
}

/** Goes back through the run a slab at a time. The team compares its waits, and the leader passes their costs on. */
export function findDelayCosts(input: IntervalInput, { starts, slab, caused }: Workspace): DelayCosts {
  const { trace, waits } = input;
  const intervals = new Intervals(input, caused);
  const filler = new SlabFiller(slab, waits, intervals);
  const serial = serialPhases(input);
  const propagation = new Propagation(waits, serial);
  const causes = new Causes(trace.definitions.locations.length, trace.callTree.length);
  for (const start of starts) {
    moveBack(slab, waits, start);
    slab.piecesTaken[0] = 0;
    for (let unit = 0; unit < UNITS_PER_SLAB; unit++) filler.fill(unit, start);
    propagation.settle(slab);
    causes.charge(slab, waits, filler);
  }
  for (const phases of serial) causes.chargeSerialCode(phases, intervals);
  return { ...propagation.totals, causes: causes.finish() };
}

export const delayCostsLayer = defineLayer({
  name: 'delayCosts',
  needs: intervalNeeds,
  stored: true,
  compute: (input) => findDelayCosts(input, prepareDelayCosts(input)),
});
