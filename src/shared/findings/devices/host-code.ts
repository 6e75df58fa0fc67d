import { sumOf } from '../../base/lists';
import { type PathIndex, ROOT } from '../../trace/call-tree';
import type { Region } from '../../trace/definitions';
import { type NamedCode, namedCode } from '../evidence/named-code';
import type { Proposal } from '../experiments/proposal';
import { NOTABLE } from '../finding';
import type { DeviceRun } from './device-run';
import { type LongGaps, longGapsOf } from './long-gaps';

/** More would be the same advice for ever smaller functions. */
const MOST_FUNCTIONS = 3;
/** A function that leaves the device idle for this share of its time is tried as a whole. */
const LEAST_EXPOSED_SHARE = 0.2;

function adviceFor(region: Region | undefined): string {
  const shorten = 'Make it shorter, move it to the GPU, or launch the next kernels before it.';
  if (!region) return `Mark that code with named ranges to find it. ${shorten}`;
  if (region.paradigm !== 'gpu' || region.role === 'function') return shorten;
  if (/Memcpy/.test(region.name)) return 'The host itself copies data that is not in pinned memory. Use pinned memory.';
  return 'Calls into the GPU runtime are slow when they allocate memory or load code, as first calls do. Record after a few steps of warm-up, and reuse memory.';
}

function proposalOf(run: DeviceRun, gaps: LongGaps, code: NamedCode, work: Float64Array): Proposal {
  const { context } = run;
  const { callTree, definitions } = context.input.trace;
  const { main, weight } = code;
  const region = callTree.region[main];
  const { longest } = gaps;
  // Code that mostly runs while the device is busy, such as a whole forward pass, loses only the rest.
  const paths = code.paths.filter((path) => gaps.ticks[path] > 0);
  const exposedShare = weight / sumOf(paths, (path) => work[path]);
  const factor = exposedShare >= LEAST_EXPOSED_SHARE && !code.isScattered ? 0 : Math.max(0, 1 - exposedShare);
  return {
    kind: 'hostCode',
    title: `The GPU is idle while the host runs ${main === ROOT ? 'other code' : context.name(region)}`,
    message: `${run.theDevice} has nothing to do for ${run.ofRun(weight)} while the host is in ${main === ROOT ? 'code that the trace does not name' : context.nameInSource(region)}.`,
    advice: adviceFor(definitions.regions[region]),
    subject: main === ROOT ? undefined : context.subjectAt(main),
    causes: main === ROOT ? [] : [`work of ${main}`],
    evidence: { panel: 'gpu-time', ...(longest && { location: longest.location, range: context.interval(longest) }) },
    fix: {
      change: factor === 0 ? 'If that code took no time' : 'Without this time on the host',
      scenario: { scale: [{ region: { paths }, factor, on: 'host' }] },
      estimate: weight,
      isUpperBound: true,
    },
  };
}

/** The code that keeps the host from launching for long. `work` is the average host's ticks by call path. */
export function hostCodeProposals(run: DeviceRun, work: Float64Array): { proposals: Proposal[]; paths: PathIndex[] } {
  const { context } = run;
  const gaps = longGapsOf(run);
  const all = namedCode(context.input.trace.callTree, gaps.ticks, NOTABLE * context.runtime, run.isHostWork);
  const named = all.filter(({ main }) => run.isNamed(main));
  const rest = all.filter((code) => !named.includes(code));
  const unnamed = {
    main: ROOT,
    isScattered: true,
    paths: rest.flatMap(({ paths }) => paths),
    weight: sumOf(rest, ({ weight }) => weight),
  };
  const codes = [...named, ...(rest.length > 0 ? [unnamed] : [])].sort((one, other) => other.weight - one.weight);
  return {
    proposals: codes.slice(0, MOST_FUNCTIONS).map((code) => proposalOf(run, gaps, code, work)),
    paths: [...work.keys()].filter((path) => 2 * gaps.ticks[path] > work[path]),
  };
}
