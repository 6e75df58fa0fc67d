import type { Trace } from '../../index/trace';
import { NONE, type Ticks } from '../../trace/definitions';
import type { AllRows, CallIndex } from '../../trace/tables';
import { locationOfRow } from '../matching/rows';
import { StepPages } from '../step-pages';

/** Looks inside the calls that hold work as well as waiting. Few traces have any, so it reads nothing until asked. */
export class CallSteps {
  private pages: StepPages | undefined;

  constructor(
    private readonly trace: Trace,
    private readonly calls: AllRows<'calls'>,
  ) {}

  /** When the call first called something, or else its end. */
  startOfFirstCallee(call: CallIndex): Ticks {
    const pages = this.seekInside(call, this.calls.enter.get(call));
    return pages ? pages.steps.time[pages.row + 1] : this.calls.enter.get(call);
  }

  /** When the last thing that the call called returned, or else its start. */
  endOfLastCallee(call: CallIndex): Ticks {
    const pages = this.seekInside(call, this.calls.leave.get(call) - 1);
    return pages ? pages.steps.time[pages.row] : this.calls.leave.get(call);
  }

  /** The step at which the location is at `time`, if that is in the call itself. */
  private seekInside(call: CallIndex, time: Ticks): StepPages | null {
    const { calls } = this;
    if (calls.leave.get(call) === calls.enter.get(call)) return null;
    const pages = this.pages ?? new StepPages(this.trace);
    this.pages = pages;
    const found = pages.seek(locationOfRow(calls, call), time) !== NONE;
    return found && pages.steps.path[pages.row] === calls.path.get(call) ? pages : null;
  }
}
