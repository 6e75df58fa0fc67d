import { markPaths } from '../../analysis/matching/call-roles';
import { groupBy, maxBy, sumOf } from '../../base/lists';
import { formatCount, formatRoughShare, listOf } from '../../text/format';
import type { PathIndex } from '../../trace/call-tree';
import type { Region } from '../../trace/definitions';
import { isBarrier } from '../experiments/common-call';
import type { Lab } from '../experiments/lab';
import type { Part } from '../experiments/part';
import type { Proposal } from '../experiments/proposal';

/** The trace cannot show that a barrier is needless, so a fix of the work that gains nearly as much comes first. */
const PREFERENCE = 0.8;
/** A test for convergence is commonly put off by so many iterations. */
const TEST_EVERY = 10;
/** Rarer calls cannot undo more than the noise costs. That is measured against the usual time, and so is a little low. */
const MOST_OF_NOISE = 2;
/** Each call is tried by itself, so only those with most waiting are. */
const MOST_TRIED = 3;

/** The calls of some functions in which the threads wait notably, longest first. */
function waitedIn(lab: Lab, part: Part, test: (region: Region) => boolean) {
  const { trace } = part.input;
  const { shared } = part.workload;
  // A user knows how many iterations the run had, so its calls are counted, not estimated.
  const [{ communication }, weight] = lab.standsForRun(part) ? [lab.context.input, 1] : [part.input, part.weight];
  const isWanted = markPaths(trace, test);
  const groups = groupBy(
    part.waitsWhere((wait) => isWanted[part.pathOfWait(wait)]),
    (wait) => shared[part.pathOfWait(wait)],
  );
  return groups
    .map((waits) => ({ waits, ticks: sumOf(waits, part.ticksOfWait) }))
    .filter(({ ticks }) => lab.context.isNotable(ticks * part.weight))
    .sort((a, b) => b.ticks - a.ticks)
    .slice(0, MOST_TRIED)
    .map(({ waits, ticks }) => {
      const longest = maxBy(waits, part.ticksOfWait);
      const [path, location] = [part.pathOfWait(longest), part.locationOfWait(longest)];
      const { first, path: paths } = communication.calls;
      const calls = paths.slice(first[location], first[location + 1]).filter((own) => own === path).length;
      return {
        path,
        ticks: ticks * part.weight,
        calls: Math.round(calls * weight),
        evidence: lab.context.evidenceOfWait(longest, part.input),
      };
    });
}

export function barrierProposals(lab: Lab, part: Part): Proposal[] {
  const { context } = lab;
  // With one-sided communication, a barrier is what makes the data arrive.
  if (markPaths(part.input.trace, ({ role }) => role === 'oneSided').includes(1)) return [];
  const barriers = waitedIn(lab, part, isBarrier);
  const sets = barriers.length > 1 ? [...barriers.map((one) => [one]), barriers] : barriers.map((one) => [one]);
  return sets.map((set): Proposal => {
    const [{ path, evidence }] = set;
    const paths: PathIndex[] = set.map((one) => one.path);
    const isOne = set.length === 1;
    const places = listOf([...new Set(paths.map((own) => context.placeInSource(own)))]);
    return {
      kind: 'barrier',
      title: isOne ? `${context.place(path)} may be needless` : `${set.length} barriers may be needless`,
      message: `In ${formatCount(
        sumOf(set, ({ calls }) => calls),
        'call',
      )} of ${places}, ${context.unit}s wait ${context.summed(sumOf(set, ({ ticks }) => ticks))}. Those that come late have time to spare elsewhere, so without the barrier the differences cancel.`,
      advice:
        part.input.trace.definitions.regions[part.input.trace.callTree.region[path]].role === 'barrier'
          ? 'Remove the barrier, unless a thread reads after it what another wrote before it.'
          : 'Remove the barrier, unless it guards a file, shared memory or a timer. Messages and collectives do not need it.',
      subject: context.subjectAt(path),
      evidence,
      // Several barriers go together only if that gains clearly more than one.
      preference: isOne ? PREFERENCE : PREFERENCE ** 2,
      causes: paths.map((own) => `call ${own}`),
      fix: { change: isOne ? 'Without this barrier' : 'Without these barriers', scenario: { skipWaits: [{ paths }] } },
    };
  });
}

/** Reductions that make all ranks pay for the noise of each. */
export function amplifierProposals(lab: Lab, part: Part, noise: Proposal, noisyCode: string): Proposal[] {
  const { context } = lab;
  const reductions = waitedIn(lab, part, ({ role, name }) => role === 'collective' && /allreduce/i.test(name)).filter(
    ({ calls }) => calls >= 2 * TEST_EVERY,
  );
  if (reductions.length === 0 || !noise.fix) return [];
  const ofNoise = Math.max(0, lab.gainOf([noise.fix]));
  const quiet = formatRoughShare(ofNoise / context.runtime);
  const rarer = (path: PathIndex) => ({ skipWaits: [{ paths: [path], keepEvery: TEST_EVERY }] });
  const amplifies = ({ path }: { path: PathIndex }) =>
    lab.gainOf([{ scenario: rarer(path) }]) <= MOST_OF_NOISE * ofNoise;
  return reductions.filter(amplifies).map(({ path, ticks, calls, evidence }) => ({
    kind: 'noiseAmplified',
    title: `${context.place(path)} amplifies noise`,
    message: `The time in ${noisyCode} varies at random, on every rank. Each of the ${formatCount(calls, 'call')} of ${context.placeInSource(path)} makes all ranks wait for the last one: ${context.summed(ticks)}. Between rarer calls the losses would even out.`,
    advice: `If the result only tests for convergence, test less often. Otherwise start it with MPI_Iallreduce and compute meanwhile.${lab.doubt ? '' : ` Removing the noise itself would gain up to ${quiet}.`}`,
    subject: context.subjectAt(path),
    evidence,
    causes: ['noise'],
    fix: {
      change: `With only every ${TEST_EVERY}th of these calls`,
      scenario: rarer(path),
    },
  }));
}
