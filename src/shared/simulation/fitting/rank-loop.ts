import { NONE, type Rank, type Ticks } from '../../trace/definitions';
import type { StepKind } from '../skeleton/loop-program';
import type { Action } from './actions';
import type { Loop } from './find-loop';

/** One action of a rank's typical iteration. */
export interface LoopAction {
  kind: StepKind;
  isMessage: boolean;
  isSendrecv: boolean;
  peer: Rank;
  meanBytes: number;
  /** The position in the iteration of the `waitall` that completes it, or NONE. */
  completedAt: number;
}

/** A collective that only some iterations have, before the action at `position` or after all actions. */
export interface OccasionalAction {
  action: Action;
  iteration: number;
  position: number;
  /** Whether it comes before the computation at that position. */
  isEarly: boolean;
}

/** What is kept of a rank's loop, once its actions are dropped. */
export interface RankLoop {
  body: LoopAction[];
  iterations: number;
  occasional: OccasionalAction[];
  /**
   * By iteration and position: the ticks from when the action before could have ended on the fitted network, to the
   * start of this one. So they hold the computation and all of MPI's own time, and with them a simulation gives the
   * measured times again.
   */
  gaps: Float32Array;
  /** When the action after each gap began. */
  starts: Float64Array;
  /** When the last action could have ended. */
  end: Ticks;
}

function bodyOf({ regular, period, iterations }: Loop): LoopAction[] {
  const completedAt = new Map<Action, number>();
  for (const [index, { kind, completes }] of regular.slice(0, 2 * period).entries())
    if (kind === 'waitall') for (const post of completes) completedAt.set(post, index % period);
  return regular.slice(0, period).map((action, position) => {
    const { kind, table, peer, isSendrecv } = action;
    let bytes = 0;
    for (let index = position; index < regular.length; index += period) bytes += regular[index].bytes;
    const isMessage = table === 'sends' || table === 'receives';
    return {
      kind,
      isMessage,
      isSendrecv,
      peer,
      meanBytes: bytes / iterations,
      completedAt: completedAt.get(action) ?? NONE,
    };
  });
}

export function measureLoop(loop: Loop, endOf: (action: Action) => Ticks): RankLoop {
  const { regular, period, iterations } = loop;
  const gaps = new Float32Array(regular.length);
  const occasional: OccasionalAction[] = [];
  let free = regular[0].enter;
  for (let index = 0, next = 0; index <= regular.length; index++) {
    const enter = regular[index]?.enter ?? Infinity;
    let gap = 0;
    for (; loop.occasional[next]?.before === index; next++) {
      const { action } = loop.occasional[next];
      gap += action.enter - free;
      const isEarly = action.enter - free < enter - action.leave;
      // One that follows an iteration's last action at once is the end of that iteration.
      const iteration = Math.floor((isEarly ? index - 1 : index) / period);
      occasional.push({ action, iteration, position: index - iteration * period, isEarly });
      free = endOf(action);
    }
    if (index === regular.length) break;
    gaps[index] = gap + enter - free;
    free = endOf(regular[index]);
  }
  const starts = Float64Array.from(regular, ({ enter }) => enter);
  return { body: bodyOf(loop), iterations, occasional, gaps, starts, end: free };
}
