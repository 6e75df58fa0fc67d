import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { diskFiles } from '../../src/main/disk/disk-files';
import { matchedLayer } from '../../src/shared/analysis/matching/matched-layer';
import { locationOfRow } from '../../src/shared/analysis/matching/rows';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { functionProfile } from '../../src/shared/query/profile/function-profile';
import { analyze } from '../../src/shared/query/report/analyze';
import { isEnter } from '../../src/shared/trace/steps';
import { inScratchFolder, openTrace } from '../support/open-trace';

function writeFiles(folder, contents) {
  for (const [name, content] of Object.entries(contents)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

/** Opens `{ name: content }`: the only file, or else their folder. */
export function openFiles(contents, files = diskFiles) {
  return inScratchFolder((folder) => {
    writeFiles(folder, contents);
    const names = Object.keys(contents);
    return openTrace(names.length === 1 ? join(folder, names[0]) : folder, files);
  });
}

export const openContent = (content, files?) => openFiles({ trace: content }, files);
export const openEvents = (events) => openContent(JSON.stringify(events));

/** Streams files a few bytes at a time, so that every record meets the end of a buffer. */
export const inPiecesOf = (length) => ({
  ...diskFiles,
  async *stream(path, onCut) {
    for await (const { bytes, fraction } of diskFiles.stream(path, onCut))
      for (let at = 0; at < bytes.length; at += length) yield { bytes: bytes.subarray(at, at + length), fraction };
  },
});

/** By location, "main/solve 2-7" for each call, in units of ticks from the start. "…" marks an unfinished one. */
export function callsOf(trace, unit = 1) {
  const { locations, regions } = trace.definitions;
  return locations.map((_, location) => {
    const [calls, open] = [[], []];
    for (const steps of trace.steps(location)) {
      for (let row = 1; row < steps.length; row++) {
        const time = (steps.time[row] - trace.extent.whole.from) / unit;
        if (isEnter(steps, row)) {
          open.push({ name: regions[trace.callTree.region[steps.path[row]]].name, index: calls.length });
          calls.push(`${open.map(({ name }) => name).join('/')} ${time}-`);
        } else calls[open.pop().index] += `${time}${steps.partial[row] ? '…' : ''}`;
      }
    }
    return calls;
  });
}

/** "0@3 > 1@5" for each matched message: the ranks and times of its two ends. */
export function messagesOf(trace, unit = 1) {
  const { sends, receives, receiveOfSend } = new Analysis(trace, { clockCorrection: false }).layer(matchedLayer);
  const end = (table, row) =>
    `${trace.definitions.locations[locationOfRow(table, row)].rank}@${(table.time.get(row) - trace.extent.whole.from) / unit}`;
  return Array.from(receiveOfSend)
    .flatMap((receive, send) => (receive < 0 ? [] : `${end(sends, send)} > ${end(receives, receive)}`))
    .sort();
}

export function samplesOf(trace) {
  return trace.definitions.locations.flatMap((_, location) => {
    const { length, counter, value } = trace.read('samples', location);
    return Array.from({ length }, (_, row) => `${trace.definitions.counters[counter[row]].name}=${value[row]}`);
  });
}

export const contentOf = (trace) => ({ calls: callsOf(trace), messages: messagesOf(trace), health: defectsOf(trace) });
export const defectsOf = (trace) => Object.fromEntries(trace.health.map(({ kind, count }) => [kind, count]));
export const reportOf = (trace) => new Analysis(trace, {}).query(analyze, {});
export const profileOf = (trace) => new Analysis(trace, {}).query(functionProfile, {});

export function shuffled(items, random) {
  const result = [...items];
  for (let at = result.length - 1; at > 0; at--) {
    const other = random.below(at + 1);
    [result[at], result[other]] = [result[other], result[at]];
  }
  return result;
}

/** By rank, the names of its locations. */
export const rowsOf = ({ definitions: { processes, locations } }) =>
  processes.map((_, rank) => locations.filter((location) => location.rank === rank).map(({ name }) => name));
