import { onlyDrivesDevices } from '../../analysis/devices/host-threads';
import { Pattern, type WaitIndex, type Waits } from '../../analysis/waits/waits';
import { formatRoughShare } from '../../text/format';
import { NONE } from '../../trace/definitions';
import type { Context } from '../context';
import type { Observation } from '../finding';
import { tooShort } from './verdict';

/** A start-up or shut-down that takes less of the trace goes unmentioned. */
const LEAST_SHARE = 0.05;

/** Whether the one that was waited for in MPI_Finalize still waited for another in the second half of that time. */
function wasHeldUp(waits: Waits, atFinalize: WaitIndex): boolean {
  const last = waits.causeLocation.get(atFinalize);
  const middle = (waits.start.get(atFinalize) + waits.end.get(atFinalize)) / 2;
  for (let wait = waits.first[last + 1] - 1; wait >= waits.first[last] && waits.end.get(wait) > middle; wait--)
    if (waits.pattern.get(wait) !== Pattern.waitAtFinalize && waits.end.get(wait) <= waits.end.get(atFinalize))
      return true;
  return false;
}

/** Start-up and shut-down, which would otherwise top every list of a short run. */
export function edgeFindings(context: Context): Observation[] {
  const { phases, waits } = context.input;
  if (onlyDrivesDevices(context.input.trace)) return [];
  const { whole, main } = phases;
  const { startup, finalize } = context.waiting;
  const length = whole.to - whole.from;
  const took = (ticks: number) => `${context.time(ticks)}, ${formatRoughShare(ticks / length)} of the trace`;
  const observations: Observation[] = [];

  if (main.from - whole.from > LEAST_SHARE * length) {
    const interval = context.interval({ from: whole.from, to: main.from });
    const waited = context.isNotable(startup.ticks) ? ` Early ranks waited ${context.time(startup.ticks)} in all.` : '';
    observations.push({
      kind: 'startup',
      title: 'Start-up',
      message: `Getting all ranks through MPI_Init took ${took(main.from - whole.from)}.${waited} The other findings leave it out.`,
      subject: { interval },
      evidence: { range: interval },
    });
  }
  if (context.isNotable(finalize.ticks) && !tooShort(context)) {
    const last = waits.causeLocation.get(finalize.longest);
    const isHeldUp = wasHeldUp(waits, finalize.longest);
    observations.push({
      kind: 'shutdown',
      title: 'Ranks finish at different times',
      message: isHeldUp
        ? `Ranks that finished early waited in MPI_Finalize, ${context.summed(finalize.ticks)}. The last to arrive had itself waited for others.`
        : `The others waited in MPI_Finalize for ${context.who(last)}, ${context.summed(finalize.ticks)}.`,
      cost: finalize.ticks,
      subject: context.subject(isHeldUp ? null : last, NONE),
      evidence: context.evidenceOfWait(finalize.longest),
    });
  }
  if (whole.to - main.to > LEAST_SHARE * length) {
    const interval = context.interval({ from: main.to, to: whole.to });
    observations.push({
      kind: 'shutdown',
      title: 'Shut-down',
      message: `After the last rank had finished, shutting down took ${took(whole.to - main.to)}. The other findings leave it out.`,
      subject: { interval },
      evidence: { range: interval },
    });
  }
  return observations;
}
