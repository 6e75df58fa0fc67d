import { sumOf } from '../../base/lists';
import { joinRows, openRows, storeRows } from '../../index/stored-rows';
import { defineLayer, definePartedLayer, defineView } from '../layer';
import type { WaitIndex } from '../waits/waits';
import { waitsLayer } from '../waits/waits-layer';
import { Causes } from './causes';
import { Charging } from './charging';
import { Comparing } from './comparing';
import { causeSchema, type DelayCosts, emptyTotals, type WaitingTotals } from './delay-costs';
import { intervalNeeds } from './intervals';
import { Propagation } from './propagation';
import { type SlabSizes, slabsOf } from './slabs';
import { type Comparisons, comparedSchema, indirectTicks, passedSchema, propagatingTicks, tiledRowOf } from './tiles';

/** The results depend neither on the size of the slabs, nor on the room that a part has for excesses. */
export function defineDelayLayers({ mostExcesses = Infinity, ...sizes }: SlabSizes & { mostExcesses?: number } = {}) {
  const slabs = defineLayer({
    name: 'delaySlabs',
    needs: { waits: waitsLayer },
    compute: ({ trace, waits }) => slabsOf(trace, waits, sizes),
  });

  const comparisons = definePartedLayer({
    name: 'comparedWaits',
    needs: { ...intervalNeeds, slabs },
    stored: true,
    computePart: (input, part) => ({
      firstLocation: part.firstLocation,
      ...new Comparing(input, part, input.slabs, mostExcesses).run(),
    }),
    join: (parts, input): Comparisons => ({
      ...input.slabs,
      firstLocations: parts.map((part) => part.firstLocation),
      compared: joinRows(parts.map((part) => part.compared)),
      excesses: joinRows(parts.map((part) => part.excesses)),
      hasIdleWorkers: parts.some((part) => part.hasIdleWorkers),
    }),
  });

  const passed = defineLayer({
    name: 'passedCosts',
    needs: { waits: waitsLayer, comparisons },
    stored: true,
    compute: (input) => new Propagation(input.waits, input.comparisons, input.storage).run(),
  });

  const delayCostsLayer = definePartedLayer({
    name: 'delayCosts',
    needs: { ...intervalNeeds, comparisons, passed },
    stored: true,
    computePart(input, part) {
      const { totals, causes } = new Charging(input).run(part);
      const rows = causes.table.view();
      return { totals, causes: storeRows(causeSchema, rows, Int32Array.of(0, rows.length), input.storage) };
    },
    join(parts, { trace, storage }): DelayCosts {
      const totals = emptyTotals();
      for (const name of Object.keys(totals) as (keyof WaitingTotals)[])
        totals[name] = totals[name].map((_, pattern) => sumOf(parts, (part) => part.totals[name][pattern]));
      const ofParts = openRows(causeSchema, joinRows(parts.map((part) => part.causes)), storage);
      const causes = new Causes(trace.callTree.length, ofParts.length);
      causes.merge(ofParts);
      return { totals, causes: causes.finish() };
    },
  });

  /** Gives the ticks of a wait, its indirect and propagating parts, and all the waiting that followed from it. */
  const costsOfWaitLayer = defineView({
    name: 'costsOfWait',
    needs: { waits: waitsLayer, comparisons, passed },
    compute(input) {
      const compared = openRows(comparedSchema, input.comparisons.compared, input.storage);
      const { caused, share, circled } = openRows(passedSchema, input.passed, input.storage);
      return (wait: WaitIndex) => {
        const row = tiledRowOf(input.comparisons, compared, input.waits, wait);
        const ticks = compared.ticks.get(row);
        const [waiting, reasons] = [compared.waiting, compared.reasons].map((all) => all.get(row) - circled.get(row));
        return {
          ticks,
          indirect: indirectTicks(ticks, waiting, reasons),
          propagating: propagatingTicks(ticks, share.get(row)),
          caused: caused.get(row),
        };
      };
    },
  });
  return { delayCostsLayer, costsOfWaitLayer };
}

export const { delayCostsLayer, costsOfWaitLayer } = defineDelayLayers();
