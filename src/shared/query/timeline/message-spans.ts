import { definePartedLayer } from '../../analysis/layer';
import { communicationLayer } from '../../analysis/matching/communication-layer';
import { batchesIn } from '../../analysis/parts';
import { NONE } from '../../trace/definitions';
import { RowWindow } from '../../trace/row-window';
import { countSpan, emptySpanCounts, joinSpanCounts, storeSpanCounts } from './span-counts';

/** So many neighbouring rows of `sends` form a group. */
export const GROUP = 64;

const emptySpans = (groups: number) => ({
  earliest: new Float64Array(groups).fill(Infinity),
  latest: new Float64Array(groups).fill(-Infinity),
});

/** The times that each group of sends and their receives span, so that a search skips whole groups; and the counts of all. */
export const messageSpansLayer = definePartedLayer({
  name: 'messageSpans',
  needs: { communication: communicationLayer },
  stored: true,
  computePart({ trace, communication: { sends, receives, receiveOfSend }, storage }, part) {
    const firstGroup = Math.floor(sends.first[part.firstLocation] / GROUP);
    const { earliest, latest } = emptySpans(Math.ceil(sends.first[part.endLocation] / GROUP) - firstGroup);
    const counts = emptySpanCounts(trace.extent.whole);
    const window = new RowWindow({ sent: sends.time, receive: receiveOfSend });
    for (const { from, to } of batchesIn(sends, part)) {
      const { sent, receive } = window.moveTo(sends.first[from], sends.first[to]);
      for (let index = 0; index < window.length; index++) {
        if (receive[index] === NONE) continue;
        const group = (((window.from + index) / GROUP) | 0) - firstGroup;
        const received = receives.time.get(receive[index]);
        const start = Math.min(sent[index], received);
        const end = Math.max(sent[index], received);
        if (start < earliest[group]) earliest[group] = start;
        if (end > latest[group]) latest[group] = end;
        countSpan(counts, start, end);
      }
    }
    return { firstGroup, earliest, latest, counts: storeSpanCounts(counts, storage) };
  },
  join(parts, { trace, communication, storage }) {
    const { earliest, latest } = emptySpans(Math.ceil(communication.sends.length / GROUP));
    for (const part of parts)
      for (let index = 0, group = part.firstGroup; index < part.latest.length; index++, group++) {
        earliest[group] = Math.min(earliest[group], part.earliest[index]);
        latest[group] = Math.max(latest[group], part.latest[index]);
      }
    const stored = parts.map(({ counts }) => counts);
    return { earliest, latest, counts: joinSpanCounts(trace.extent.whole, stored, storage) };
  },
});
