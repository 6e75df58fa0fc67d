import type { Track } from '../sorting/unsorted-trace';
import { type Correlation, copyName, type DeviceEvents } from './device-events';
import { addStep } from './steps';

// What the profiler of XLA (JAX and TensorFlow) means, both in its own files and in the Chrome JSON made from them.

export interface XlaEvent {
  name: string;
  start: number;
  end: number;
  correlation: Correlation;
  /** The HLO operation that a kernel belongs to. */
  operator: string;
  /** Of a copy, as in "kind_src:pinned kind_dst:device size:4". */
  details: string;
  /** The number of the step that it marks. */
  step: number | null;
}

/** By the name of an event's statistic or argument: the field that takes it. */
export const xlaFields = new Map<string, 'correlation' | 'operator' | 'details' | 'step'>([
  ['correlation_id', 'correlation'],
  ['hlo_op', 'operator'],
  ['memcpy_details', 'details'],
  ['memset_details', 'details'],
  ['step_num', 'step'],
]);

export const plainXlaEvent = (name: string, start: number, end: number): XlaEvent => ({
  name,
  start,
  end,
  correlation: null,
  operator: '',
  details: '',
  step: null,
});

export function setXlaField(
  event: XlaEvent,
  field: NonNullable<ReturnType<typeof xlaFields.get>>,
  value: string | number,
): void {
  if (field === 'operator' || field === 'details') event[field] = String(value);
  else event[field] = value !== '' && Number.isInteger(Number(value)) ? Number(value) : null;
}

/** The number in "/device:GPU:3", or null for the host and for other devices. */
export function gpuOfPlane(name: string): number | null {
  const digits = /\/device:GPU:(\d{1,6})/.exec(name)?.[1];
  return digits === undefined ? null : Number(digits);
}

/** The number in "Stream #17(Compute)". The other lines of a GPU are derived from its streams. */
export function streamOfLine(name: string): number | null {
  const digits = /^Stream #(\d{1,15})/.exec(name)?.[1];
  return digits === undefined ? null : Number(digits);
}

function nameOfCopy({ name, details }: XlaEvent): string {
  const [, from, to] = /^Memcpy([HDP])(?:2|to)([HDP])/i.exec(name) ?? [];
  if (!from) return name;
  const memory = (side: string, letter: string) => {
    const kind = new RegExp(`kind_${side}:(\\w)(\\w*)`).exec(details);
    return kind ? kind[1].toUpperCase() + kind[2] : letter === 'H' ? 'Unknown' : 'Device';
  };
  return copyName(`${from}to${to}`, memory('src', from), memory('dst', to));
}

export function addStreamEvent(events: DeviceEvents, stream: Track, event: XlaEvent): void {
  const { name, start, end, correlation, operator, details } = event;
  if (operator) events.addSlice(stream, events.operatorNamed(operator), start, end);
  if (!/^Mem(cpy|set)/.test(name)) events.addKernel(stream, name, start, end, correlation);
  else
    events.addCopy(
      stream,
      nameOfCopy(event),
      start,
      end,
      correlation,
      Number(/(?:size|num_bytes):(\d+)/.exec(details)?.[1]),
    );
}

export function addHostEvent(
  events: DeviceEvents,
  thread: Track,
  { name, start, end, correlation, step }: XlaEvent,
): void {
  const { unsorted } = events;
  if (step !== null) addStep(unsorted, thread, step, start, end);
  if (correlation === null) events.addSlice(thread, unsorted.region(name), start, end);
  else if (/^(cuda|cu|hip)[A-Z]/.test(name)) events.addRuntimeCall(thread, name, start, end, correlation);
  else {
    // With CUDA, a launch bears the name of what it launches.
    events.addSlice(thread, unsorted.region(`Launch of ${name}`, { paradigm: 'gpu', role: 'launch' }), start, end);
    events.links.addCall(thread, start, correlation);
  }
}
