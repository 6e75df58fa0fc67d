import { grouped } from '../../base/lists';
import type { Trace } from '../../index/trace';
import { NONE, type Rank, type Ticks } from '../../trace/definitions';
import { loadsInput } from '../../trace/devices';
import type { AllRows } from '../../trace/tables';
import type { DeviceWork } from '../devices/device-work-layer';
import type { HandOffs } from '../devices/hand-offs-layer';
import { hostThreadsOf } from '../devices/host-threads';
import { HostWaitReason } from '../devices/host-waits';
import { pathsUnder } from '../matching/call-roles';
import { locationOfRow } from '../matching/rows';
import { Coverage } from './coverage';
import type { HostTimes } from './idle-reasons';
import { stretchesIn } from './marked-calls';

/** Gives what each rank's host did when. */
export function hostTimesOf(
  trace: Trace,
  calls: AllRows<'calls'>,
  { activities, hostWaits }: DeviceWork,
  handOffs: HandOffs,
): (rank: Rank) => HostTimes {
  const { locations } = trace.definitions;
  const loads = pathsUnder(trace, loadsInput);
  const communicates = pathsUnder(
    trace,
    ({ paradigm, role }) => (paradigm === 'mpi' || paradigm === 'ccl') && role !== 'file',
  );
  const byRank = ({ length, call }: { length: number; call: Int32Array }) =>
    grouped(Array(length).keys(), (row) => locations[locationOfRow(calls, call[row])].rank);
  const [syncsOf, handOffsOf] = [byRank(hostWaits), byRank(handOffs)];
  return (rank) => {
    const { main } = hostThreadsOf(trace)[rank];
    const unmarked = (handOffsOf.get(rank) ?? [])
      .filter((row) => handOffs.waitThread[row] !== NONE)
      .map((row): [Ticks, Ticks] => [handOffs.waitStart[row], handOffs.waitEnd[row]]);
    const syncs = (syncsOf.get(rank) ?? [])
      .filter((row) => hostWaits.reason[row] === HostWaitReason.sync)
      .map((row): [Ticks, Ticks] => [calls.enter.get(hostWaits.call[row]), activities.end[hostWaits.awaited[row]]]);
    return {
      isTraced: main !== undefined,
      input: Coverage.of(stretchesIn(trace, main, loads)),
      communication: Coverage.of([...stretchesIn(trace, main, communicates), ...unmarked]),
      sync: Coverage.of(syncs),
    };
  };
}
