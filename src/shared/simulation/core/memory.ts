import { shareBandwidth } from '../../analysis/bandwidth-sharing';
import { EventQueue } from '../../analysis/event-queue';
import { sumOf } from '../../base/lists';
import { NONE } from '../../trace/definitions';

/** A loop's demand on memory. */
export interface Kernel {
  saturatedBandwidth: number;
  /** Its bandwidth on one core, as a share of that. */
  requestFraction: number;
  /** Whether it approaches saturation gradually, as in the ECM model, or linearly, as in the Roofline model. */
  gradual: boolean;
}

export interface MemoryLayout {
  kernels: Kernel[];
  lanesPerDomain: number;
}

/** The ECM model's share of the saturated bandwidth that a number of cores draws. */
export function utilisation(cores: number, requestFraction: number): number {
  let used = 0;
  for (let n = 1; n <= cores; n++)
    used = Math.min(1, (n * requestFraction) / (1 + ((n - 1) * used * requestFraction) / 2));
  return used;
}

/** By kernel: its speed beside the others, as a share of its speed alone. */
function speedsOf(kernels: Kernel[], running: number[]): Map<number, number> {
  const cores = new Map<number, number>();
  for (const kernel of running) cores.set(kernel, (cores.get(kernel) ?? 0) + 1);
  const groups = [...cores].map(([kernel, count]) => ({ ...kernels[kernel], kernel, cores: count }));
  const requests = sumOf(groups, (group) => group.cores * group.requestFraction);
  const penalty = groups.some(({ gradual }) => gradual)
    ? utilisation(running.length, requests / running.length) / Math.min(1, requests)
    : 1;
  return new Map(
    shareBandwidth(groups).map((bandwidth, index) => {
      const { kernel, cores, requestFraction, saturatedBandwidth } = groups[index];
      return [kernel, (penalty * bandwidth) / (cores * requestFraction * saturatedBandwidth)];
    }),
  );
}

/** Lanes that finish this close together, relative to the time, do so at once. Rounding must not part them. */
const TOGETHER = 1e-13;
const MOST_MIXES = 100_000;

/** Shares each domain's bandwidth among the lanes that use it, anew whenever one starts or stops. */
export class Memory {
  /** The start of a lane has the lane's id. The next finish in a domain comes after those. */
  private readonly events: EventQueue;
  private readonly kernel: Int32Array;
  private readonly isRunning: Uint8Array;
  private readonly remaining: Float64Array;
  private readonly speed: Float64Array;
  private readonly updated: Float64Array;
  /** A mix of kernels is named by a number with one digit for each kernel, as long as that is exact. */
  private readonly digits: number[];
  private readonly speedsOfMix = new Map<number, Map<number, number>>();

  constructor(
    private readonly layout: MemoryLayout,
    private readonly lanes: number,
  ) {
    const domains = Math.ceil(lanes / layout.lanesPerDomain);
    this.events = new EventQueue(lanes + domains);
    this.kernel = new Int32Array(lanes).fill(NONE);
    this.isRunning = new Uint8Array(lanes);
    this.remaining = new Float64Array(lanes);
    this.speed = new Float64Array(lanes);
    this.updated = new Float64Array(domains);
    this.digits = layout.kernels.map((_, kernel) => (layout.lanesPerDomain + 1) ** kernel);
  }

  get isBusy(): boolean {
    return this.events.length > 0;
  }

  start(lane: number, time: number, kernel: number, duration: number): void {
    this.kernel[lane] = kernel;
    this.remaining[lane] = duration;
    this.events.set(lane, time);
  }

  /** Handles the earliest event. No lane may start before it afterwards. */
  step(finish: (lane: number, time: number) => void): void {
    const { events, lanes, isRunning, remaining, speed } = this;
    const { lanesPerDomain } = this.layout;
    const id = events.takeEarliest();
    const now = events.time[id];
    const domain = id < lanes ? Math.floor(id / lanesPerDomain) : id - lanes;
    const from = domain * lanesPerDomain;
    const to = Math.min(lanes, from + lanesPerDomain);
    const elapsed = now - this.updated[domain];
    this.updated[domain] = now;
    let mix = 0;
    for (let lane = from; lane < to; lane++) {
      if (lane === id) isRunning[lane] = 1;
      else if (!isRunning[lane]) continue;
      else remaining[lane] -= speed[lane] * elapsed;
      if (remaining[lane] > now * TOGETHER) mix += this.digits[this.kernel[lane]];
      else {
        isRunning[lane] = 0;
        finish(lane, now);
      }
    }
    if (mix === 0) return;

    const speeds = this.speedsOfMix.get(mix) ?? this.findSpeeds(mix, from, to);
    let soonest = Infinity;
    for (let lane = from; lane < to; lane++) {
      if (!isRunning[lane]) continue;
      speed[lane] = speeds.get(this.kernel[lane]) as number;
      soonest = Math.min(soonest, remaining[lane] / speed[lane]);
    }
    events.set(lanes + domain, now + soonest);
  }

  private findSpeeds(mix: number, from: number, to: number): Map<number, number> {
    const running = [...this.kernel.subarray(from, to)].filter((_, core) => this.isRunning[from + core]);
    const speeds = speedsOf(this.layout.kernels, running);
    if (Number.isSafeInteger(mix) && this.speedsOfMix.size < MOST_MIXES) this.speedsOfMix.set(mix, speeds);
    return speeds;
  }
}
