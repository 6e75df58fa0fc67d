import type { Trace } from '../../index/trace';
import { formatCount, formatNumber, formatSeconds } from '../../text/format';
import type { Clocks } from './clock-layer';

/** What was wrong with the clocks, and what was done about it. */
export function describeClocks(
  trace: Trace,
  { violations, remaining, aligned, jumps }: Clocks,
  applied: boolean,
): string {
  if (violations.count === 0)
    return 'No message or collective call ends before it began, so all times are used as recorded.';
  const time = (ticks: number) => formatSeconds(trace.seconds(ticks));
  const links = (count: number) => formatCount(count, 'message or collective call', 'messages and collective calls');
  const found = `${links(violations.count)} ran backwards in time, by up to ${time(violations.worst)}.`;
  if (!applied) return `${found} Clock correction is off, so each wait may be wrong by that much.`;

  const drift =
    aligned.drift > 0 ? `, and corrected for a drift of up to ${formatNumber(aligned.drift * 1e6)} ppm` : '';
  const sentences = [
    found,
    aligned.ranks > 0 &&
      `${formatCount(aligned.ranks, 'clock was', 'clocks were')} moved by up to ${time(aligned.offset)}${drift}.`,
    jumps.count > 0 &&
      `${formatCount(jumps.count, 'local adjustment')} added at most ${time(jumps.largest)} to a clock.`,
    remaining.count > 0
      ? `${links(remaining.count)} could not be put in order, by up to ${time(remaining.worst)}: records may be missing.`
      : 'None runs backwards now.',
  ];
  return sentences.filter(Boolean).join(' ');
}
