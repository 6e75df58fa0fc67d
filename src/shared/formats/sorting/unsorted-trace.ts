import {
  type Counter,
  type Definitions,
  emptyDefinitions,
  type Location,
  NONE,
  type RankNumber,
  type Region,
  type RegionIndex,
} from '../../trace/definitions';
import { addDefect, type DefectKind, type Defects } from '../../trace/health';
import { checkLimit, limits } from '../../trace/limits';
import { classifyRegion } from '../../trace/regions';
import type { Preparation } from '../format';
import { LAST_TIE } from './records';
import { Spool, TrackRecords } from './spool';

/** What is wrong with a line of a file, or null. */
export type Fault = 'damagedRecord' | 'undefinedReference' | null;

/** The communicator of all ranks. */
export const WORLD = 0;

/** Processes are ranked by `order`, and then by name, with 2 before 10. So are the tracks of a process. */
export class UnsortedProcess {
  node = NONE;
  /** If the file states it. Otherwise the name may hold it. */
  rankNumber: RankNumber | null = null;

  constructor(
    public name: string,
    public order = 0,
  ) {}
}

/** A location that has no number yet. All but its id may change until the trace is sorted. */
export class Track extends TrackRecords {
  order = 0;
  /** The track that it is a lane of. */
  under: Track | null = null;
  /** Which of the source's files it comes from. */
  file = 0;
  /** Ticks that are added to its times. */
  shift = 0;
  /** Its calls are nested by their times, rather than by the order of enters and leaves. */
  nestsByTime = false;
  /** It is a location even if it has no records. */
  isKept = false;
  private latest = -Infinity;
  /** The last tie at the latest time, and the highest of all. */
  private tie = 0;
  private highestTie = 0;

  constructor(
    readonly id: number,
    public process: UnsortedProcess,
    public name: string,
    public kind: Location['kind'],
  ) {
    super();
  }

  /** For formats in which the order of the file decides between equal times. */
  tieAt(time: number): number {
    if (time > this.latest) {
      this.latest = time;
      this.tie = 0;
      return 0;
    }
    // An earlier time may have had any tie so far.
    const tie = Math.min(LAST_TIE - 1, 1 + (time < this.latest ? this.highestTie : this.tie));
    if (time === this.latest) this.tie = tie;
    this.highestTie = Math.max(this.highestTie, tie);
    return tie;
  }
}

/** Gives each key an index in a list. */
function indexIn<T>(indexes: Map<string, number>, list: T[], key: string, make: () => T): number {
  let index = indexes.get(key);
  if (index === undefined) {
    index = list.push(make()) - 1;
    checkLimit('distinct names', index + 1);
    indexes.set(key, index);
  }
  return index;
}

/** A trace while its file is read: what a format with interleaved, unsorted events fills, and `sortTrace` orders. */
export class UnsortedTrace {
  readonly definitions: Definitions;
  readonly defects: Defects = {};
  readonly tracks: Track[] = [];
  /** The communicators after WORLD, with a track of each member. */
  readonly communicators: { name: string; members: Track[]; size?: number }[] = [];
  readonly markers: { track: Track; time: number; duration: number; text: string }[] = [];
  readonly spool: Spool;
  /** How many event records the source has. */
  events = 0;
  private readonly regionIndexes = new Map<string, number>();
  private readonly counterIndexes = new Map<string, number>();
  private readonly attributeIndexes = new Map<string, number>();
  private readonly stringIndexes = new Map<string, number>();

  constructor(format: string, { files, scratch }: Preparation) {
    this.definitions = emptyDefinitions(format, 1e9);
    this.spool = new Spool(files, `${scratch}/records`);
  }

  addTrack(process: UnsortedProcess, name: string, kind: Location['kind'] = 'thread'): Track {
    const track = new Track(this.tracks.length, process, name, kind);
    checkLimit('threads and other rows', this.tracks.push(track));
    return track;
  }

  addLane(under: Track, name: string): Track {
    return Object.assign(this.addTrack(under.process, name, 'lane'), { under });
  }

  addCommunicator(name: string, members: Track[], size?: number): number {
    return this.communicators.push({ name, members, size });
  }

  region(given: string, declared?: Pick<Region, 'paradigm' | 'role'>): RegionIndex {
    const name = given || '(unnamed)';
    const key = declared ? `${name}\0${declared.role}` : name;
    return indexIn(this.regionIndexes, this.definitions.regions, key, () => classifyRegion(name, declared));
  }

  counter(counter: Counter): number {
    return indexIn(this.counterIndexes, this.definitions.counters, counter.name, () => counter);
  }

  attributeName(name: string): number {
    return indexIn(this.attributeIndexes, this.definitions.attributeNames, name, () => name);
  }

  /** Some arguments have a new value in every event, which is no reason to refuse the trace. */
  string(wanted: string): number {
    const isFull = this.stringIndexes.size >= limits['distinct names'] / 2 && !this.stringIndexes.has(wanted);
    const text = isFull ? '(left out)' : wanted;
    return indexIn(this.stringIndexes, this.definitions.strings, text, () => text);
  }

  defect(kind: DefectKind, where: string, count = 1): void {
    if (count > 0) addDefect(this.defects, kind, where, count);
  }
}
