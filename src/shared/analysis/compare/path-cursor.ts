import { type LocationIndex, NONE, type Ticks, type TimeRange } from '../../trace/definitions';
import { BusyTimes } from '../delays/busy-times';
import { PathSums } from '../delays/path-sums';
import { groupByKey } from '../matching/rows';
import { StepPages } from '../step-pages';
import type { Run } from './run';

/** Follows one run's critical path along one location after another. It sees only the main phase. */
export class PathCursor {
  /** The current stretch. */
  readonly range: TimeRange = { from: Number.NaN, to: Number.NaN };
  /** When the path is next on this location, or Infinity. */
  nextStart: Ticks = Infinity;
  location: LocationIndex = NONE;
  readonly tick: number;
  private readonly piecesByLocation;
  private piece = 0;
  private endPiece = 0;
  private wait = 0;
  private busyTimes: BusyTimes | undefined;
  private readonly sums: PathSums;

  constructor(
    private readonly run: Run,
    private readonly nameOfPath: Int32Array,
  ) {
    const { trace, path, phases } = run;
    const isInMain = (piece: number) => path.end[piece] > phases.main.from && path.start[piece] < phases.main.to;
    this.piecesByLocation = groupByKey(path.length, trace.definitions.locations.length, (piece) =>
      isInMain(piece) ? path.location[piece] : NONE,
    );
    this.tick = trace.seconds(1);
    this.sums = new PathSums(trace.callTree.length);
  }

  open(location: LocationIndex): void {
    this.location = location;
    this.piece = this.piecesByLocation.first[location];
    this.endPiece = this.piecesByLocation.first[location + 1];
    this.wait = this.run.waits.first[location];
    this.skipPiecesBefore(-Infinity);
  }

  /** Call it after setting `range`, which never moves back. */
  enterRange(): void {
    const { range } = this;
    const { from, to } = this.run.phases.main;
    range.from = Math.min(to, Math.max(from, range.from));
    range.to = Math.min(to, Math.max(from, range.to));
    this.skipPiecesBefore(range.from);
  }

  /** Of the stretch, without waiting. */
  busySeconds(): number {
    const { from, to } = this.range;
    const { start, end, first } = this.run.waits;
    const endWait = first[this.location + 1];
    if (this.wait < endWait && end.get(this.wait) <= from) this.wait = end.firstAbove(from, this.wait, endWait);
    let ticks = to - from;
    for (let wait = this.wait; wait < endWait && start.get(wait) < to; wait++)
      ticks -= Math.min(end.get(wait), to) - Math.max(start.get(wait), from);
    return ticks * this.tick;
  }

  /** How much of the stretch's `busySeconds` is on the path, from 0 to 1. */
  shareOnPath(busySeconds: number): number {
    const { from, to } = this.range;
    const { start, end } = this.run.path;
    const { rows } = this.piecesByLocation;
    if (this.nextStart > to) return 0;
    if (this.nextStart <= from && to <= end[rows[this.piece]]) return 1;
    let ticks = 0;
    for (let at = this.piece; at < this.endPiece && start[rows[at]] < to; at++)
      ticks += Math.min(end[rows[at]], to) - Math.max(start[rows[at]], from);
    return ticks > 0 ? Math.min(1, (ticks * this.tick) / busySeconds) : 0;
  }

  /** The stretch's seconds without waiting, by name. */
  busyByName(): Map<number, number> {
    return this.byName([this.range]);
  }

  /** The same, for its part on the path. */
  onPathByName(): Map<number, number> {
    const { from, to } = this.range;
    const { start, end } = this.run.path;
    const { rows } = this.piecesByLocation;
    const parts: TimeRange[] = [];
    for (let at = this.piece; at < this.endPiece && start[rows[at]] < to; at++)
      parts.push({ from: Math.max(start[rows[at]], from), to: Math.min(end[rows[at]], to) });
    return this.byName(parts);
  }

  private byName(ranges: TimeRange[]): Map<number, number> {
    const { sums, run } = this;
    this.busyTimes ??= new BusyTimes(new StepPages(run.trace), run.communication.calls, run.waits);
    sums.clear();
    for (const { from, to } of ranges) this.busyTimes.add(this.location, from, to, 1, sums);
    const seconds = new Map<number, number>();
    for (const path of sums.paths.subarray(0, sums.count)) {
      const name = this.nameOfPath[path];
      if (sums.ticks[path] > 0) seconds.set(name, (seconds.get(name) ?? 0) + sums.ticks[path] * this.tick);
    }
    return seconds;
  }

  private skipPiecesBefore(time: Ticks): void {
    const { start, end } = this.run.path;
    const { rows } = this.piecesByLocation;
    while (this.piece < this.endPiece && end[rows[this.piece]] <= time) this.piece++;
    this.nextStart = this.piece < this.endPiece ? start[rows[this.piece]] : Infinity;
  }
}
