import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { defaultMachine } from '../../src/shared/simulation/machine';
import { parseMachine } from '../../src/shared/simulation/machine-file';

const parse = (text) => parseMachine(text, 'm.yml');
const example = (name) => parse(readFileSync(`examples/machines/${name}.yml`, 'utf8'));

it('reads units, and fills in the levels that are left out', () => {
  expect(example('cluster')).toMatchObject({
    clock: 2.2e9,
    coresPerDomain: 10,
    memoryBandwidth: 53.2e9,
    network: { eagerLimit: 65536 },
  });
  const { links } = example('two-sites').network;
  expect(links.map(({ bandwidth }) => bandwidth)).toEqual([10e9, 10e9, 12.5e9, 1.25e9]);
  expect(links.map(({ logGP }) => Boolean(logGP))).toEqual([false, false, true, true]);
  expect(example('two-sites').clock).toBeNull();
});

it('takes keys however they are joined', () => {
  expect(parse('\uFEFFcoresPerDomain: 4\r\nDomains_Per_Node: "2"\r\nmemory-bandwidth: 1GiB/s')).toMatchObject({
    coresPerDomain: 4,
    domainsPerNode: 2,
    memoryBandwidth: 2 ** 30,
  });
});

it('reads a Kerncraft file', () => {
  const text = `kerncraft version: 0.8.18
model name: Test CPU @ 2.00GHz
clock: 2.00 GHz
sockets: 2
cores per socket: 4
NUMA domains per socket: 2.0
cores per NUMA domain: 2
compiler: !!omap
- gcc: -O3
FLOPs per cycle:
  DP: {ADD: 4, total: 16}
memory hierarchy:
- level: MEM
  size per group:
benchmarks:
  measurements:
    MEM:
      1:
        cores: [1, 2, 3]
        results:
          copy: [8.00 GB/s, 14.00 GB/s, 21.00 GB/s]
          load: [10.00 GB/s, 18.00
              GB/s, 27.00 GB/s]
`;
  expect(parse(text)).toEqual({
    name: 'Test CPU @ 2.00GHz',
    coresPerDomain: 2,
    domainsPerNode: 4,
    nodesPerCluster: null,
    clock: 2e9,
    flopsPerCycle: 16,
    memoryBandwidth: 18e9,
    coreBandwidth: 10e9,
    network: defaultMachine.network,
  });
});

it.each([
  ['', 'must hold lines of the form'],
  ['cores: 4', '"cores" is unknown'],
  ['clock: 2.4', '"clock" is "2.4". Give a frequency'],
  ['clock: 2,4 GHz', 'Give a frequency'],
  ['clock: 2 GHz\nclock: 3 GHz', 'must be unique'],
  ['network: {latency: 1.5, bandwidth: 1 GB/s}', 'Give a time with its unit'],
  ['network: {latency: 1 us, bandwidth: 100 Gb/s}', '100Gbit/s'],
  ['network: {node: {latency: 1 us}}', '"network node bandwidth" is missing'],
  ['network:\n\tlatency: 1 us', 'line 2'],
])('refuses %j', (text, message) => {
  expect(() => parse(text)).toThrow(message);
});
