import type { Builder } from '../../trace/builder';
import { NONE, type RegionIndex } from '../../trace/definitions';
import { OperationFlag, RecordKind } from '../../trace/tables';
import { type Cursor, TWO_32 } from './cursor';
import { EventId } from './event-ids';
import { Extension } from './extensions';
import { Mapping } from './local-definitions';
import type { LocationIds } from './location-ids';

export const ValueType = {
  uint8: 1,
  uint16: 2,
  uint32: 3,
  uint64: 4,
  int8: 5,
  int16: 6,
  int32: 7,
  int64: 8,
  float: 9,
  double: 10,
  string: 11,
  location: 13,
  sourceLine: 20,
} as const;

const bits = new DataView(new ArrayBuffer(8));

/** Whatever its type, a counter's value is stored as a compressed integer with the value's 64 bits. */
function readCounterValue(c: Cursor): number {
  const type = c.u8();
  const signed = c.s64();
  if (type === ValueType.int64) return signed;
  if (type !== ValueType.double) return c.high * TWO_32 + c.low;
  bits.setUint32(0, c.high);
  bits.setUint32(4, c.low);
  return bits.getFloat64(0);
}

export function readMetric(c: Cursor, ids: LocationIds, builder: Builder): void {
  const members = ids.find(ids.plan.metrics, Mapping.metric, c.c32()) ?? [];
  const count = Math.min(c.u8(), members.length);
  for (let member = 0; member < count; member++)
    builder.sample(members[member].counter, readCounterValue(c) * members[member].scale);
}

function readNumber(c: Cursor, type: number): number {
  const { view, littleEndian } = c;
  switch (type) {
    case ValueType.uint8:
      return c.u8();
    case ValueType.int8:
      return view.getInt8(c.skip(1));
    case ValueType.uint16:
      return view.getUint16(c.skip(2), littleEndian);
    case ValueType.int16:
      return view.getInt16(c.skip(2), littleEndian);
    case ValueType.int32:
      return c.c32() | 0;
    case ValueType.int64:
      return c.s64();
    case ValueType.float:
      return view.getFloat32(c.skip(4), littleEndian);
    case ValueType.double:
      return view.getFloat64(c.skip(8), littleEndian);
    default:
      return c.c64();
  }
}

function addValue(
  c: Cursor,
  type: number,
  name: number | undefined,
  ids: LocationIds,
  builder: Builder,
  region?: RegionIndex,
): void {
  const { plan } = ids;
  let value: number | undefined = readNumber(c, type);
  if (type === ValueType.string) value = ids.find(plan.strings, Mapping.string, value);
  else if (type === ValueType.sourceLine) value = ids.find(plan.sourceLines, Mapping.sourceLine, value);
  else if (type === ValueType.location) value = plan.locations.get(ids.globalId(Mapping.location, value)) ?? NONE;
  if (name !== undefined && value !== undefined)
    builder.attribute(name, value, type === ValueType.string || type === ValueType.sourceLine, region);
}

/** Returns the flags that the attributes give their event. `region` is the one that it enters, if it does. */
export function readAttributes(c: Cursor, ids: LocationIds, builder: Builder, region?: RegionIndex): number {
  let flags = 0;
  for (let count = c.count(c.c32()); count > 0; count--) {
    const name = ids.find(ids.plan.attributes, Mapping.attribute, c.c32());
    const isFlag = ids.definitions.attributeNames[name ?? NONE] === Extension.inferred;
    if (isFlag) flags = OperationFlag.inferred;
    addValue(c, c.u8(), isFlag ? undefined : name, ids, builder, region);
  }
  return flags;
}

export function readParameter(id: number, c: Cursor, ids: LocationIds, builder: Builder): void {
  const name = ids.find(ids.plan.parameters, Mapping.parameter, c.c32());
  const text = ids.definitions.attributeNames[name ?? NONE];
  if (text === Extension.flowStart || text === Extension.flowEnd) {
    builder.record(text === Extension.flowStart ? RecordKind.flowStart : RecordKind.flowEnd, NONE, NONE, c.c64());
    return;
  }
  const type =
    id === EventId.parameterString
      ? ValueType.string
      : id === EventId.parameterInt
        ? ValueType.int64
        : ValueType.uint64;
  addValue(c, type, name, ids, builder);
}
