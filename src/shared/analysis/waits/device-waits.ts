import { firstAbove } from '../../base/sorted';
import type { Trace } from '../../index/trace';
import { type LocationIndex, NONE, type Process, type Ticks } from '../../trace/definitions';
import { isEnter } from '../../trace/steps';
import { RecordKind } from '../../trace/tables';
import { markPaths, pathsWithRole } from '../matching/call-roles';
import type { Tables } from '../matching/communication';
import { endRow, firstRow, locationOfRow } from '../matching/rows';
import type { LooseWaits } from './loose-waits';
import { Pattern } from './waits';

/** When things ended on the streams of a process, in time order. */
interface Endings {
  times: Ticks[];
  streams: LocationIndex[];
}

function inOrder({ times, streams }: Endings): Endings {
  const order = [...times.keys()].sort((a, b) => times[a] - times[b]);
  return { times: order.map((index) => times[index]), streams: order.map((index) => streams[index]) };
}

/** The host waits in a synchronising call, or in a blocking copy, for the last thing that a stream finishes during it. */
export class DeviceWaits {
  /** By call path. */
  private readonly synchronises: Uint8Array;
  private readonly copies: Uint8Array;
  private readonly transfers: Uint8Array;
  private readonly idles: Uint8Array;

  constructor(
    private readonly trace: Trace,
    private readonly tables: Tables,
  ) {
    this.synchronises = pathsWithRole(trace, 'deviceSync');
    this.copies = markPaths(trace, ({ role, name }) => role === 'transfer' && !/async/i.test(name));
    this.transfers = pathsWithRole(trace, 'transfer');
    this.idles = pathsWithRole(trace, 'idle');
  }

  find(process: Process, waits: LooseWaits): void {
    const { calls } = this.tables;
    const { locations } = this.trace.definitions;
    const streams: LocationIndex[] = [];
    for (let location = process.firstLocation; location < process.firstLocation + process.locationCount; location++)
      if (locations[location].kind === 'stream') streams.push(location);
    if (streams.length === 0) return;

    // A blocking copy waits for the kernels before it. The time of the copy itself is transfer, not waiting.
    const { kernels, everything } = this.endingsOn(streams);
    for (let call = firstRow(calls, process), end = endRow(calls, process); call < end; call++) {
      const path = calls.path[call];
      if (!this.synchronises[path] && !this.copies[path]) continue;
      const wrapsAnother =
        call + 1 < end &&
        this.synchronises[calls.path[call + 1]] &&
        calls.path[call + 1] > path &&
        calls.enter[call + 1] < calls.leave[call];
      if (wrapsAnother || locations[locationOfRow(calls, call, process)].kind === 'stream') continue;
      const { times, streams } = this.synchronises[path] ? everything : kernels;
      const last = firstAbove(times, calls.leave[call]) - 1;
      if (last >= 0) waits.add(call, Pattern.waitForDevice, NONE, streams[last], times[last]);
    }
  }

  private endingsOn(streams: LocationIndex[]): { kernels: Endings; everything: Endings } {
    const { records } = this.tables;
    const kernels: Endings = { times: [], streams: [] };
    const everything: Endings = { times: [], streams: [] };
    const note = (endings: Endings, stream: LocationIndex, time: Ticks) => {
      endings.times.push(time);
      endings.streams.push(stream);
    };
    for (const stream of streams) {
      for (const steps of this.trace.steps(stream)) {
        for (let step = 1; step < steps.length; step++) {
          if (isEnter(steps, step) || this.idles[steps.path[step - 1]]) continue;
          note(everything, stream, steps.time[step]);
          if (!this.transfers[steps.path[step - 1]]) note(kernels, stream, steps.time[step]);
        }
      }
      for (let record = records.first[stream]; record < records.first[stream + 1]; record++)
        if (records.kind[record] === RecordKind.oneSidedComplete) note(everything, stream, records.time[record]);
    }
    return { kernels: inOrder(kernels), everything: inOrder(everything) };
  }
}
