import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { seededRandom } from '../support/random';
import {
  callsOf,
  contentOf,
  defectsOf,
  messagesOf,
  openContent,
  openFiles,
  reportOf,
  samplesOf,
  shuffled,
} from './read';

const head = '#Paraver (01/01/25 at 12:00):20:1(2):1:2(1:1,1:1),1\nc:1:4:2:1:2\n';
const lines = `1:1:1:1:1:0:5:1
2:1:1:1:1:1:60000019:1:42000050:10
2:1:1:1:1:5:50000001:3
2:1:1:1:1:5:50000001:0:42000050:5
3:1:1:1:1:5:5:2:1:2:1:2:8:64:9
1:1:1:1:1:5:7:12
1:1:1:1:1:7:10:1
2:1:1:1:1:10:60000019:0
2:1:1:1:1:10:50000002:7:50100001:0:50100002:8:50100004:4
1:1:1:1:1:10:20:13
2:1:1:1:1:20:50000002:0
1:2:1:2:1:0:2:2
1:2:1:2:1:2:8:3
2:2:1:2:1:2:50000001:2
2:2:1:2:1:8:50000001:0
1:2:1:2:1:8:15:1
2:2:1:2:1:15:50000002:7:50100001:8:50100003:1:50100004:4
1:2:1:2:1:15:20:13
2:2:1:2:1:20:50000002:0`.split('\n');
const textOf = (records) => `${head}${records.join('\n')}\n`;

describe('Paraver', () => {
  it('lays states beneath calls, and names both from the files beside it', async () => {
    const trace = await openFiles({
      'run.prv.gz': gzipSync(textOf(lines)),
      'run.pcf':
        'EVENT_TYPE\r\n0  60000019  User function\r\nVALUES\r\n1\tso..ve [solve]\r\n\r\nEVENT_TYPE\r\n7 42000050 PAPI_TOT_INS [Instr]\r\n',
      'run.row': 'LEVEL THREAD SIZE 2\nleft\nright\n',
    });
    expect(callsOf(trace)).toEqual([
      ['Running 0-1', 'solve 1-10', 'solve/MPI_Isend 5-5', 'solve/I/O 5-7', 'MPI_Bcast 10-20'],
      ['Not created 0-2', 'MPI_Recv 2-8', 'Running 8-15', 'MPI_Bcast 15-20'],
    ]);
    expect(trace.definitions.locations.map(({ name }) => name)).toEqual(['left', 'right']);
    expect([messagesOf(trace), samplesOf(trace), defectsOf(trace)]).toEqual([
      ['0@5 > 1@8'],
      ['PAPI_TOT_INS=10', 'PAPI_TOT_INS=15'],
      {},
    ]);
    const { waits, efficiency } = reportOf(trace);
    expect(waits.lateSender).toBeCloseTo(3e-6, 12);
    expect(waits.lateBroadcast).toBeCloseTo(5e-6, 12);
    expect(efficiency.parallel).toBeCloseTo(7.5 / 20, 12);
  });

  it('gives the same result in any order', async () => {
    const expected = contentOf(await openContent(textOf(lines)));
    for (let seed = 0; seed < 20; seed++)
      expect(contentOf(await openContent(textOf(shuffled(lines, seededRandom(seed)))))).toEqual(expected);
  });
});
