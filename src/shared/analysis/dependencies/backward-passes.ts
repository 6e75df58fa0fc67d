import { firstAbove, firstAtLeast } from '../../base/sorted';
import type { Trace } from '../../index/trace';
import type { LocationIndex, Ticks } from '../../trace/definitions';
import { hostThreadsOf, runsBackward } from '../devices/host-threads';
import { pathsUnder } from '../matching/call-roles';
import type { DependencyCollector } from './collector';

/**
 * With a GPU, PyTorch runs each backward pass on a thread of its own, while the main thread waits in no call:
 *
 *     main       forward ───                        optimizer ───
 *     autograd              op ── op ── op ── op ──
 *
 * A pass is a run of the autograd thread's calls between which the main thread does nothing of its own.
 */
export function findBackwardPasses(trace: Trace, found: DependencyCollector): void {
  const hosts = hostThreadsOf(trace).filter(({ autograd }) => autograd.length > 0);
  if (hosts.length === 0) return;
  const inBackward = pathsUnder(trace, runsBackward);

  for (const { main, autograd } of hosts) {
    if (main === undefined) continue;
    const mainSteps = stepsOutside(trace, main, inBackward);
    for (const thread of autograd) {
      let [start, last, idleFrom] = [Number.NaN, -Infinity, -Infinity];
      /** When the main thread next does something. */
      let resumes = -Infinity;
      const endPass = () => {
        if (Number.isNaN(start)) return;
        found.add('handOff', main, start, thread, start, idleFrom, true);
        const waitsFrom = Math.max(start, mainSteps[firstAtLeast(mainSteps, last) - 1] ?? start);
        found.add('handBack', thread, last, main, last, waitsFrom, true);
        idleFrom = last;
      };
      for (const { length, time, path } of trace.steps(thread)) {
        for (let step = 1; step < length; step++) {
          if (time[step] > resumes && !inBackward[path[step - 1]]) {
            endPass();
            start = time[step];
            resumes = mainSteps[firstAbove(mainSteps, start)] ?? Infinity;
          }
          last = time[step];
        }
      }
      endPass();
    }
  }
}

/** The main thread may run some of the pass itself, for parameters that are not on the GPU. */
function stepsOutside(trace: Trace, thread: LocationIndex, inBackward: Uint8Array): Ticks[] {
  const times: Ticks[] = [];
  for (const { length, time, path } of trace.steps(thread)) {
    for (let step = 1; step < length; step++)
      if (!inBackward[path[step]] && !inBackward[path[step - 1]]) times.push(time[step]);
  }
  return times;
}
