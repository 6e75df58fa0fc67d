export interface LevelDescription {
  level: string;
  /** The part of reality that it adds to the level before. */
  adds: string;
  /** What it takes to work it out. */
  needs: string;
  /** What usually closes the gap below it. */
  remedy: string;
}

export const boundsLevels: LevelDescription[] = [
  {
    level: 'M',
    adds: 'Machine peak',
    needs: 'flops, the clock and flops per cycle',
    remedy: 'Only an algorithm with fewer operations, or a faster machine, can reduce this time.',
  },
  {
    level: 'MA',
    adds: 'Essential operations',
    needs: 'essential loads and stores, the clock, and loads and stores per cycle',
    remedy: 'Do more arithmetic for each load and store: fuse loops, and keep values in registers.',
  },
  {
    level: 'MAC',
    adds: 'Compiled instructions',
    needs: 'counted instructions, the clock and the issue width',
    remedy: 'Get the inner loops vectorised, inline small functions, and check the compiler flags.',
  },
  {
    level: 'MACS',
    adds: 'Instruction schedule',
    needs: 'counted instructions, the clock and cycles per instruction',
    remedy: 'Break long chains of dependent operations: unroll, use several accumulators, avoid divisions.',
  },
  {
    level: 'MACS1',
    adds: 'First-level misses',
    needs: 'counted first-level misses, the clock and the cache penalty',
    remedy: 'Split loops into blocks that fit the first-level cache, and access arrays with a stride of 1.',
  },
  {
    level: 'MACS12',
    adds: 'Memory and messages',
    needs: 'useful time',
    remedy:
      'Split loops into blocks that fit the last-level cache, and prefetch data. Send fewer and larger messages, and overlap them with work.',
  },
  {
    level: 'MACS12*',
    adds: 'Congestion',
    needs: 'the loaded latency with counted last-level misses, or a machine file for the network',
    remedy: 'Spread ranks over more memory domains or nodes, and keep data and partners close.',
  },
  {
    level: 'MACS12*B',
    adds: 'Load imbalance',
    needs: 'useful time',
    remedy: 'Share the work out evenly in every phase, remove one-off delays, and synchronise less often.',
  },
];

export const UNEXPLAINED_REMEDY =
  'No level explains this part. Give the missing values of the machine, and look for waiting, system noise and I/O.';
export const COMPUTATION_REMEDY =
  'Tune the computation itself. With hardware counters and a machine file, this gap could be split into its causes.';
