import { maxBy, sumOf } from '../../base/lists';
import { firstAtLeast } from '../../base/sorted';
import type { PathIndex } from '../../trace/call-tree';
import { type LocationIndex, NONE } from '../../trace/definitions';
import { boundariesOf } from '../iterations/iterations-layer';
import { Account } from './account';
import { addToSums, type Entry, isOrdinary, SUMS } from './account-sums';
import { haveSameLoop } from './anchors';
import { iterationUnits } from './iteration-units';
import { kernelsOfName, launcherOf, namesWithLaunchers } from './launchers';
import { type Both, both, type Side, sides } from './names';
import type { OrderMatcher } from './order-matcher';
import type { Pairing } from './pairing';
import { PathCursor } from './path-cursor';
import type { Run } from './run';
import { SLOT } from './token-stream';

/** One function stands in for another if it gains at least this share of the time that the other loses in that place. */
export const LEAST_STAND_IN = 0.1;
/** Iterations are extra if this share of them come in a row. Those that are spread over the run are finer steps. */
const LEAST_EXTRA_IN_A_ROW = 0.25;
/** A change of this share of the runtime is kept singly, since it may be a spike. A path has room for few of them. */
const LEAST_LARGE = 0.001;

type SecondsByName = Both<Map<number, number>>;

/** Books the stretches on either critical path, each beside its twin in the other run, to an account for each function. */
export class PathAccounts {
  readonly cursors: Both<PathCursor>;
  /** The iterations that only one run has. */
  readonly extraIterations = new Account([NONE, NONE]);
  /** The runs' numbers of iterations, counted alike. */
  readonly iterations: Both<number>;
  /** The seconds of the two paths on locations whose calls have no twins. */
  secondsWithoutTwins = 0;
  /** By name, from NONE. */
  private readonly plain: (Account | undefined)[];
  /** The sums of those accounts, in the same order. */
  private readonly sums: Float64Array;
  private readonly standIns = new Map<string, Account>();
  private readonly opened = both(() => new Set<LocationIndex>());
  private readonly entry: Entry;
  private readonly leastLarge: number;
  private readonly units: Both<number>;
  private readonly mayHaveExtraIterations: boolean;

  constructor(
    private readonly runs: Both<Run>,
    private readonly pairing: Pairing,
    private readonly matcher: OrderMatcher,
  ) {
    this.cursors = both((side) => new PathCursor(runs[side], namesWithLaunchers(runs[side], pairing, side)));
    this.plain = new Array(kernelsOfName(pairing, pairing.names.length) + 1).fill(undefined);
    this.sums = new Float64Array(this.plain.length * SUMS);
    const counts = both((side) => runs[side].iterations.count);
    this.units = iterationUnits(counts, pairing);
    this.iterations = both((side) => Math.round(counts[side] * this.units[side]));
    this.mayHaveExtraIterations =
      iteratesMore(runs, pairing, this.units) && !haveSameLoop([runs[0].trace, runs[1].trace], pairing);
    const runtimes = runs.map(({ trace, phases: { main } }) => trace.seconds(main.to - main.from));
    this.leastLarge = LEAST_LARGE * Math.max(...runtimes);
    const ranges = both((side) => this.cursors[side].range);
    // Fractions make the arrays hold doubles from the start.
    this.entry = { locations: [NONE, NONE], ranges, seconds: [0.5, 0.5], onPath: [0.5, 0.5], hasExtraCalls: false };
  }

  open(locations: Both<LocationIndex>): void {
    this.entry.locations = locations;
    for (const side of sides) {
      this.cursors[side].open(locations[side]);
      this.opened[side].add(locations[side]);
    }
  }

  /** Books the stretch from the start of the cursors' ranges, in these call paths, to where the matcher stands. */
  add(pathInA: PathIndex, pathInB: PathIndex): void {
    if (!this.measure()) return;
    const { streams, hasPassed } = this.matcher;
    this.entry.hasExtraCalls = hasPassed;
    const nameInA = this.pairing.nameOfPath[0][pathInA];
    const nameInB = this.pairing.nameOfPath[1][pathInB];
    const isOneFunction = !hasPassed && !streams[0].followsOtherSteps && !streams[1].followsOtherSteps;
    if (isOneFunction && nameInA === nameInB) this.addPlain(nameInA);
    else if (hasPassed && this.mayHaveExtraIterations && this.holdsExtraIterations())
      this.extraIterations.add(this.entry);
    else this.addByFunction([nameInA, nameInB]);
  }

  private addPlain(name: number): void {
    const at = (name + 1) * SUMS;
    if (isOrdinary(this.sums, at, this.entry)) addToSums(this.sums, at, this.entry, 1);
    else this.accountOf(name, name).add(this.entry);
  }

