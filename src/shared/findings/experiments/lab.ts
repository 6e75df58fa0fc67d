import { sumOf } from '../../base/lists';
import { MeasuredRun } from '../../simulation/replay/measured-run';
import { Replay } from '../../simulation/replay/replay';
import { combined, type FoundDelay, type Scenario } from '../../simulation/replay/scenario';
import { formatRoughShare } from '../../text/format';
import type { Context } from '../context';
import { NOTABLE } from '../finding';
import { blindSpotOf } from './blind-spots';
import { estimateWithout } from './delay-estimate';
import { Part } from './part';
import type { Fix } from './proposal';
import { canBeSampled, samplesOf, secondsOfReplay } from './sample';
import { busiestWork } from './totals-model';

/** A run on devices needs only a few replays, so it is replayed whole up to this many times that size. Beyond, gains are estimates. */
const WHOLE_DEVICE_RUNS = 25;
/** An unchanged replay that is further off than this does not understand the run. */
const MOST_ERROR = 0.1;
const MOST_OF_RUN = 0.8;

/** Tries fixes on a run. It reads and replays nothing until it is asked to. Durations are ticks. */
export class Lab {
  readonly isSampled: boolean;
  readonly isEstimated: boolean;
  private readonly blindSpot: string | null;
  private readonly runtimes = new Map<string, number>();
  private prepared: { parts: Part[]; baseline: number; error: string | null } | undefined;

  /** `settled` takes away the one-off delays. Other fixes are proposed and tried without them, so that none claims their gain. */
  constructor(
    readonly context: Context,
    private readonly mostEvents: number,
    private readonly settled: Scenario,
  ) {
    const { trace } = context.input;
    const isLarge = trace.events > mostEvents && !trace.definitions.isProfile;
    this.isSampled = isLarge && canBeSampled(trace);
    this.isEstimated = !this.isSampled && isLarge && trace.events > WHOLE_DEVICE_RUNS * mostEvents;
    this.blindSpot = blindSpotOf(context);
  }

  get parts(): Part[] {
    return this.prepare().parts;
  }

  /** Why no gain may be stated, or null. Gains then come from the work alone, and serve only to rank the findings. */
  get doubt(): string | null {
    return this.blindSpot ?? this.prepared?.error ?? null;
  }

  /** What lasts less than this in a part cannot be a notable share of the run. */
  notableIn({ weight }: Part): number {
    return (NOTABLE * this.context.runtime) / weight;
  }

  /** If not, what it shows holds only for its own stretch. */
  standsForRun(part: Part): boolean {
    return !this.isSampled || this.shareOf(part) >= MOST_OF_RUN;
  }

  /** Of the runtime. */
  shareOf({ weight, ticks }: Part): number {
    return (weight * ticks) / this.context.runtime;
  }

  /** Whether the fix is tried in a replay. */
  replays({ scenario }: Pick<Fix, 'scenario'>): boolean {
    if (!scenario || this.blindSpot || this.isEstimated || this.context.input.trace.definitions.isProfile) return false;
    // A sample does not hold what happened only once.
    return !(this.isSampled && scenario.removeDelays) && !this.prepare().error;
  }

  /** What a gain rests on, or null for a replay of the whole run. */
  basisOf(fix: Fix): string | null {
    if (this.context.input.trace.definitions.isProfile) return "This is an estimate from the profile's totals.";
    if (!this.replays(fix)) return 'This is an estimate from the measured waiting.';
    const lacksRanks = this.context.input.health.issues.some(({ kind }) => kind === 'missingRank');
    if (!this.isSampled) return lacksRanks ? 'This assumes that the ranks that the trace lacks gain as much.' : null;
    const share = sumOf(this.parts, ({ ticks }) => ticks) / this.context.runtime;
    return `This is an estimate from a sample of ${formatRoughShare(Math.min(1, share))} of the run.`;
  }

  /** The runtime that these fixes gain together. */
  gainOf(fixes: Pick<Fix, 'scenario' | 'estimate'>[]): number {
    const tried = fixes.filter((fix) => fix.estimate === undefined || this.replays(fix));
    const estimated = sumOf(fixes, (fix) => (tried.includes(fix) ? 0 : (fix.estimate ?? 0)));
    const { removeDelays, ...others } = combined(tried.map((fix) => fix.scenario ?? {}));
    const ofDelays = removeDelays ? this.gainWithout(removeDelays) : 0;
    if (Object.keys(others).length === 0) return estimated + ofDelays;
    if (this.replays({ scenario: others })) return estimated + ofDelays + this.runtimeOf({}) - this.runtimeOf(others);
    const saved = ({ measured, weight }: Part) =>
      weight * (busiestWork(measured, this.settled) - busiestWork(measured, { ...this.settled, ...others }));
    return estimated + sumOf(this.parts, saved);
  }

  /** Of a replay without the one-off delays, unless the scenario names those to remove. */
  runtimeOf(scenario: Scenario): number {
    const changes = { ...this.settled, ...scenario };
    const key = JSON.stringify(changes);
    const ticks = this.runtimes.get(key) ?? this.replay(changes);
    this.runtimes.set(key, ticks);
    return ticks;
  }

  private gainWithout(removeDelays: FoundDelay[]): number {
    if (!this.replays({ scenario: { removeDelays } })) return estimateWithout(this.context, removeDelays);
    return this.prepare().baseline - this.runtimeOf({ removeDelays });
  }

  private replay(scenario: Scenario, parts = this.parts): number {
    const { ticksPerSecond } = this.context.input.trace.definitions;
    return ticksPerSecond * sumOf(parts, (part) => secondsOfReplay(part, new Replay(part.measured, scenario)));
  }

  private prepare() {
    if (this.prepared) return this.prepared;
    const { input } = this.context;
    const runs = this.isSampled
      ? samplesOf(input, this.mostEvents / 2)
      : [{ measured: new MeasuredRun(input), weight: 1, lead: 0 }];
    const parts = runs.map((sample) => new Part(sample, this.settled));
    const measuredTicks = sumOf(parts, ({ ticks, weight }) => ticks * weight);
    const canReplay = !this.blindSpot && !input.trace.definitions.isProfile;
    const baseline = canReplay ? this.replay({}, parts) : measuredTicks;
    this.runtimes.set('{}', baseline);
    const off = Math.abs(baseline / measuredTicks - 1);
    const error = off > MOST_ERROR ? `A replay of the unchanged run is off by ${formatRoughShare(off)}.` : null;
    this.prepared = { parts, baseline, error };
    return this.prepared;
  }
}
