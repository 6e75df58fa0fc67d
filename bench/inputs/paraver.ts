import { functions, inTimeOrder, RANKS, writeRun } from './halo-run';

const threadOf = (rank) => `${rank + 1}:1:${rank + 1}:1`;
const values = new Map(functions.map((name, index) => [name, index + 1]));

/** As Extrae writes them, with two hardware counters at each enter and leave. */
function linesOf({ rank, kernels, send, receive, next }) {
  const thread = threadOf(rank);
  const state = (start, end, id) => [start, `1:${thread}:${start}:${end}:${id}\n`];
  const event = (time, type, value) => [
    time,
    `2:${thread}:${time}:${type}:${value}:42000050:${time % 99_991}:42000059:${time % 49_999}\n`,
  ];
  const call = ({ start, end }, type, value) => [event(start, type, value), event(end, type, 0)];
  return [
    state(kernels[0].start - 50, send.start, 1),
    ...kernels.flatMap((kernel) => call(kernel, 60000019, values.get(kernel.name))),
    state(send.start, send.end, 4),
    ...call(send, 50000001, 1),
    state(send.end, receive.start, 1),
    state(receive.start, receive.end, 3),
    ...call(receive, 50000001, 2),
    [
      send.end,
      `3:${thread}:${send.start}:${send.end}:${threadOf(next.rank)}:${next.receive.start}:${next.receive.end}:1024:0\n`,
    ],
  ];
}

export const writeParaver = (path, bytes, seed) =>
  writeRun(path, bytes, seed, {
    head: (end) =>
      `#Paraver (01/01/2025 at 12:00):${String(end).padStart(16, '0')}_ns:1(${RANKS}):1:${RANKS}(${Array(RANKS).fill('1:1')}),0\n`,
    render: (ranks) => inTimeOrder(ranks.flatMap(linesOf)).join(''),
  });
