import { InputError } from '../base/input-error';
import { parseBandwidth, parseBytes, parseCount, parseHertz, parseShare } from '../text/quantities';
import { defaultMachine, type Link, levels, type Machine, type Network } from './machine';
import { parseTime, readYaml, rounded, type Section, timeText, writeYaml } from './yaml-file';

const LINK_KEYS = ['latency', 'bandwidth', 'overhead', 'gap'];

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
  return readYaml(text, fileName, (file) => {
    const isKerncraft = file.keys.includes('memory hierarchy') || file.keys.includes('kerncraft version');
    const node = (isKerncraft ? kerncraftNode : ownNode)(file, fileName);
    if ((node.coreBandwidth ?? 0) > (node.memoryBandwidth ?? Infinity))
      throw new InputError('"core bandwidth" is above "memory bandwidth", which is that of a whole domain.');
    return {
      ...node,
      nodesPerCluster: file.optional('nodes per cluster', parseCount),
      network: networkOf(file.section('network')),
    };
  });
}

/** The cores and the network of a machine whose links are Hockney's, as a file. */
export function formatMachine({ name, coresPerDomain, domainsPerNode, network }: Machine, notes: string[]): string {
  const [, node, cluster] = network.links.map(({ latency, bandwidth }) => ({
    latency: timeText(latency),
    bandwidth: `${rounded(bandwidth / 1e9)} GB/s`,
  }));
  const file = {
    name,
    'cores per domain': coresPerDomain,
    'domains per node': domainsPerNode,
    network: { 'eager limit': `${network.eagerLimit} B`, node, cluster },
  };
  return writeYaml(file, notes);
}
