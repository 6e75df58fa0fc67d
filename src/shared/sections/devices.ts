import type { Bandwidth } from '../analysis/device-time/bandwidth';
import type { DeviceReport, DeviceTime } from '../analysis/device-time/device-time-layer';
import { type IdleReason, idleReasons } from '../analysis/device-time/idle-reasons';
import type { KernelTime } from '../analysis/device-time/kernel-time';
import { lengthOfSplit, sumOfSplits, type TimeSplit } from '../analysis/device-time/time-split';
import { groupBy, maxOf, minOf, sumOf } from '../base/lists';
import { type Section, table, text } from '../report/report';
import { type Column, secondsColumn, type Table } from '../report/table';
import { formatBytes, formatCount, formatSeconds, formatShare } from '../text/format';
import { shortName } from '../text/short-names';
import type { LocationIndex } from '../trace/definitions';
import { functionColumn } from './columns';

/** A device, a step, or one device's part of a step. `from` and `to` are seconds. */
export interface SplitRow extends TimeSplit {
  key: string;
  name: string;
  from: number;
  to: number;
  kernels: number;
  location?: LocationIndex;
  parts: SplitRow[];
}

const NO_DEVICES = 'The trace records no kernels or copies on a GPU.';

export const idleLabels: Record<IdleReason, [title: string, hint: string]> = {
  input: ['Input', 'The host was loading input'],
  launching: ['Launching', 'The host was in operators and launches, and came to the next launch within 1 ms'],
  hostCode: ['Host code', 'The host ran code of its own for more than 1 ms, without launching anything'],
  hostSync: ['Host sync', 'The host had waited for the GPU, and so had not launched the next work in time'],
  otherRank: ['Another rank', 'The host was communicating, or another rank was not ready for the next transfer'],
  startLatency: ['Start latency', 'The next kernel was already queued, and the GPU started it within 50 µs'],
  unknown: ['Unknown', 'The next kernel had been launched, or its launch is not in the trace'],
};

function deviceNamer(devices: DeviceTime[]): (device: DeviceTime) => string {
  const oneEach = new Set(devices.map(({ rank }) => rank)).size === devices.length;
  return ({ rank, device }) => (oneEach ? `Rank ${rank}` : `Rank ${rank}, GPU ${device}`);
}

/** Each device, with its steps as parts. */
export function deviceRows(devices: DeviceTime[]): SplitRow[] {
  const nameOf = deviceNamer(devices);
  return devices.map((device) => {
    const [name, { location }] = [nameOf(device), device];
    const parts = device.steps.map((step, place) => {
      return { ...step, location, key: `${name} ${place}`, name: `Step ${step.step}`, parts: [] };
    });
    return { ...device, key: name, name, to: device.from + device.seconds, parts };
  });
}

/** Each step as the mean of its devices, with those as parts. */
export function stepRows(devices: DeviceTime[]): SplitRow[] {
  const all = deviceRows(devices).flatMap((device) => device.parts.map((step) => ({ step, device })));
  return groupBy(all, ({ step }) => step.name).map((own) => {
    const parts = own.map(({ step, device }) => ({ ...step, name: device.name }));
    const { name } = own[0].step;
    return {
      ...sumOfSplits(parts, 1 / parts.length),
      key: name,
      name,
      from: minOf(parts.map(({ from }) => from)),
      to: maxOf(parts.map(({ to }) => to)),
      kernels: Math.round(sumOf(parts, ({ kernels }) => kernels) / parts.length),
      parts: parts.length > 1 ? parts : [],
    };
  });
}

const nameColumn = (title: string): Column<SplitRow> => ({ title, value: ({ name }) => name, width: 150 });

export function splitTable(label: string, title: string, rows: SplitRow[]): Table<SplitRow> {
  const columns: Column<SplitRow>[] = [
    nameColumn(title),
    { title: 'Time', value: lengthOfSplit, unit: 'seconds', hint: 'The sum of the next four columns' },
    secondsColumn('Compute', 'compute', 'At least one kernel was computing'),
    secondsColumn(
      'Exposed communication',
      'exposedCommunication',
      'A kernel was communicating, and none was computing',
    ),
    secondsColumn('Exposed copies', 'exposedCopy', 'A copy or a memset was running, and no other kernel was'),
    secondsColumn('Idle', 'idle', 'Nothing was running'),
    { ...secondsColumn('All communication', 'communication', 'With the part that compute hides'), isDetail: true },
    { title: 'Kernels', value: ({ kernels }) => kernels, unit: 'number' },
  ];
  return { label, rows, columns, empty: title === 'Step' ? 'The trace marks no steps.' : NO_DEVICES };
}

