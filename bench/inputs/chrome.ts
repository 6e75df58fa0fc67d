import { writeRun } from './halo-run';

const EPOCH = 1_700_000_000;
const microseconds = (nanoseconds) => (nanoseconds / 1000).toFixed(3);
const stamp = (nanoseconds) =>
  `${EPOCH + Math.floor(nanoseconds / 1e9)}${microseconds(nanoseconds % 1e9).padStart(10, '0')}`;

function eventsOf({ rank, iteration, kernels, send, receive, next, message }) {
  const slice = ({ name, start, end }, category) =>
    `{"name":"${name}","cat":"${category}","ph":"X","ts":${stamp(start)},"dur":${microseconds(end - start)},"pid":${rank},"tid":0,"args":{"iteration":${iteration}}},\n`;
  const flow = (phase, pid, time) =>
    `{"name":"message","cat":"mpi","ph":"${phase}","ts":${stamp(time)},"pid":${pid},"tid":0,"id":${message},"bp":"e"},\n`;
  return [
    ...kernels.map((kernel) => slice(kernel, 'compute')),
    slice(send, 'mpi'),
    flow('s', rank, send.start),
    slice(receive, 'mpi'),
    flow('f', next.rank, next.receive.end - 1),
  ].join('');
}

export const writeChrome = (path, bytes, seed) =>
  writeRun(path, bytes, seed, {
    head: () => '{"traceEvents":[\n',
    render: (ranks) => ranks.map(eventsOf).join(''),
    tail: () => '{"name":"process_name","ph":"M","pid":0,"args":{"name":"root"}}\n]}\n',
  });
