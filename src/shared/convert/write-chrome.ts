import type { Matches } from '../analysis/matching/communication';
import { locationOfRow } from '../analysis/matching/rows';
import type { Trace } from '../index/trace';
import { type LocationIndex, NONE, type Ticks } from '../trace/definitions';
import { rankNumbers } from '../trace/rank-numbers';
import { isEnter } from '../trace/steps';
import { RecordKind } from '../trace/tables';
import { argumentWriter } from './chrome-arguments';
import type { OutputFile } from './output';
import { markersWithWarnings } from './warning-markers';

const FLUSH_CHARACTERS = 1 << 18;
const utf8 = new TextEncoder();
const quote = JSON.stringify;

/** Writes Chrome's trace JSON: a process for each rank, slices, counters, markers, and messages as flows. */
export function writeChrome(file: OutputFile, trace: Trace, communication: Matches): void {
  const { processes, locations, regions, counters, ticksPerSecond } = trace.definitions;
  const { sends, receives, receiveOfSend, records } = communication;
  let text = '{"displayTimeUnit":"ns","traceEvents":[';
  let separator = '\n';
  const add = (fields: string) => {
    text += `${separator}{${fields}}`;
    separator = ',\n';
    if (text.length < FLUSH_CHARACTERS) return;
    file.append(utf8.encode(text));
    text = '';
  };
  // Viewers keep nanoseconds, which are the third decimal of the format's microseconds.
  const microseconds = (time: Ticks) => Math.round((time - trace.extent.whole.from) * (1e9 / ticksPerSecond)) / 1000;
  const pids = rankNumbers(trace.definitions);
  const threads: string[] = [];
  for (const [location, { rank, isOverflow }] of locations.entries())
    threads.push(
      isOverflow ? threads[location - 1] : `"pid":${pids[rank]},"tid":${location - processes[rank].firstLocation}`,
    );
  const at = (location: LocationIndex, time: Ticks) => `${threads[location]},"ts":${microseconds(time)}`;
  const slices = regions.map(({ name, paradigm }) => `"name":${quote(name)},"cat":"${paradigm}"`);

  processes.forEach(({ name }, rank) => {
    add(`"ph":"M","name":"process_name","pid":${pids[rank]},"args":${quote({ name, rank: pids[rank] })}`);
    add(`"ph":"M","name":"process_sort_index","pid":${pids[rank]},"args":{"sort_index":${rank}}`);
  });
  locations.forEach(({ name, isOverflow }, location) => {
    if (!isOverflow) add(`"ph":"M","name":"thread_name",${threads[location]},"args":${quote({ name })}`);
    const argumentsAt = argumentWriter(trace, location);
    /** Slices that overlap others of their thread cannot be written as a begin and an end. */
    const overlapping: { fields: string; start: number }[] = [];
    for (const steps of trace.steps(location)) {
      for (let row = 1; row < steps.length; row++) {
        const time = steps.time[row];
        const enters = isEnter(steps, row);
        const region = trace.callTree.region[steps.path[enters ? row : row - 1]];
        const fields = `${enters ? `${slices[region]},` : ''}${at(location, time)}${argumentsAt(time, region)}`;
        if (!isOverflow) add(`"ph":"${enters ? 'B' : 'E'}",${fields}`);
        else if (enters) overlapping.push({ fields, start: microseconds(time) });
        else {
          const [begun] = overlapping.splice(-1);
          add(`"ph":"X",${begun.fields},"dur":${(microseconds(time) - begun.start).toFixed(3)}`);
        }
      }
    }
    const samples = trace.read('samples', location);
    for (let row = 0; row < samples.length; row++) {
      if (!Number.isFinite(samples.value[row])) continue;
      add(
        `"ph":"C","name":${quote(counters[samples.counter[row]].name)},${at(location, samples.time[row])},"args":{"value":${samples.value[row]}}`,
      );
    }
    for (let send = sends.first[location]; send < sends.first[location + 1]; send++) {
      const receive = receiveOfSend.get(send);
      if (receive === NONE) continue;
      const flow = `"name":"message","cat":"message","id":${send}`;
      const receiver = locationOfRow(communication.calls, receives.call.get(receive));
      add(
        `"ph":"s",${flow},${at(location, sends.time.get(send))},"args":{"tag":${sends.tag.get(send)},"bytes":${sends.bytes.get(send)}}`,
      );
      add(`"ph":"f","bp":"e",${flow},${at(receiver, receives.time.get(receive))}`);
    }
    for (let row = records.first[location]; row < records.first[location + 1]; row++) {
      const phase =
        records.kind.get(row) === RecordKind.flowStart
          ? '"s"'
          : records.kind.get(row) === RecordKind.flowEnd
            ? '"f","bp":"e"'
            : null;
      if (phase)
        add(
          `"ph":${phase},"name":"flow","cat":"flow","id":${sends.length + records.id.get(row)},${at(location, records.time.get(row))}`,
        );
    }
  });
  for (const { time, text: name, category, location } of markersWithWarnings(trace)) {
    add(
      `"ph":"i","s":"${location === NONE ? 'g' : 't'}","name":${quote(name)},"cat":${quote(category)},${at(Math.max(0, location), time)}`,
    );
  }
  file.append(utf8.encode(`${text}\n]}\n`));
  file.close();
}