/** Only the reasons that occur have a column. */
export function idleTable(rows: SplitRow[]): Table<SplitRow> {
  const reasons = idleReasons.filter((reason) => rows.some((row) => row.idleReasons[reason] > 0));
  const columns = reasons.map((reason): Column<SplitRow> => {
    const [title, hint] = idleLabels[reason];
    return { title, hint, value: (row) => row.idleReasons[reason], unit: 'seconds' };
  });
  return {
    label: 'Why the GPUs were idle',
    rows,
    columns: [nameColumn('Device'), secondsColumn('Idle', 'idle'), ...columns],
    empty: NO_DEVICES,
  };
}

const kernelLists = {
  kernels: ['Kernel', NO_DEVICES],
  operators: ['Launched by', 'The trace does not show which code launched the kernels.'],
  annotations: ['Annotation', 'No kernel was launched inside a range that the program named.'],
} as const;

export function kernelTimeTable({ kernelTime }: DeviceReport, list: keyof typeof kernelLists): Table<KernelTime> {
  const [title, empty] = kernelLists[list];
  const total = sumOf(kernelTime.kernels, ({ seconds }) => seconds);
  const columns: Column<KernelTime>[] = [
    { ...functionColumn(({ name }) => name, title), text: ({ name }) => shortName(name) },
    { ...secondsColumn('Kernel time', 'seconds', 'The durations of the kernels, summed over all devices'), bar: true },
    { title: 'Share', value: ({ seconds }) => (total > 0 ? seconds / total : null), unit: 'share' },
    { title: 'Kernels', value: ({ kernels }) => kernels, unit: 'number' },
  ];
  return { label: `Kernel time by ${list.slice(0, -1)}`, rows: kernelTime[list], columns, empty };
}

function bandwidthColumn(title: string, key: 'algorithmBandwidth' | 'busBandwidth', hint: string): Column<Bandwidth> {
  const shown = (row: Bandwidth) => `${row.includesWaiting ? '≥ ' : ''}${formatBytes(row[key] ?? 0)}/s`;
  return { title, hint, value: (row) => row[key], unit: 'number', text: shown, width: 150 };
}

export function bandwidthTable(rows: Bandwidth[]): Table<Bandwidth> {
  const columns: Column<Bandwidth>[] = [
    { title: 'Operation', value: ({ operation }) => operation, width: 120 },
    { title: 'Group', value: ({ group }) => group, isName: true },
    { title: 'Ranks', value: ({ ranks }) => ranks, unit: 'number' },
    { title: 'Calls', value: ({ calls }) => calls, unit: 'number', hint: 'Summed over the ranks in the trace' },
    { title: 'Mean size', value: ({ bytes, calls }) => bytes / calls, unit: 'bytes' },
    bandwidthColumn(
      'Algorithm bandwidth',
      'algorithmBandwidth',
      'Bytes a second, from when the last rank began. With ≥, the time may include waiting for ranks that the trace lacks',
    ),
    bandwidthColumn('Bus bandwidth', 'busBandwidth', 'The bytes a second that this puts on the link of each rank'),
  ];
  return { label: 'Bandwidth of collectives', rows, columns, empty: 'The trace records no sizes of collectives.' };
}

export function describeDevices(devices: DeviceTime[]): string {
  const sum = sumOfSplits(devices);
  const share = (seconds: number) => formatShare(seconds / (lengthOfSplit(sum) || 1));
  const who = devices.length === 1 ? 'The GPU computes' : `The ${formatCount(devices.length, 'GPU')} compute`;
  return `${who} for ${share(sum.compute)} of the time between the first kernel and the last. Exposed communication takes ${share(sum.exposedCommunication)}, exposed copies ${share(sum.exposedCopy)}, and idle time ${share(sum.idle)}.`;
}

export function deviceSections(report: DeviceReport, top: number): Section[] {
  const { devices, kernelTime, bandwidths } = report;
  if (devices.length === 0) return [];
  const [rows, steps] = [deviceRows(devices), stepRows(devices)];
  const { secondsWithoutOperator: without, operators } = kernelTime;
  return [
    {
      title: 'GPU time',
      blocks: [
        text(describeDevices(devices)),
        table(splitTable('GPU time by device', 'Device', rows), top),
        rows.some(({ idle }) => idle > 0) && table(idleTable(rows), top),
        steps.length > 1 && text(`What ${devices.length > 1 ? 'the average GPU' : 'the GPU'} did for each step:`),
        steps.length > 1 && table(splitTable('GPU time by step', 'Step', steps), top),
      ],
    },
    {
      title: 'Kernels',
      blocks: [
        kernelTime.kernels.length > 0 && table(kernelTimeTable(report, 'kernels'), top),
        operators.length > 0 && table(kernelTimeTable(report, 'operators'), top),
        operators.length > 0 &&
          without > 0 &&
          text(`The trace shows no operator for ${formatSeconds(without)} of kernel time.`, 'muted'),
        kernelTime.annotations.length > 0 && table(kernelTimeTable(report, 'annotations'), top),
      ],
    },
    { title: 'Bandwidth of collectives', blocks: [bandwidths.length > 0 && table(bandwidthTable(bandwidths), top)] },
  ];
}
