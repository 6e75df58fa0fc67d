import { chainOfCauses } from '../../analysis/delays/chain';
import { intervalNeeds } from '../../analysis/delays/intervals';
import { sharedCallers } from '../../analysis/delays/shared-paths';
import { defineQuery } from '../../analysis/layer';
import { locationOfRow } from '../../analysis/matching/rows';
import { pathOfWait } from '../../analysis/waits/polling-time';
import { WaitFlag, type WaitIndex, type WaitPattern, waitPatterns } from '../../analysis/waits/waits';
import type { LocationIndex, RegionIndex, Ticks } from '../../trace/definitions';
import type { CallIndex } from '../../trace/tables';
import { checkWait } from './check-wait';
import { regionName } from './code-names';

interface Stretch {
  location: LocationIndex;
  from: Ticks;
  to: Ticks;
  /** The call that waited, or the function that ran long. */
  name: string;
  region: RegionIndex;
}

/** Durations are seconds. */
export interface WaitLink extends Stretch {
  wait: WaitIndex;
  /** Unlike `wait`, it stays the same when clocks are corrected. */
  call: CallIndex;
  pattern: WaitPattern;
  causeLocation: LocationIndex;
  /** The trace does not record that it waited for that location. */
  inferred: boolean;
  /** The parts owed to the cause's work and to its own waiting. */
  direct: number;
  indirect: number;
}

export interface Why {
  /** The wait asked about comes first, and each is followed by the one that held up its cause. */
  waits: WaitLink[];
  /** The work that started the chain, and how many seconds longer it took than on the location that waited for it. */
  origin: (Stretch & { callers: string[]; excess: number }) | null;
}

export interface WhyParameters {
  wait: WaitIndex;
  /** Shows what the cause's time in this function did to the wait, even if something else did more. */
  through?: RegionIndex;
}

/** The chain of causes behind a wait. */
export const whyWait = defineQuery({
  needs: intervalNeeds,
  run(input, { wait: asked, through }: WhyParameters): Why {
    const { trace, waits, communication } = input;
    checkWait(waits, asked);
    const codeOf = (path: number) => {
      const region = trace.callTree.region[path];
      return { region, name: regionName(trace, region) };
    };
    const { waits: links, origin } = chainOfCauses(input, asked, through);
    return {
      waits: links.map(({ wait, direct, indirect }) => ({
        wait,
        call: waits.call.get(wait),
        location: locationOfRow(waits, wait),
        from: waits.start.get(wait),
        to: waits.end.get(wait),
        ...codeOf(pathOfWait(communication, waits, wait)),
        pattern: waitPatterns[waits.pattern.get(wait)],
        causeLocation: waits.causeLocation.get(wait),
        inferred: (waits.flags.get(wait) & WaitFlag.inferred) !== 0,
        direct: trace.seconds(direct),
        indirect: trace.seconds(indirect),
      })),
      origin: origin && {
        location: origin.location,
        from: origin.from,
        to: origin.to,
        ...codeOf(origin.path),
        callers: sharedCallers(trace, origin.path),
        excess: trace.seconds(origin.excess),
      },
    };
  },
});
