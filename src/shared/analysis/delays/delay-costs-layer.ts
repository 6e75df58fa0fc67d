import type { Ticks } from '../../trace/definitions';
import { defineTeamLayer } from '../layer';
import type { Groups } from '../matching/rows';
import { StepPages } from '../step-pages';
import type { Team } from '../team';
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
export function findDelayCosts(input: IntervalInput, { starts, slab, caused }: Workspace, team: Team): DelayCosts {
  const { trace, waits } = input;
  const intervals = new Intervals(input, caused);
  const filler = new SlabFiller(slab, waits, intervals);
  const serial = serialPhases(input);
  const propagation = new Propagation(waits, serial);
  const causes = new Causes(trace.definitions.locations.length, trace.callTree.length);
  for (const start of starts) {
    moveBack(slab, waits, start);
    slab.piecesTaken[0] = 0;
    team.share(UNITS_PER_SLAB, filler.fill);
    propagation.settle(slab);
    causes.charge(slab, waits, filler);
  }
  for (const phases of serial) causes.chargeSerialCode(phases, intervals);
  return { ...propagation.totals, causes: causes.finish() };
}

export const delayCostsLayer = defineTeamLayer({
  name: 'delayCosts',
  needs: intervalNeeds,
  stored: true,
  prepare: (input) => prepareDelayCosts(input),
  lead: findDelayCosts,
  help: (input, { slab, caused }, team) =>
    team.serve(new SlabFiller(slab, input.waits, new Intervals(input, caused)).fill),
});
