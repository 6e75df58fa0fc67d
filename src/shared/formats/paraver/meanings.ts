import { NONE, type RegionIndex } from '../../trace/definitions';
import { NumberMap } from '../bytes/number-map';
import { operationNamed } from '../sorting/collective-names';
import type { UnsortedTrace } from '../sorting/unsorted-trace';
import * as extrae from './extrae';
import type { Labels } from './labels';

export const Use = { ignored: 0, call: 1, increment: 2, sample: 3, label: 4, collectiveField: 5, phase: 6 } as const;

/** What an event type is read as. */
export interface Meaning {
  type: number;
  use: number;
  /** Its counter, attribute name or field of a collective. */
  index: number;
  level: number;
  nests: boolean;
  isOfGpu: boolean;
  /** By value: its region or its string. */
  known: NumberMap;
}

const CACHE_BITS = 10;

/** Gives states, event types and their values their place in an unsorted trace's definitions, when each first appears. */
export class Meanings {
  /** By region: its collective operation, or NONE. */
  readonly operations = new NumberMap();
  private readonly states = new NumberMap();
  private readonly types = new Map<number, Meaning>();
  private readonly recent: (Meaning | null)[] = Array(1 << CACHE_BITS).fill(null);

  constructor(
    private readonly unsorted: UnsortedTrace,
    private readonly labels: Labels,
  ) {}

  regionOfState(state: number): RegionIndex {
    let region = this.states.get(state);
    if (region === NONE) {
      const name = this.labels.states.get(state) ?? extrae.stateNames[state] ?? `State ${state}`;
      region = this.unsorted.region(name, extrae.declaredByState(state));
      this.states.set(state, region);
    }
    return region;
  }

  ofType(type: number): Meaning {
    const slot = Math.imul(type, 0x9e3779b1) >>> (32 - CACHE_BITS);
    const recent = this.recent[slot];
    if (recent !== null && recent.type === type) return recent;
    const meaning = this.types.get(type) ?? this.learn(type);
    this.recent[slot] = meaning;
    return meaning;
  }

  /** The region of a call, or the string of a label. */
  ofValue(meaning: Meaning, value: number): number {
    let index = meaning.known.get(value);
    if (index === NONE) {
      index =
        meaning.use === Use.call
          ? this.learnCall(meaning.type, value)
          : this.unsorted.string(this.nameOfValue(meaning.type, value));
      meaning.known.set(value, index);
    }
    return index;
  }

  /** A counter needs only the size of a wide value. Elsewhere it stands for a name. */
  ofDigits({ use }: Meaning, digits: string): number {
    return use === Use.call || use === Use.label || use === Use.phase ? this.labels.keys.keyOf(digits) : Number(digits);
  }

  nameOfType(type: number): string {
    return this.labels.types.get(type)?.name ?? `Event ${type}`;
  }

  nameOfValue(type: number, value: number): string {
    const standard = extrae.isMpiType(type) ? extrae.mpiNames.get(value) : undefined;
    return (
      this.labels.types.get(type)?.values.get(value) ??
      standard ??
      `${this.nameOfType(type)} ${this.labels.keys.digitsOf(value)}`
    );
  }

  private callTypeOf(type: number): extrae.CallType | undefined {
    return extrae.callTypeOf(type, this.labels.types.get(type)?.name);
  }

  private learnCall(type: number, value: number): RegionIndex {
    const { name: ofAll, names, declared } = this.callTypeOf(type) as extrae.CallType;
    const name = names?.[value] ?? ofAll ?? this.nameOfValue(type, value);
    const region = this.unsorted.region(name, declared);
    const operation = extrae.isMpiType(type) ? operationNamed(name) : undefined;
    if (operation !== undefined) this.operations.set(region, operation);
    return region;
  }

  private learn(type: number): Meaning {
    const call = this.callTypeOf(type);
    const [use, index] = call ? [Use.call, NONE] : this.useOf(type);
    const meaning = {
      type,
      use,
      index,
      level: call?.level ?? 0,
      nests: call?.nests ?? false,
      isOfGpu: extrae.isGpuType(type),
      known: new NumberMap(),
    };
    this.types.set(type, meaning);
    return meaning;
  }

  private useOf(type: number): [use: number, index: number] {
    const name = this.nameOfType(type);
    const counter = (accumulated: boolean) =>
      this.unsorted.counter({ name: name.replace(/ \[.*\]$/, ''), unit: '', accumulated });
    const field = type - extrae.FIRST_COLLECTIVE_TYPE;
    if (field >= 0 && field < extrae.COLLECTIVE_FIELDS) return [Use.collectiveField, field];
    if (extrae.isCounterIncrease(type)) return [Use.increment, counter(true)];
    if (extrae.isCounterTotal(type)) return [Use.sample, counter(true)];
    const isOwn = type < extrae.FIRST_TRACER_TYPE || type >= 3 * extrae.FIRST_TRACER_TYPE;
    if (!isOwn && !extrae.callerTypes.includes(type)) return [Use.ignored, NONE];
    if (this.labels.types.get(type)?.values.size)
      return [isOwn ? Use.phase : Use.label, this.unsorted.attributeName(name)];
    return isOwn ? [Use.sample, counter(false)] : [Use.ignored, NONE];
  }
}
