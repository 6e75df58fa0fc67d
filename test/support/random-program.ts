import { NONE } from '../../src/shared/trace/definitions';
import { makeTrace, WORLD } from './made-trace';
import { seededRandom } from './random';

const REVERSED_PART = 1;
const OPERATIONS = ['barrier', 'allreduce', 'bcast', 'reduce', 'scan'];

/**
 * A run of a random MPI program that could have happened: nothing ends before its cause. Beside the `trace` comes
 * what it was made from, for brute-force checks:
 *
 * - `calls`, by rank and in order: `{ rank, name, enter, leave, received, sent, collective }`. `received` and `sent`
 *   list the messages that the call completed.
 * - `messages`: `{ from, to, tag, send, post }`, where `send` and `post` are the calls that posted the two sides.
 * - A `collective` is `{ operation, root, members }`, with the members' calls in communicator order.
 */
export function randomProgram(seed, { ranks = 2 + (seed % 5), steps = 40 } = {}) {
  const random = seededRandom(seed);
  const world = Array.from({ length: ranks }, (_, rank) => rank);
  const communicators = [world, world.slice(ranks > 2 ? 1 : 0).reverse()];
  const calls = world.map(() => []);
  const pending = world.map(() => []);
  const messages = [];

  const enter = (rank, name, write = (r, call) => r.call(name, call.enter, call.leave)) => {
    const time = calls[rank].at(-1)?.leave ?? random.below(5);
    const call = {
      rank,
      name,
      enter: time,
      leave: time + 1 + random.below(2),
      received: [],
      sent: [],
      collective: null,
      write,
    };
    calls[rank].push(call);
    return call;
  };
  const block = (call, cause) => {
    call.leave = Math.max(call.leave, cause.enter + 1 + random.below(2));
  };
  const complete = (call, message) => {
    const receiving = call.rank === message.to;
    (receiving ? call.received : call.sent).push(message);
    if (receiving) block(call, message.send);
    else if (message.rendezvous) block(call, message.post);
  };

  const work = (rank) => {
    enter(rank, 'fgh'[random.below(3)]).leave += random.below(random() < 0.2 ? 60 : 12);
  };

  const communicate = () => {
    const from = random.below(ranks);
    const to = (from + 1 + random.below(ranks - 1)) % ranks;
    const tag = random.below(2);
    const request = messages.length;
    const [sendBlocks, receiveBlocks] = [random() < 0.4, random() < 0.4];
    const send = sendBlocks
      ? enter(from, 'MPI_Send', (r, call) => r.send(call.enter, call.leave, to, tag))
      : enter(from, 'MPI_Isend', (r, call) => r.isend(call.enter, call.leave, request, to, tag));
    const post = receiveBlocks
      ? enter(to, 'MPI_Recv', (r, call) => r.receive(call.enter, call.leave, from, tag))
      : enter(to, 'MPI_Irecv', (r, call) => r.irecv(call.enter, call.leave, request));
    const message = { from, to, tag, request, send, post, rendezvous: random() < 0.5 };
    messages.push(message);
    if (sendBlocks) complete(send, message);
    else pending[from].push(message);
    if (receiveBlocks) complete(post, message);
    else pending[to].push(message);
  };

  const wait = (rank, share) => {
    const done = pending[rank].filter(() => random() < share);
    if (done.length === 0) return;
    pending[rank] = pending[rank].filter((message) => !done.includes(message));
    const completions = done.map(({ request, from, to, tag }) => (to === rank ? [request, from, tag] : [request]));
    const waitall = enter(rank, 'MPI_Waitall', (r, call) => r.waitall(call.enter, call.leave, ...completions));
    for (const message of done) complete(waitall, message);
  };

  const collective = () => {
    const communicator = random() < 0.6 ? WORLD : REVERSED_PART;
    const group = communicators[communicator];
    const operation = OPERATIONS[random.below(OPERATIONS.length)];
    const root = operation === 'bcast' || operation === 'reduce' ? group[random.below(group.length)] : NONE;
    const name = `MPI_${operation[0].toUpperCase()}${operation.slice(1)}`;
    const write = (r, call) => r.collective(operation, call.enter, call.leave, { root, communicator });
    const members = group.map((rank) => enter(rank, name, write));
    for (const call of members) {
      call.collective = { operation, root, members };
      for (const cause of neededBy(call)) block(call, cause);
    }
  };

  const together = (name) => {
    const members = world.map((rank) => enter(rank, name));
    for (const call of members) for (const cause of members) block(call, cause);
  };

  together('MPI_Init');
  for (let step = 0; step < steps; step++) {
    const choice = random();
    if (choice < 0.35) work(random.below(ranks));
    else if (choice < 0.72) communicate();
    else if (choice < 0.9) wait(random.below(ranks), 0.7);
    else collective();
  }
  for (const rank of world) {
    wait(rank, 1);
    work(rank);
  }
  together('MPI_Finalize');

  const programs = calls.map(
    (list) => (r) =>
      r.call('main', list[0].enter, list.at(-1).leave, () => {
        for (const call of list) call.write(r, call);
      }),
  );
  const define = (definitions) =>
    definitions.communicators.push({
      name: 'part',
      kind: 'processes',
      members: Int32Array.from(communicators[REVERSED_PART]),
    });
  return { trace: makeTrace(programs, { define }), calls, messages };
}

/** The calls of a collective that one member cannot finish without. */
export function neededBy(call) {
  const { operation, root, members } = call.collective;
  if (operation === 'bcast') return members.filter((member) => member.rank === root);
  if (operation === 'reduce') return call.rank === root ? members : [];
  return operation === 'scan' ? members.slice(0, members.indexOf(call)) : members;
}
