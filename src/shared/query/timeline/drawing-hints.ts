import { defineQuery } from '../../analysis/layer';
import { grouped, sumOf } from '../../base/lists';
import { addPathTotals, emptyTotals, type PathTotals } from '../../index/path-totals';
import type { Trace } from '../../index/trace';
import type { CallTree } from '../../trace/call-tree';
import type { LocationIndex, Rank } from '../../trace/definitions';
import { holdsAnnotations, isOnDevice } from '../../trace/devices';
import { locationsIn } from '../../trace/scope';
import { SURE_OF_A_COLOUR } from '../../view/assign-colours';
import type { DrawingHints, Levels } from '../../view/hints';

/** The first picture waits for the colours, so of a larger run only some ranks are read. */
const MOST_READ_LOCATIONS = 256;
/** Call stacks need the steps, which for a larger trace would delay the first picture. */
const MOST_STACKED_PAGES = 128;
const MOST_COLOURED = 12;
/** A device's lanes would be pale throughout if the host's functions took all colours. */
const FEWEST_COLOURED_KERNELS = 3;
/** Of the time in all calls. A function below it is never more than a sliver. */
const LEAST_COLOURED_SHARE = 0.001;
/** Of the run: a row that is busy for less is quiet, and one that is busy for more may show its call stack. */
const [MOST_QUIET_SHARE, LEAST_STACKED_SHARE] = [0.02, 0.25];
/** Of a location's time in calls. A level below it would be an all but empty lane. */
const LEAST_LEVEL_SHARE = 0.05;
const MOST_OUTER_CALLS = 2;

function sampleOf({ definitions }: Trace): LocationIndex[] {
  const { processes, locations } = definitions;
  const count = Math.max(1, Math.floor(processes.length * Math.min(1, MOST_READ_LOCATIONS / locations.length)));
  // The steps vary in length, so that they do not fall in with a pattern such as every eighth rank.
  const step = processes.length / count;
  const ranks = Array.from({ length: count }, (_, at) => Math.floor(at * step) + (at % Math.floor(step)));
  return processes.length > 0 ? locationsIn(definitions, { ranks }) : [];
}

/** Without the outer levels that are a call or two throughout, such as `main`. Null if the row says as much by itself. */
function levelsOf(tree: CallTree, { exclusive, calls }: PathTotals): Levels | null {
  const [ticks, counts]: number[][] = [[], []];
  for (let path = 1; path < tree.length; path++) {
    ticks[tree.depth[path]] = (ticks[tree.depth[path]] ?? 0) + exclusive[path];
    counts[tree.depth[path]] = (counts[tree.depth[path]] ?? 0) + calls[path];
  }
  for (let depth = ticks.length - 2; depth > 0; depth--) ticks[depth] += ticks[depth + 1];
  const first = counts.findIndex((count) => count > MOST_OUTER_CALLS);
  const last = ticks.filter((within) => within > LEAST_LEVEL_SHARE * ticks[1]).length;
  return first > 0 && last > first ? { first, last } : null;
}

/** Ask for it on raw clocks: it is the same there, and need not wait for the analysis. */
export const drawingHints = defineQuery({
  needs: {},
  run({ trace: corrected }, _: Record<string, never>): DrawingHints {
    const trace = corrected.withClock(null);
    const { callTree: tree, definitions, extent } = trace;
    const { regions, locations, processes } = definitions;
    const sample = sampleOf(trace);
    const isWhole = locations.length <= MOST_READ_LOCATIONS && !definitions.isProfile;
    const pages = sample.map((location) => trace.pagesOf(location, 'steps'));
    const hasStacks = isWhole && sumOf(pages, ({ first, end }) => end - first) <= MOST_STACKED_PAGES;
    const hints: DrawingHints = { costliest: [], quiet: [], stacks: {} };
    const ticks = new Float64Array(regions.length);
    /** By rank: the stream that computes most. It keeps its height however idle it is, since that is a finding. */
    const mainStreams = new Map<Rank, { location: LocationIndex; ticks: number }>();
    for (const location of sample) {
      const totals = emptyTotals(tree);
      addPathTotals(trace, location, extent.main, totals);
      for (let path = 1; path < tree.length; path++) ticks[tree.region[path]] += totals.exclusive[path];
      const { rank } = locations[location];
      const inKernels = sumOf(totals.exclusive, (own, path) =>
        regions[tree.region[path]]?.role === 'kernel' ? own : 0,
      );
      if (isOnDevice(definitions, location) && inKernels > (mainStreams.get(rank)?.ticks ?? 0))
        mainStreams.set(rank, { location, ticks: inKernels });
      const busy = sumOf(totals.exclusive.subarray(1)) / (extent.main.to - extent.main.from);
      if (isWhole && busy < MOST_QUIET_SHARE && location !== processes[rank].firstLocation) hints.quiet.push(location);
      const levels = hasStacks && busy >= LEAST_STACKED_SHARE && levelsOf(tree, totals);
      if (levels) hints.stacks[location] = levels;
    }
    hints.quiet = hints.quiet.filter((location) => mainStreams.get(locations[location].rank)?.location !== location);
    if (isWhole)
      hints.quiet.push(...[...locations.keys()].filter((location) => holdsAnnotations(definitions, location)));
    const least = LEAST_COLOURED_SHARE * sumOf(ticks);
    const ranked = [...grouped(regions.keys(), (region) => regions[region].name).values()]
      .map((namesakes) => ({ region: regions[namesakes[0]], ticks: sumOf(namesakes, (region) => ticks[region]) }))
      .sort((a, b) => b.ticks - a.ticks)
      .filter(({ ticks }, place) => ticks > (place < SURE_OF_A_COLOUR ? 0 : least))
      .map(({ region }) => region);
    const kernels = ranked.filter(({ role }) => role === 'kernel').slice(0, FEWEST_COLOURED_KERNELS);
    hints.costliest = [...new Set([...ranked.slice(0, MOST_COLOURED), ...kernels])];
    return hints;
  },
});
