import { InputError } from '../../base/input-error';
import { type Definitions, emptyDefinitions, type Location, NONE } from '../../trace/definitions';
import { addDefect, type Defects } from '../../trace/health';
import { checkLimit } from '../../trace/limits';
import { classifyRegion } from '../../trace/regions';
import { baseName, type Files, isGzip, type PreparedTrace, textOf } from '../format';
import { type Anchor, type Element, parseAnchor } from './anchor';
import type { Members } from './members';
import { inclusiveOrder, isAdditive, type Metric, readMetric } from './metrics';

export interface CubePlan {
  /** By node of the call tree, depth first. */
  parents: Int32Array;
  regions: Int32Array;
  /** By location: its column in the metrics. */
  columns: number[];
  time: Metric;
  /** By counter. */
  metrics: Metric[];
}

const zero: Metric = { isInclusive: false, rowOfNode: new Int32Array(0), values: new Float64Array(0) };
const kinds: Record<string, Location['kind']> = { metric: 'counters', accelerator: 'stream', gpu: 'stream' };

/** Returns the locations' columns. */
function defineLocations(definitions: Definitions, anchor: Anchor): number[] {
  const { locations, processes } = definitions;
  definitions.system = anchor.systemtreenode.map(({ fields, parent }) => ({
    name: fields.name ?? '',
    kind: fields.class ?? '',
    parent,
  }));
  const rankOf = ({ fields }: Element) => Number(fields.rank) || 0;
  const groupOf = ({ parent }: Element) => anchor.locationgroup[parent];
  const isDevice = (location: Element) => Number((groupOf(location).fields.type ?? 'process') !== 'process');
  const sorted = [...anchor.location].sort(
    (one, other) =>
      isDevice(one) - isDevice(other) ||
      rankOf(groupOf(one)) - rankOf(groupOf(other)) ||
      one.parent - other.parent ||
      rankOf(one) - rankOf(other),
  );
  return sorted.map((location, index) => {
    const group = groupOf(location);
    if (location.parent !== sorted[index - 1]?.parent)
      processes.push({ name: group.fields.name ?? '', node: group.parent, firstLocation: index, locationCount: 0 });
    const rank = processes.length - 1;
    const type = location.fields.type?.toLowerCase() ?? '';
    processes[rank].locationCount++;
    locations.push({
      name: location.fields.name ?? '',
      rank,
      kind: Object.hasOwn(kinds, type) ? kinds[type] : 'thread',
    });
    return Number(location.fields.Id);
  });
}

/** Returns the region of each node. */
function defineRegions(definitions: Definitions, anchor: Anchor): Int32Array {
  const indexes = new Map(anchor.region.map(({ fields }, region) => [fields.id, region]));
  definitions.regions = anchor.region.map(({ fields: { name = '', mod, begin, paradigm } }) => ({
    ...classifyRegion(
      name,
      paradigm === 'user' || paradigm === 'compiler' ? { paradigm: 'user', role: 'function' } : undefined,
    ),
    ...(mod && Number(begin) > 0 && { file: mod, line: Number(begin) }),
  }));
  return Int32Array.from(anchor.cnode, ({ fields }) => indexes.get(fields.calleeId) ?? NONE);
}

export function prepareProfile(path: string, members: Members, files: Files): PreparedTrace<CubePlan> {
  const damaged = (what: string) => new InputError(`${path} is cut short or damaged: ${what}; copy it again.`);
  const stored = members.read('anchor.xml');
  const xml = stored && isGzip(stored) ? files.inflate(stored) : stored;
  const anchor = xml && parseAnchor(textOf(xml));
  if (!anchor) throw damaged('its definitions (anchor.xml) cannot be read');
  const count = anchor.location.length;
  if (
    count === 0 ||
    anchor.location.some(({ parent, fields }) => parent === NONE || !(Number(fields.Id) in anchor.location))
  )
    throw damaged('its locations are not defined');

  const definitions = { ...emptyDefinitions('CUBE', 1), isProfile: true };
  definitions.creator = anchor.attr.find(({ fields }) => fields.key === 'Creator')?.fields.value ?? '';
  const columns = defineLocations(definitions, anchor);
  const regions = defineRegions(definitions, anchor);
  if (regions.includes(NONE)) throw damaged('its call tree names functions that it does not define');
  const parents = Int32Array.from(anchor.cnode, ({ parent }) => parent);

  let values = 0;
  const reserve = (more: number) => {
    values += more;
    checkLimit('values in one profile', values);
  };
  const shape = { locations: count, inclusiveOrder: inclusiveOrder(parents), reserve };
  const defects: Defects = {};
  if (members.isCut) addDefect(defects, 'truncatedFile', baseName(path));
  const plan = { parents, regions, columns, time: zero, metrics: [zero] };
  definitions.counters = [{ name: 'visits', unit: '', accumulated: false }];
  for (const element of anchor.metric.filter(isAdditive)) {
    const { uniq_name: name = '', uom = '' } = element.fields;
    const metric = readMetric(element, members, shape, files);
    if (!metric) addDefect(defects, 'damagedRecord', `the metric ${name}`);
    else if (name === 'time') plan.time = metric;
    else if (name === 'visits') plan.metrics[0] = metric;
    else if (metric.values.length > 0) {
      plan.metrics.push(metric);
      definitions.counters.push({ name, unit: uom === 'occ' || uom === '#' ? '' : uom, accumulated: false });
    }
  }
  if (plan.time.values.length === 0) throw damaged('it holds no measured times');
  // As fine as a double allows, since a profile's times are sums and need not be whole nanoseconds.
  const longest = plan.time.values.reduce((sum, seconds) => sum + Math.abs(seconds), 1);
  definitions.ticksPerSecond = 10 ** Math.floor(15 - Math.log10(longest));
  return { definitions, defects, sourceBytes: columns.map(() => (8 * values) / count), plan };
}
