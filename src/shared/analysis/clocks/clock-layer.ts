import { OperationFlag } from '../../trace/tables';
import { definePartedLayer, type Input, type Layer, shortcut } from '../layer';
import { matchedLayer, matchesOnClock } from '../matching/matched-layer';
import { type Correction, correctionLayer } from './correction-layers';
import { HappenedBefore } from './happened-before';
import { unchangedClocks } from './offsets';
import { ViolationCounter, type Violations } from './violations';

export interface Clocks extends Correction {
  /** On corrected clocks. Only links that contradict each other remain. */
  remaining: Violations;
}

/** Inferred messages that would stretch the run by more than this share are wrong, and may not move any clock. */
const MOST_INFERRED_STRETCH = 0.05;

function remainingCounter(input: Input<{ matched: typeof matchedLayer; correction: Layer<Correction> }>) {
  const { trace, matched, correction, storage } = input;
  const relation = new HappenedBefore(trace, matchesOnClock(correction.map, matched));
  return new ViolationCounter(relation, unchangedClocks(trace.definitions.processes.length), storage);
}

const byAllMessages = correctionLayer('clocks by all messages', true);

const firstTryLayer = definePartedLayer({
  name: 'clocks at first try',
  needs: { matched: matchedLayer, correction: byAllMessages },
  rawTimes: true,
  shortcut: shortcut(byAllMessages, (correction) =>
    correction.map ? undefined : { clocks: { ...correction, remaining: correction.violations }, isMisled: false },
  ),
  computePart: (input, part) => remainingCounter(input).ofPart(part),
  join(parts, input): { clocks: Clocks; isMisled: boolean } {
    const { trace, matched, correction } = input;
    const run = trace.extent.whole;
    return {
      clocks: { ...correction, remaining: remainingCounter(input).join(parts) },
      isMisled:
        correction.jumps.largest > MOST_INFERRED_STRETCH * (run.to - run.from) &&
        matched.receives.flags.some((flags) => flags & OperationFlag.inferred),
    };
  },
});

/** Every layer and query gets its trace on these clocks, unless `clockCorrection` is off. */
export const clockLayer = definePartedLayer({
  name: 'clocks',
  needs: {
    matched: matchedLayer,
    first: firstTryLayer,
    correction: correctionLayer('clocks by recorded messages', false),
  },
  rawTimes: true,
  stored: true,
  drawn: true,
  shortcut: shortcut(firstTryLayer, ({ clocks, isMisled }) => (isMisled ? undefined : clocks)),
  computePart: (input, part) => remainingCounter(input).ofPart(part),
  join: (parts, input): Clocks => ({
    ...input.correction,
    violations: input.first.clocks.violations,
    remaining: remainingCounter(input).join(parts),
  }),
});