  /** `around` names the functions that the stretch begins in. */
  private addByFunction(around: Both<number>): void {
    const { entry, cursors } = this;
    const busy: SecondsByName = both((side) => cursors[side].busyByName());
    const onPath: SecondsByName = both((side) => cursors[side].onPathByName());
    // A function that one run lacks might lie before a wait in the stretch, which the path does not reach.
    const shareOfAbsent = both((side) => {
      const length = (cursors[side].range.to - cursors[side].range.from) * cursors[side].tick;
      return entry.onPath[side] * (length > 0 ? entry.seconds[side] / length : 1);
    });
    const book = (account: Account, names: number[]) => {
      const sum = (of: Map<number, number>) => sumOf(names, (name) => of.get(name) ?? 0);
      const seconds = both((side) => sum(busy[side]));
      const shares = both((side) => (seconds[side] > 0 ? sum(onPath[side]) / seconds[side] : shareOfAbsent[side]));
      if (shares.some((share) => share > 0)) account.add({ ...entry, seconds, onPath: shares });
    };
    const left = new Set([...busy[0].keys(), ...busy[1].keys()]);
    const { isMatched, isRuntime } = this.pairing;
    const replaceable = [...left].filter(
      (name) => launcherOf(this.pairing, name) === NONE && (!isMatched[name] || around.includes(name)),
    );
    for (const runtime of [false, true]) {
      const names = replaceable.filter((name) => (isRuntime[name] ?? false) === runtime);
      const standIn = standInsAmong(names, busy);
      if (!standIn) continue;
      book(this.accountOf(...standIn), names);
      for (const name of names) left.delete(name);
    }
    for (const name of left) book(this.accountOf(name, name), [name]);
  }

  /** Books what is left of the paths, and returns the accounts of all functions. */
  finish(): Account[] {
    for (const side of sides)
      for (const location of new Set(this.runs[side].path.location))
        if (!this.opened[side].has(location)) this.addWithoutTwins(side, location);
    const accounts = [...this.plain.filter((account) => account !== undefined), ...this.standIns.values()];
    for (const account of accounts) account.close();
    return accounts;
  }

  private addWithoutTwins(side: Side, location: LocationIndex): void {
    const cursor = this.cursors[side];
    cursor.open(location);
    Object.assign(cursor.range, this.runs[side].phases.main);
    for (const [name, seconds] of cursor.onPathByName()) {
      this.accountOf(name, name).pathSeconds[side] += seconds;
      this.secondsWithoutTwins += seconds;
    }
  }

  /** Fills the entry, and says whether a path passes through it. */
  private measure(): boolean {
    const { seconds, onPath } = this.entry;
    for (let side = 0; side < 2; side++) {
      const cursor = this.cursors[side];
      const stream = this.matcher.streams[side];
      cursor.range.to = stream.time[stream.at & SLOT];
      cursor.enterRange();
      seconds[side] = cursor.busySeconds();
      onPath[side] = cursor.shareOnPath(seconds[side]);
    }
    return onPath[0] + onPath[1] > 0;
  }

  private holdsExtraIterations(): boolean {
    const { runs, cursors, units } = this;
    const starts = both((side) => {
      const { rank } = runs[side].trace.definitions.locations[cursors[side].location];
      return boundariesOf(runs[side].iterations, rank).subarray(0, -1);
    });
    const [inA, inB] = both((side) => {
      const { from, to } = cursors[side].range;
      return units[side] * (firstAtLeast(starts[side], to) - firstAtLeast(starts[side], from));
    });
    return (inB - inA) / (units[1] * starts[1].length - units[0] * starts[0].length) >= LEAST_EXTRA_IN_A_ROW;
  }

  private accountOf(inA: number, inB: number): Account {
    if (inA === inB) {
      this.plain[inA + 1] ??= new Account(
        [inA, inB],
        this.leastLarge,
        this.sums.subarray((inA + 1) * SUMS, (inA + 2) * SUMS),
      );
      return this.plain[inA + 1] as Account;
    }
    const key = `${inA} ${inB}`;
    const account = this.standIns.get(key) ?? new Account([inA, inB], this.leastLarge);
    this.standIns.set(key, account);
    return account;
  }
}

/** Whether one run has more iterations on every rank. Where some ranks have more and others fewer, work has moved. */
function iteratesMore(runs: Both<Run>, { ranks }: Pairing, units: Both<number>): boolean {
  const directions = new Set<number>();
  for (const two of ranks) {
    const [inA, inB] = both((side) => boundariesOf(runs[side].iterations, two[side]).length);
    if (inA > 0 && inB > 0) directions.add(Math.sign(units[1] * (inB - 1) - units[0] * (inA - 1)));
  }
  return directions.size === 1 && !directions.has(0);
}

/**
 * A function may have been renamed or inlined, or one tracer does not record it. Its time then shows under another
 * name in the same place, and only the balance is a change. Returns the main name in each run, if that is so here.
 */
function standInsAmong(names: number[], busy: SecondsByName): Both<number> | null {
  const surplus = (side: Side) => (name: number) =>
    Math.max(0, (busy[side].get(name) ?? 0) - (busy[1 - side].get(name) ?? 0));
  const sums = both((side) => sumOf(names, surplus(side)));
  if (Math.min(...sums) <= LEAST_STAND_IN * Math.max(...sums)) return null;
  // Noise in a long function that both runs have must not make it the stand-in of a short one.
  const whole = Math.min(...sides.map((side) => sumOf(names, (name) => busy[side].get(name) ?? 0)));
  return Math.min(...sums) > LEAST_STAND_IN * whole ? both((side) => maxBy(names, surplus(side))) : null;
}
