import { parse, YAMLError } from 'yaml';
import { InputError } from '../base/input-error';
import { plainText } from '../text/decode-text';
import { parseSeconds } from '../text/parse';
import { parseBandwidth, parseBytes, parseCount, parseHertz, parseNamed, parseShare } from '../text/quantities';
import { defaultMachine, type Link, levels, type Machine, type Network } from './machine';

const LINK_KEYS = ['latency', 'bandwidth', 'overhead', 'gap'];

const normalised = (key: string) =>
  key
    .replace(/(?<=[a-z]{2})(?=[A-Z][a-z])|[\s_-]+/g, ' ')
    .trim()
    .toLowerCase();

/** One mapping of the file. Its keys may be in any case, and joined in any way. */
class Section {
  private readonly values = new Map<string, unknown>();

  constructor(
    value: unknown,
    private readonly path = '',
  ) {
    if (typeof value !== 'object' || value === null || Array.isArray(value))
      throw new InputError(`${path ? `"${path.trim()}"` : 'A machine file'} must hold lines of the form "key: value".`);
    for (const [key, each] of Object.entries(value)) if (each !== '') this.values.set(normalised(key), each);
  }

  get keys(): string[] {
    return [...this.values.keys()];
  }

  /** A misspelt key must not silently leave a default in place. */
  allow(keys: readonly string[]): this {
    const unknown = this.keys.find((key) => !keys.includes(key));
    if (unknown !== undefined) throw new InputError(`"${this.path}${unknown}" is unknown; use ${keys.join(', ')}.`);
    return this;
  }

  section(key: string): Section | null {
    return this.values.has(key) ? new Section(this.values.get(key), `${this.path}${key} `) : null;
  }

  list<Value>(key: string, read: (text: string) => Value): Value[] {
    return [this.values.get(key) ?? []].flat().map((text) => parseNamed(`"${this.path}${key}"`, String(text), read));
  }

  optional<Value>(key: string, read: (text: string) => Value): Value | null {
    return this.values.has(key) ? parseNamed(`"${this.path}${key}"`, String(this.values.get(key)), read) : null;
  }

  required<Value>(key: string, read: (text: string) => Value): Value {
    const value = this.optional(key, read);
    if (value === null) throw new InputError(`"${this.path}${key}" is missing.`);
    return value;
  }
}

/** A bare "1.5" is far more likely to mean microseconds than seconds. */
function parseTime(text: string): number {
  const seconds = parseSeconds(text);
  if (seconds > 0 && !/\p{L}\s*$/u.test(text)) throw new InputError('Give a time with its unit, such as 1.5 us.');
  return seconds;
}

function linkOf(section: Section): Link {
  const link = {
    latency: section.required('latency', parseTime),
    bandwidth: section.required('bandwidth', parseBandwidth),
  };
  const [overhead, gap] = [section.optional('overhead', parseTime), section.optional('gap', parseTime)];
  return overhead === null && gap === null ? link : { ...link, logGP: { overhead: overhead ?? 0, gap: gap ?? 0 } };
}

/** A level that is left out is like the link for all levels, or else like the next level out, or else the last. */
function networkOf(section: Section | null): Network {
  if (!section) return defaultMachine.network;
  section.allow(['eager limit', ...levels, ...LINK_KEYS]);
  const given = levels.map((level) => section.section(level)?.allow(LINK_KEYS)).map((each) => each && linkOf(each));
  const outermost = given.filter(Boolean).at(-1);
  const common = outermost && !section.keys.some((key) => LINK_KEYS.includes(key)) ? undefined : linkOf(section);
  return {
    eagerLimit: section.optional('eager limit', parseBytes) ?? defaultMachine.network.eagerLimit,
    links: given.map((link, level) => (link ?? common ?? given.slice(level).find(Boolean) ?? outermost) as Link),
  };
}

type Node = Omit<Machine, 'nodesPerCluster' | 'network'>;

function ownNode(file: Section, name: string): Node {
  file.allow([
    'name',
    'cores per domain',
    'domains per node',
    'nodes per cluster',
    'clock',
    'flops per cycle',
    'memory bandwidth',
    'core bandwidth',
    'network',
  ]);
  if (file.keys.length === 0) throw new InputError('It describes nothing.');
  return {
    name: file.optional('name', String) ?? name,
    coresPerDomain: file.optional('cores per domain', parseCount) ?? 1,
    domainsPerNode: file.optional('domains per node', parseCount) ?? 1,
    clock: file.optional('clock', parseHertz),
    flopsPerCycle: file.optional('flops per cycle', parseShare) || null,
    memoryBandwidth: file.optional('memory bandwidth', parseBandwidth),
    coreBandwidth: file.optional('core bandwidth', parseBandwidth),
  };
}

function kerncraftNode(file: Section, name: string): Node {
  const domainsPerSocket = file.optional('numa domains per socket', parseCount) ?? 1;
  const coresPerDomain =
    file.optional('cores per numa domain', parseCount) ??
    Math.ceil(file.required('cores per socket', parseCount) / domainsPerSocket);
  const measured = file.section('benchmarks')?.section('measurements')?.section('mem')?.section('1');
  const [cores, results] = [measured?.list('cores', parseCount) ?? [], measured?.section('results')];
  // The results leave out write-allocate traffic, so the best of all benchmarks is nearest to the real bandwidth.
  const best = (mostCores: number) =>
    results?.keys
      .flatMap((kernel) => results.list(kernel, parseBandwidth).filter((_, index) => cores[index] <= mostCores))
      .reduce((a, b) => Math.max(a, b), 0) || null;
  return {
    name: file.optional('model name', String) ?? name,
    coresPerDomain,
    domainsPerNode: file.required('sockets', parseCount) * domainsPerSocket,
    clock: file.required('clock', parseHertz),
    flopsPerCycle: file.section('flops per cycle')?.section('dp')?.optional('total', parseShare) ?? null,
    memoryBandwidth: best(coresPerDomain),
    coreBandwidth: best(1),
  };
}

/** Reads a machine file: idlewave's own, or Kerncraft's. It loads the YAML library, so import it lazily. */
export function parseMachine(text: string, fileName: string): Machine {
  try {
    const plain = plainText(text);
    // In this schema every value stays text, as it was typed.
    const file = new Section(parse(plain, { schema: 'failsafe', merge: true, logLevel: 'error' }));
    const isKerncraft = file.keys.includes('memory hierarchy') || file.keys.includes('kerncraft version');
    const node = (isKerncraft ? kerncraftNode : ownNode)(file, fileName);
    if ((node.coreBandwidth ?? 0) > (node.memoryBandwidth ?? Infinity))
      throw new InputError('"core bandwidth" is above "memory bandwidth", which is that of a whole domain.');
    return {
      ...node,
      nodesPerCluster: file.optional('nodes per cluster', parseCount),
      network: networkOf(file.section('network')),
    };
  } catch (error) {
    if (!(error instanceof InputError || error instanceof YAMLError || error instanceof ReferenceError)) throw error;
    throw new InputError(`${fileName}: ${error.message.split('\n')[0].replace(/:$/, '.')}`);
  }
}
