import { efficiencyLayer } from '../../analysis/efficiency/efficiency';
import { ratedTimeLayer, usefulPaths } from '../../analysis/efficiency/useful-time';
import { defineQuery, type Input } from '../../analysis/layer';
import { sumOf } from '../../base/lists';
import { Formulas } from '../../models/counters/formulas';
import { type Quantity, recordingAdvice, slotUses } from '../../models/counters/processors';
import { type Bounds, boundsOf } from '../../models/hardware/bounds';
import { allFigures, type Hardware } from '../../models/hardware/figures';
import { aboveRoofWarning, roofOf, underRoof } from '../../models/hardware/roofline';
import type { SlotShares } from '../../models/hardware/top-down';
import { replayedEfficiencyLayer } from '../../simulation/replay/layers';
import { replayNeeds } from '../../simulation/replay/measured-run';
import { Replay } from '../../simulation/replay/replay';
import { valuesOf } from '../../text/settings';
import { pathCountersLayer, usefulCounts } from './path-counters';

const counterNeeds = { counters: pathCountersLayer, spent: ratedTimeLayer };

/** Useful time and counts by function, summed over threads, the longest first. Runtimes spin, so they are left out. */
function functionCounts({ trace, counters, spent }: Input<typeof counterNeeds>) {
  const isUseful = usefulPaths(trace);
  const functions = new Map<number, { name: string; seconds: number; counts: Float64Array }>();
  for (const [path, region] of trace.callTree.region.entries()) {
    if (!isUseful[path] || spent.paths.total[path] === 0) continue;
    const name = trace.definitions.regions[region]?.name ?? 'Outside any function';
    const sums = functions.get(region) ?? { name, seconds: 0, counts: new Float64Array(counters.length) };
    functions.set(region, sums);
    sums.seconds += trace.seconds(spent.paths.total[path]);
    for (let counter = 0; counter < counters.length; counter++) sums.counts[counter] += counters[counter].byPath[path];
  }
  return [...functions.values()].sort((a, b) => b.seconds - a.seconds);
}

const formulasFor = ({ counters }: Input<typeof counterNeeds>, { processor }: Hardware) =>
  new Formulas(
    counters.map(({ name }) => name),
    processor,
  );

export const roofline = defineQuery({
  needs: counterNeeds,
  run(input, hardware: Hardware) {
    const formulas = formulasFor(input, hardware);
    const [flops, bytes] = [formulas.find('flops'), formulas.find('memoryBytes')];
    const roof = roofOf(hardware, input.spent.threads.length);
    if (!flops || !bytes)
      return { unavailable: recordingAdvice.roofline, roof, formulas: null, regions: [], notes: [] };
    const regions = functionCounts(input)
      .map(({ name, seconds, counts }) => ({
        name,
        seconds,
        ...underRoof(roof, flops.evaluate(counts), bytes.evaluate(counts), seconds),
      }))
      .filter((region) => region.flops > 0);
    const notes = [
      aboveRoofWarning(regions),
      roof.ridge === null && 'To draw the roof, give a machine file, or the peak rate and the bandwidth.',
      /misses/i.test(bytes.formula) &&
        'The memory traffic is estimated from cache misses, which leave out prefetches and write-backs. So the flops per byte may be too high.',
    ].filter((note) => typeof note === 'string');
    return { unavailable: null, roof, formulas: { flops: flops.formula, bytes: bytes.formula }, regions, notes };
  },
});

export const topDown = defineQuery({
  needs: counterNeeds,
  run(input, hardware: Hardware) {
    const found = formulasFor(input, hardware).findTogether(slotUses.slice(0, 4), slotUses.slice(4));
    if (!found) return { unavailable: recordingAdvice.topDown, processor: null, total: null, regions: [] };
    const sharesOf = (counts: Float64Array) =>
      Object.fromEntries(slotUses.map((use) => [use, found.get(use)?.evaluate(counts) ?? null])) as SlotShares;
    const functions = functionCounts(input);
    const all = Float64Array.from(input.counters, (_, counter) => sumOf(functions, ({ counts }) => counts[counter]));
    const regions = functions
      .map(({ name, seconds, counts }) => ({ name, seconds, ...sharesOf(counts) }))
      .filter(({ retiring }) => Number.isFinite(retiring));
    return {
      unavailable: regions.length > 0 ? null : 'The Top-Down counters never advanced in any function.',
      processor: found.get('retiring')?.processor ?? null,
      total: {
        name: 'All useful time',
        seconds: sumOf(regions, ({ seconds }) => seconds),
        ...sharesOf(all),
      },
      regions,
    };
  },
});

export const bounds = defineQuery({
  needs: { ...replayNeeds, ...counterNeeds, efficiency: efficiencyLayer, replayed: replayedEfficiencyLayer },
  run(input, { machine, processor, figures }: Hardware): Bounds & { cores: number; advice: string | null } {
    const { trace, counters, spent, efficiency, replayed } = input;
    const counted = usefulCounts(trace, counters, processor);
    const count = (quantity: Quantity) => counted(quantity) || undefined;
    const cores = Math.max(1, spent.threads.length);
    const useful = trace.seconds(sumOf(spent.threads, (thread) => thread.useful)) / cores;
    // On an ideal network every phase lasts as long as its slowest rank.
    const ideal = replayed.idealSeconds ?? undefined;
    const slowest = ideal ?? efficiency.useful?.most ?? useful;
    const given = valuesOf(allFigures, figures);
    const hierarchy = boundsOf({
      ...given,
      clock: given.clock ?? machine?.clock ?? ((count('cycles') ?? 0) / (useful * cores) || undefined),
      flopsPerCycle: given.flopsPerCycle ?? machine?.flopsPerCycle ?? undefined,
      cores,
      measuredSeconds: efficiency.seconds,
      usefulSeconds: useful,
      imbalance: useful > 0 ? slowest / useful : 1,
      messageSeconds: ideal && efficiency.seconds - ideal,
      idleMessageSeconds:
        machine && ideal ? Math.max(0, new Replay(input, { network: machine }).seconds - ideal) : undefined,
      flops: count('flops'),
      loadsStores: count('loadsStores'),
      instructions: count('instructions'),
      firstLevelMisses: count('firstLevelMisses'),
      lastLevelMisses: count('lastLevelMisses'),
    });
    const needed: Quantity[] = ['flops', 'instructions', 'firstLevelMisses', 'lastLevelMisses'];
    return { ...hierarchy, cores, advice: needed.every(count) ? null : recordingAdvice.bounds };
  },
});
