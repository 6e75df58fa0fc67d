import { indexInMemory } from '../../src/shared/index/memory-index';
import { emptyDefinitions, NONE } from '../../src/shared/trace/definitions';
import { classifyRegion } from '../../src/shared/trace/regions';
import { collectiveOperations } from '../../src/shared/trace/tables';

export const WORLD = 0;

/** Shorthands over the builder, with regions by name. */
function script(builder, definitions, regionOf) {
  const { operations } = builder;
  const call = (name, from, to, inside = () => {}) => {
    builder.at(from).enter(regionOf(name));
    inside();
    builder.at(to).leave();
  };
  const ending = (name, from, to, atEnd) => call(name, from, to, () => atEnd(builder.at(to)));
  return {
    builder,
    definitions,
    regionOf,
    call,
    send: (from, to, peer, tag = 0, bytes = 8) =>
      call('MPI_Send', from, to, () => operations.send(peer, WORLD, tag, bytes)),
    receive: (from, to, peer, tag = 0) => ending('MPI_Recv', from, to, () => operations.receive(peer, WORLD, tag)),
    isend: (from, to, request, peer, tag = 0, bytes = 8) =>
      call('MPI_Isend', from, to, () => operations.send(peer, WORLD, tag, bytes, request)),
    irecv: (from, to, request) => call('MPI_Irecv', from, to, () => operations.postReceive(request)),
    /** Completes `[request]` for a send, and `[request, peer, tag?]` for a receive. */
    waitall: (from, to, ...completions) =>
      ending('MPI_Waitall', from, to, () => {
        for (const [request, peer, tag = 0] of completions) {
          if (peer === undefined) operations.completeSend(request);
          else operations.receive(peer, WORLD, tag, request);
        }
      }),
    collective: (operation, from, to, { root = NONE, communicator = WORLD, sent = 8, received = 8 } = {}) =>
      ending(`MPI_${operation[0].toUpperCase()}${operation.slice(1)}`, from, to, () =>
        operations.collective(collectiveOperations.indexOf(operation), communicator, root, sent, received),
      ),
  };
}

/**
 * A trace in memory from one function for each rank, or a list of functions for a rank's threads:
 *
 *     makeTrace([(r) => r.send(4, 5, 1), (r) => r.receive(1, 6, 0)])
 *
 * `define` may add to the definitions before any event is read.
 */
export function makeTrace(ranks, { ticksPerSecond = 1, define = (_definitions) => {} } = {}) {
  const definitions = emptyDefinitions('test', ticksPerSecond);
  const programs = ranks.flatMap((threads, rank) => {
    const list = [threads].flat();
    definitions.processes.push({
      name: `Rank ${rank}`,
      node: NONE,
      firstLocation: definitions.locations.length,
      locationCount: list.length,
    });
    for (const thread of list.keys()) definitions.locations.push({ name: `Thread ${thread}`, rank, kind: 'thread' });
    return list;
  });
  definitions.communicators.push({ name: 'MPI_COMM_WORLD', kind: 'processes', members: Int32Array.from(ranks.keys()) });
  define(definitions);

  const indexes = new Map(definitions.regions.map(({ name }, region) => [name, region]));
  const regionOf = (name) => {
    if (!indexes.has(name)) indexes.set(name, definitions.regions.push(classifyRegion(name)) - 1);
    return indexes.get(name);
  };
  const read = (location, builder) => programs[location](script(builder, definitions, regionOf));
  // The first pass only collects the regions, which the builder needs beforehand. So programs must not keep state.
  const ignoring = new Proxy(() => {}, { get: () => ignoring, apply: () => ignoring });
  for (const location of programs.keys()) read(location, ignoring);
  return indexInMemory(definitions, read);
}
