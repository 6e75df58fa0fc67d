import { execFileSync, spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

export const simgridIsMissing = spawnSync('smpicc', ['--version']).error !== undefined;

/** Builds the halo program. Gives the words for `smpirun`, and the settings of the same run in idlewave. */
export function prepareHalo(folder, { ranks, iterations, work, delay, message, latency, bandwidth }) {
  const [program, platform] = [join(folder, 'halo'), join(folder, 'platform.xml')];
  execFileSync('smpicc', ['-O2', '-o', program, resolve('test/simulation/halo.c')]);
  // Only the backbone costs time. As a fat pipe it gives each message the whole bandwidth, as Hockney's model does.
  writeFileSync(
    platform,
    `<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="all" prefix="node" suffix="" radical="0-${ranks - 1}" speed="1Gf" bw="1000TBps" lat="0s"
    bb_bw="${bandwidth}Bps" bb_lat="${latency}s" bb_sharing_policy="FATPIPE"/>
</platform>`,
  );
  const options = [
    'network/model:CM02',
    'network/crosstraffic:0',
    'network/TCP-gamma:0',
    'smpi/simulate-computation:no',
    'smpi/async-small-thresh:65536',
    'smpi/privatization:no',
    `smpi/tmpdir:${folder}`,
  ];
  return {
    words: [
      '-np',
      ranks,
      '-platform',
      platform,
      '--log=root.thres:error',
      ...options.map((option) => `--cfg=${option}`),
      program,
      iterations,
      work,
      delay,
      message,
    ].map(String),
    settings: { ranks, iterations, work, message, latency, delay: `5:4:${delay}`, bandwidth: `${bandwidth}B/s` },
  };
}
