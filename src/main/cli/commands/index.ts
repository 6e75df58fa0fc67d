import type { Command } from 'commander';

export interface CommandEntry {
  name: string;
  summary: string;
  /** A command's code is loaded only when it is named, so that each starts fast however many there are. */
  load(): Promise<{ define(command: Command): void }>;
}

export const commands: CommandEntry[] = [
  { name: 'serve', summary: 'show traces in a browser, here or through an SSH tunnel', load: () => import('./serve') },
  { name: 'info', summary: 'give the size and the health of a trace', load: () => import('./info') },
  {
    name: 'analyze',
    summary: 'explain the waiting in a run: findings, causes and idle waves',
    load: () => import('./analyze'),
  },
  { name: 'profile', summary: 'list the time spent in each function', load: () => import('./profile') },
  { name: 'search', summary: 'count and list the calls that match a query', load: () => import('./search') },
  { name: 'compare', summary: 'find what differs between two runs', load: () => import('./compare') },
  { name: 'render', summary: 'draw the timeline as SVG, without a display', load: () => import('./render') },
  { name: 'replay', summary: 'predict the runtime of a measured run under a change', load: () => import('./replay') },
  { name: 'simulate', summary: 'simulate an MPI program from a skeleton', load: () => import('./simulate') },
  { name: 'fit', summary: 'derive a skeleton and a machine file from a measured run', load: () => import('./fit') },
  {
    name: 'series',
    summary: 'give the POP efficiencies and scalability of several runs',
    load: () => import('./series'),
  },
  { name: 'model', summary: 'find how each function scales, and predict a larger run', load: () => import('./model') },
  { name: 'noise', summary: 'show which metrics resist noise in repeated runs', load: () => import('./noise') },
  {
    name: 'roofline',
    summary: "compare each function's flop rate with the machine's limits",
    load: () => import('./roofline'),
  },
  {
    name: 'top-down',
    summary: "show how each function uses the processor's pipeline slots",
    load: () => import('./top-down'),
  },
  { name: 'bounds', summary: 'find which limit keeps a run furthest from peak speed', load: () => import('./bounds') },
  { name: 'oscillate', summary: 'model ranks as coupled oscillators', load: () => import('./oscillate') },
  { name: 'index', summary: 'write the index of a trace to a folder', load: () => import('./write-index') },
  {
    name: 'convert',
    summary: 'write a trace, or a part of it, as OTF2 or Chrome JSON',
    load: () => import('./convert'),
  },
];
