import { defineQuery } from '../../analysis/layer';
import { communicationLayer } from '../../analysis/matching/communication-layer';
import { MessageSums, type MessageTotals } from './message-sums';
import { forEachMessage, type MessageScope } from './messages';

export interface MessageSizes {
  /** `cell` is the size class: class 0 is empty messages, and class c those of 2^(c-1) up to 2^c bytes. */
  classes: MessageTotals & { cell: Int32Array };
  /** The timed messages, merged where both size and time are within a quarter of a doubling. */
  points: MessageTotals;
}

const QUARTERS = 4 * 56;
const value = new Float64Array(1);
const words = new Uint32Array(value.buffer);

/** 0 below 1, and then four steps for each doubling. A double's top bits give that far quicker than a logarithm. */
function quarterOf(amount: number): number {
  if (!(amount >= 1)) return 0;
  value[0] = amount;
  return Math.min(QUARTERS - 1, (words[1] >>> 18) - 4 * 1023 + 4);
}

/** Message sizes against the time from the send to the end of the receive. */
export const messageSizes = defineQuery({
  needs: { communication: communicationLayer },
  run({ trace, communication }, scope: MessageScope): MessageSizes {
    const { sends } = communication;
    const classes = new MessageSums(QUARTERS / 4, sends);
    const points = new MessageSums(QUARTERS ** 2, sends);
    forEachMessage(trace.definitions, communication, scope, (message) => {
      const size = quarterOf(message.bytes);
      classes.add(size >> 2, message);
      if (message.ticks >= 0) points.add(size * QUARTERS + quarterOf(message.ticks), message);
    });
    return { classes: classes.finish(trace), points: points.finish(trace) };
  },
});
