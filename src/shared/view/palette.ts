import type { Paradigm, Region } from '../trace/definitions';
import { isRuntime } from '../trace/regions';

export type Theme = 'light' | 'dark';

export const groups = [
  'Computation',
  'GPU kernels',
  'I/O',
  'MPI',
  'Communication',
  'OpenMP',
  'Pthreads',
  'GPU runtime',
  'Tracer',
] as const;
export type Group = (typeof groups)[number];

const runtimeGroups: Record<Paradigm, Group> = {
  user: 'Tracer',
  mpi: 'MPI',
  ccl: 'Communication',
  openmp: 'OpenMP',
  pthread: 'Pthreads',
  gpu: 'GPU runtime',
  io: 'I/O',
  measurement: 'Tracer',
};

export function groupOf(region: Region): Group {
  if (region.paradigm === 'io' || isRuntime(region)) return runtimeGroups[region.paradigm];
  return region.role === 'kernel' ? 'GPU kernels' : 'Computation';
}

/** Communication is red, whichever library does it. */
const reds = {
  light: ['#cf4a42', '#bd3b3b', '#dc6153', '#c44a55', '#ad3535'],
  dark: ['#d0504a', '#bb4141', '#de6658', '#c5505c', '#aa3b3b'],
};

/** Each group's own colour comes first; its functions are spread over all of its shades. */
const shades: Record<Theme, Record<Group, string[]>> = {
  light: {
    Computation: [
      '#a9c4de',
      '#a3cfcb',
      '#b6cde2',
      '#8fb4d2',
      '#aed0b9',
      '#c3cfdb',
      '#8bbcc1',
      '#9db3c9',
      '#b5d8e4',
      '#96bdac',
      '#c6dcd6',
    ],
    'GPU kernels': ['#7fbf8e', '#9ccb86', '#68b397', '#aed3a0'],
    'I/O': ['#a8a06a', '#bab27e'],
    MPI: reds.light,
    Communication: reds.light,
    OpenMP: ['#c9805e', '#b96f52', '#d69574'],
    Pthreads: ['#b07f86', '#a06c76'],
    'GPU runtime': ['#cf7f9d', '#bd6a8b', '#db97b0'],
    Tracer: ['#8d929b'],
  },
  dark: {
    Computation: [
      '#3d5a77',
      '#366565',
      '#34506b',
      '#47698c',
      '#40644f',
      '#4f5f72',
      '#2d5861',
      '#3f4f66',
      '#426a82',
      '#335a4d',
      '#4d6d69',
    ],
    'GPU kernels': ['#3f8055', '#587f42', '#2f7a62', '#5f8d58'],
    'I/O': ['#7d7644', '#8f8750'],
    MPI: reds.dark,
    Communication: reds.dark,
    OpenMP: ['#a86445', '#96563c', '#b87755'],
    Pthreads: ['#91646c', '#80555e'],
    'GPU runtime': ['#a85c7b', '#954c6b', '#b9728e'],
    Tracer: ['#6d737d'],
  },
};

/** Waiting, waves and the critical path differ in lightness as well as hue, so they stay apart without colour vision. */
const inks = {
  light: {
    background: '#ffffff',
    text: '#1b2230',
    mutedText: '#667085',
    rule: '#e1e5eb',
    /** Functions that the user has hidden, and all calls when the colour shows something else. */
    neutral: '#dde2e9',
    wait: '#f6bd45',
    wave: '#9450d2',
    waveFront: '#4b148c',
    criticalPath: '#10141c',
    message: '#27303f',
    backwards: '#e0007a',
    collective: '#0b5f73',
    selection: '#0a66e8',
    counterLow: '#eef4d2',
    counterHigh: '#14508c',
  },
  dark: {
    background: '#16191f',
    text: '#e6e9ef',
    mutedText: '#939cab',
    rule: '#2a2f39',
    neutral: '#2f3541',
    wait: '#e9b243',
    wave: '#b678f5',
    waveFront: '#e9d2ff',
    criticalPath: '#ffffff',
    message: '#dfe5ef',
    backwards: '#ff5cb0',
    collective: '#7fdcef',
    selection: '#5cb0ff',
    counterLow: '#1f3354',
    counterHigh: '#d9f0a3',
  },
};

export type Inks = typeof inks.light;

/** Every colour is "#rrggbb". */
export interface Palette extends Inks {
  group(group: Group): string;
  region(region: Region): string;
}

/** By name, so that a function has the same colour in every trace. */
function hashOf(name: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < name.length; at++) hash = Math.imul(hash ^ name.charCodeAt(at), 0x01000193);
  return hash >>> 0;
}

/** `colours` are the user's own, by function or group name. */
export function paletteOf(theme: Theme, colours: Record<string, string> = {}): Palette {
  const own = new Map(Object.entries(colours));
  return {
    ...inks[theme],
    group: (group) => own.get(group) ?? shades[theme][group][0],
    region(region) {
      const group = groupOf(region);
      const choice = shades[theme][group];
      return own.get(region.name) ?? own.get(group) ?? choice[hashOf(region.name) % choice.length];
    },
  };
}
