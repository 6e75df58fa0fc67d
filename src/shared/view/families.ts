import { mixBits } from '../base/numbers';
import type { Paradigm, Region, Role } from '../trace/definitions';
import { isStep } from '../trace/devices';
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
  'Runtime',
  'Idle',
] as const;
export type Group = (typeof groups)[number];

const runtimeGroups: Record<Paradigm, Group> = {
  user: 'Runtime',
  mpi: 'MPI',
  ccl: 'Communication',
  openmp: 'OpenMP',
  pthread: 'Pthreads',
  gpu: 'GPU runtime',
  io: 'I/O',
  measurement: 'Tracer',
};

export function groupOf(region: Region): Group {
  if (region.role === 'idle') return 'Idle';
  if (region.paradigm === 'io' || isRuntime(region)) return runtimeGroups[region.paradigm];
  return region.role === 'kernel' ? 'GPU kernels' : 'Computation';
}

/**
 * The colours of a line differ clearly from each other and from the overlays, also to colour-blind eyes. The lines from
 * `pale` on are not handed out: many functions share each of their colours.
 */
export const shades = {
  light: {
    blues: ['#93b7e3', '#20aaa7', '#306999', '#8fe6ee', '#327e87', '#9989d9', '#83dfae', '#3a3f97', '#7d7d7d'],
    greens: ['#37b76d', '#247c4d', '#b3db81', '#6f8f29', '#19c6b3', '#124c26', '#7e9f8b', '#a2f6cf'],
    reds: ['#df5a4b', '#f99fa2', '#8e1c36', '#af7e86', '#ff9061', '#d63e86', '#9c4a22', '#fbd5c9', '#530d01'],
    browns: ['#c49b71', '#85664c', '#eed6b6', '#573a1d'],
    mauves: ['#c08bb9', '#84607f', '#ebc8ea', '#5d055b'],
    olives: ['#979339', '#5f5c1c', '#d5d58f'],
    greys: ['#9a9ea6'],
    pale: ['#ccd5e0', '#b4d6bb'],
    otherReds: ['#ab575c', '#e77dab', '#4c2d3a', '#c7a192'],
    faint: ['#e9e7e2'],
  },
  dark: {
    blues: ['#4f79a8', '#198780', '#85b5ec', '#273f8d', '#35bbbb', '#16586a', '#b1b0d0', '#6d54d6', '#888888'],
    greens: ['#009950', '#90cd81', '#0f6c3d', '#7e9a2e', '#00c6a2', '#505e14', '#7f9f8a', '#ddeb73'],
    reds: ['#d94d45', '#ef9fa0', '#922242', '#a07478', '#f08a55', '#e1549a', '#94451e', '#fed7c9', '#59221a'],
    browns: ['#a5825f', '#d0b699', '#725136'],
    mauves: ['#9d6e9b', '#d4a8d2', '#61465e', '#702585'],
    olives: ['#87842d', '#bfbf7f', '#55531c'],
    greys: ['#6a6f78'],
    pale: ['#394554', '#4a7257'],
    otherReds: ['#bb081a', '#fbc6da', '#75525f', '#ba9586'],
    faint: ['#2e2a2d'],
  },
};

type Shade = readonly [line: keyof typeof shades.light, place: number];

/** Functions that look alike. The costliest gets `first`, the next ones other shades of its line, and all others `rest`. */
export interface Family {
  first: Shade;
  rest: Shade;
  /** What the legend calls those that share `rest`. */
  others: string;
}

const family = (others: string, first: Shade, rest = first): Family => ({ first, rest, others });

/** In the order in which they are stacked, from the bottom. */
export const families = {
  computation: family('Other computation', ['blues', 0], ['pale', 0]),
  kernels: family('Other kernels', ['greens', 0], ['pale', 1]),
  data: family('Other copies and I/O', ['olives', 0], ['olives', 1]),
  tracer: family('Tracer', ['greys', 0]),
  gpuRuntime: family('Other GPU runtime calls', ['mauves', 0], ['mauves', 2]),
  threads: family('Other thread runtime calls', ['browns', 0], ['browns', 2]),
  management: family('Other MPI calls', ['reds', 3], ['otherReds', 3]),
  messages: family('Other sends and receives', ['reds', 0], ['otherReds', 0]),
  requests: family('Other waits for requests', ['reds', 1], ['otherReds', 1]),
  collectives: family('Other collectives', ['reds', 2], ['otherReds', 2]),
  steps: family('Profiler steps', ['faint', 0]),
  idle: family('Idle', ['faint', 0]),
};

const communicationFamilies: Partial<Record<Role, Family>> = {
  send: families.messages,
  receive: families.messages,
  sendReceive: families.messages,
  postSend: families.messages,
  postReceive: families.messages,
  start: families.messages,
  oneSided: families.messages,
  wait: families.requests,
  test: families.requests,
  probe: families.requests,
  collective: families.collectives,
  postCollective: families.collectives,
};

export const familyOfGroup: Record<Group, Family> = {
  Computation: families.computation,
  'GPU kernels': families.kernels,
  'I/O': families.data,
  MPI: families.messages,
  Communication: families.collectives,
  OpenMP: families.threads,
  Pthreads: families.threads,
  'GPU runtime': families.gpuRuntime,
  Tracer: families.tracer,
  Runtime: families.threads,
  Idle: families.idle,
};

export function familyOf(region: Region): Family {
  if (isStep(region)) return families.steps;
  const group = groupOf(region);
  if (group === 'MPI' || group === 'Communication') return communicationFamilies[region.role] ?? families.management;
  return region.role === 'transfer' ? families.data : familyOfGroup[group];
}

/**
 * These look almost like an empty row, so that a thread that sleeps does not seem busy. A profiler's step is open all
 * the time: where it is the innermost call, no work was recorded.
 */
export const isInactive = (region: Region): boolean => region.role === 'idle' || isStep(region);

export const colourOfShade = (theme: Theme, [line, place]: Shade): string => shades[theme][line][place];

/** Near the colour of other computation, so that neighbouring calls and the levels of a stack do not run together. */
const computationTints = {
  light: ['#ccd5e0', '#c0d4da', '#d2d1e3', '#c1cbdb'],
  dark: ['#394554', '#34494f', '#41435a', '#424f62'],
};

/** For a function without a colour of its own. */
export function restColourOf(theme: Theme, region: Region): string {
  const own = familyOf(region);
  if (own !== families.computation) return colourOfShade(theme, own.rest);
  let hash = 0;
  for (let at = 0; at < region.name.length; at++) hash = mixBits(hash + region.name.charCodeAt(at));
  return computationTints[theme][(hash >>> 0) % computationTints[theme].length];
}
