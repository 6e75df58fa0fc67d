import { describe, expect, it } from 'vitest';
import { pajeHead } from '../../bench/inputs/paje';
import { callsOf, defectsOf, messagesOf, openContent, samplesOf } from './read';

const define = (kind, id, fields) =>
  `%EventDef Paje${kind} ${id}\n${fields.map((field) => `%${field} string\n`).join('')}%EndEventDef\n`;
const ranks = `${pajeHead}3 0 b 1 0 rank-10\n3 0 a 1 0 "rank-2"\n`;

describe('Pajé', () => {
  it('shows the gaps between MPI calls as computation, and keeps the order of equal times', async () => {
    const trace = await openContent(`${ranks}5 1 2 a PMPI_Isend
7 1 3 0 PTP a 1_2_5_1
6 1 2 a
5 1 2 a PMPI_Wait
6 2 2 a
5 0.5 2 b PMPI_Recv # out of order
8 3 3 0 PTP b 1_2_5_1
6 3 2 b
4 4 1 a
4 3 1 b
`);
    expect(callsOf(trace, 1e9)).toEqual([
      ['computing 0-1', 'MPI_Isend 1-1', 'MPI_Wait 1-2', 'computing 2-4'],
      ['computing 0-0.5', 'MPI_Recv 0.5-3'],
    ]);
    expect([messagesOf(trace, 1e9), trace.paged('sends').tag.get(0), defectsOf(trace)]).toEqual([['0@1 > 1@3'], 5, {}]);
  });

  it('keeps the order of equal times although a later event lies between them', async () => {
    const trace = await openContent(`${ranks}5 0 2 a x\n6 1 2 a\n5 1 2 a y\n6 1 2 a\n6 2 2 a\n5 1 2 a z\n`);
    expect([callsOf(trace, 1e9)[0], defectsOf(trace)]).toEqual([['x 0-1', 'y 1-1', 'z 1-2'], {}]);
  });

  it('joins links that end before they start in the file, and reports those with one end', async () => {
    const trace = await openContent(
      `${ranks}8 2 3 0 v b k\n8 4 3 0 v b k\n7 1 3 0 v a k\n7 3 3 0 v a k\n7 5 3 0 v a other\n`,
    );
    expect([messagesOf(trace, 1e9), defectsOf(trace)]).toEqual([['0@1 > 1@2', '0@3 > 1@4'], { unmatchedLink: 1 }]);
  });

  it('reads old field names, set states, a second type of state, and variables', async () => {
    const trace = await openContent(
      pajeHead +
        define('SetState', 'set', ['Time', 'Container', 'EntityType', 'Value']) +
        define('DefineVariableType', 'var', ['Name', 'ContainerType']) +
        define('AddVariable', 'add', ['Time', 'Type', 'Container', 'Value']) +
        '0 P 0 Process\n1 S P State\n1 Q P Phase\nvar load P\n3 0 p P 0 one\n' +
        'set 0 p S "a b"\n5 1 S p inner\nset 2 p S c\nset 1 p Q phase\nadd 1 load p 2\nadd 3 load one 0.5\n',
    );
    expect(callsOf(trace, 1e9)).toEqual([['a b 0-2', 'a b/inner 1-2', 'c 2-3'], ['phase 1-3']]);
    expect([samplesOf(trace), defectsOf(trace)]).toEqual([['load=2', 'load=2.5'], {}]);
  });

  it('leaves collectives unmatched if the ranks differ in them', async () => {
    const trace = await openContent(`${ranks}5 1 2 a PMPI_Barrier\n6 2 2 a\n5 1 2 b PMPI_Bcast\n6 2 2 b\n`);
    expect([trace.definitions.communicators[1].members.length, defectsOf(trace)]).toEqual([0, {}]);
  });
});
