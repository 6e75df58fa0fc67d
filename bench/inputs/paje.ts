import { inTimeOrder, RANKS, writeRun } from './halo-run';

const definitions = [
  'DefineContainerType Alias Type Name',
  'DefineStateType Alias Type Name',
  'DefineLinkType Alias Type StartContainerType EndContainerType Name',
  'CreateContainer Time Alias Type Container Name',
  'DestroyContainer Time Type Name',
  'PushState Time Type Container Value',
  'PopState Time Type Container',
  'StartLink Time Type Container Value StartContainer Key',
  'EndLink Time Type Container Value EndContainer Key',
].map((words, id) => {
  const [kind, ...fields] = words.split(' ');
  const columns = fields.map((field) => `% ${field} ${field === 'Time' ? 'date' : 'string'}\n`);
  return `%EventDef Paje${kind} ${id}\n${columns.join('')}%EndEventDef\n`;
});

/** Events 3 to 8 create, destroy, push, pop, and start and end a link. Type 1 is a rank, 2 a state and 3 a link. */
export const pajeHead = `${definitions.join('')}0 1 0 MPI\n1 2 1 MPI_STATE\n2 3 0 1 1 MPI_LINK\n`;

const line = (id, time, rest) => [time, `${id} ${(time / 1e9).toFixed(9)} ${rest}\n`];
const forEachRank = (text) => Array.from({ length: RANKS }, (_, rank) => text(rank)).join('');

function linesOf({ rank, kernels, send, receive, next, message }) {
  const call = ({ name, start, end }) => [line(5, start, `2 ${rank + 1} ${name}`), line(6, end, `2 ${rank + 1}`)];
  const key = `${rank + 1}_${next.rank + 1}_0_${message}`;
  return [
    ...[...kernels, send, receive].flatMap(call),
    line(7, send.start + 1, `3 0 PTP ${rank + 1} ${key}`),
    line(8, next.receive.end - 1, `3 0 PTP ${next.rank + 1} ${key}`),
  ];
}

export function writePaje(path, bytes, seed) {
  // Ranks drift apart, and pj_dump wants the whole file in time order.
  let held = [];
  return writeRun(path, bytes, seed, {
    head: () => pajeHead + forEachRank((rank) => `3 0 ${rank + 1} 1 0 "rank-${rank}"\n`),
    render(ranks) {
      const safe = Math.min(...ranks.map(({ receive }) => receive.end));
      const lines = [...held, ...ranks.flatMap(linesOf)];
      held = lines.filter(([time]) => time > safe);
      return inTimeOrder(lines.filter(([time]) => time <= safe)).join('');
    },
    tail: (end) => inTimeOrder(held).join('') + forEachRank((rank) => line(4, end, `1 ${rank + 1}`)[1]),
  });
}
