import { expect, it } from 'vitest';
import { matchedLayer } from '../../src/shared/analysis/matching/matched-layer';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { excerptOf } from '../../src/shared/convert/excerpt';
import { playback } from '../../src/shared/convert/playback';
import { makeTrace } from '../support/made-trace';
import { seededRandom } from '../support/random';

/** "MPI_Send 3-3: send 7" for each call, where 7 is the tag. Events outside all calls get lines of their own. */
function playedCalls(trace) {
  const matched = new Analysis(trace, { clockCorrection: false }).layer(matchedLayer);
  const lines = [];
  let [now, open] = [0, null];
  const note = (text) => (open ? open.events : lines).push(text);
  const sink = {
    events: 0,
    at(time) {
      now = time;
      return sink;
    },
    enter(region) {
      open = { head: `${trace.definitions.regions[region].name} ${now}`, events: [] };
    },
    leave() {
      lines.push(`${open.head}-${now}: ${open.events.sort().join(', ')}`);
      open = null;
    },
    operations: {
      send: (_peer, _communicator, tag) => note(`send ${tag}`),
      receive: (_peer, _communicator, tag) => note(`receive ${tag}`),
      postReceive: () => note('post'),
      completeSend: () => note('sent'),
      collective: () => note('collective'),
    },
  };
  playback(trace, matched, excerptOf(trace, matched, {}))(0, sink);
  return lines;
}

it('keeps each message in its own call when calls of no length share a tick', () => {
  for (let seed = 0; seed < 100; seed++) {
    let expected = [];
    const program = (rank) => {
      const random = seededRandom(seed);
      const pending = [];
      expected = [];
      for (let tag = 0, now = 0; tag < 30 || pending.length > 0; tag++) {
        const [from, to] = [now, now + Number(random.below(6) === 0)];
        const log = (name, events) => expected.push(`MPI_${name} ${from}-${to}: ${events}`);
        const kind = tag < 30 ? random.below(6) : 5;
        now = to;
        if (kind === 0) {
          rank.send(from, to, 1, tag);
          log('Send', `send ${tag}`);
        } else if (kind === 1) {
          rank.receive(from, to, 1, tag);
          log('Recv', `receive ${tag}`);
        } else if (kind === 2) {
          rank.isend(from, to, tag, 1, tag);
          pending.push([tag]);
          log('Isend', `send ${tag}`);
        } else if (kind === 3) {
          rank.irecv(from, to, tag);
          pending.push([tag, 1, tag]);
          log('Irecv', 'post');
        } else if (kind === 4) {
          rank.collective('barrier', from, to);
          log('Barrier', 'collective');
        } else if (pending.length > 0) {
          const done = pending.splice(random.below(pending.length), 2);
          rank.waitall(from, to, ...done);
          log(
            'Waitall',
            done
              .map(([request, peer]) => (peer ? `receive ${request}` : 'sent'))
              .sort()
              .join(', '),
          );
        }
      }
    };
    const trace = makeTrace([program, (rank) => rank.call('main', 0, 1)]);
    expect(playedCalls(trace), `Seed ${seed}`).toEqual(expected);
  }
});

it('passes over an empty call of no length', () => {
  const program = (rank) => {
    rank.call('MPI_Send', 2, 2);
    rank.send(2, 5, 1, 7);
  };
  expect(playedCalls(makeTrace([program, (rank) => rank.receive(0, 6, 0, 7)]))).toEqual([
    'MPI_Send 2-2: ',
    'MPI_Send 2-5: send 7',
  ]);
});
