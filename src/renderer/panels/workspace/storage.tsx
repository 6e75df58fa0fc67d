import { RefreshCw, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { sumOf } from '../../../shared/base/lists';
import type { TraceIdentity } from '../../../shared/rpc/protocol';
import { formatBytes } from '../../../shared/text/format';
import { attempt, host, useApp } from '../../store/app-store';
import { freeStoredTrace, listStoredTraces } from '../../store/worker/stored-traces';
import { Button, IconButton, Name } from '../../ui/controls';
import { type Column, DataTable } from '../../ui/data-table';
import { Answered } from '../../ui/empty';
import { useAnswer } from '../../ui/use-query';

/** A trace's index on the engine's disk, and the part of it that this window has stored. */
interface Row extends TraceIdentity {
  lastUsed: number;
  engineBytes: number;
  windowBytes: number;
}

async function listRows() {
  const [cache, stored] = await Promise.all([host.cache.cachedTraces(), listStoredTraces()]);
  const rows = new Map(
    cache.traces.map((trace): [string, Row] => [trace.id, { ...trace, engineBytes: trace.bytes, windowBytes: 0 }]),
  );
  for (const trace of stored)
    rows.set(trace.id, { ...trace, engineBytes: 0, ...rows.get(trace.id), windowBytes: trace.bytes });
  return { ...cache, rows: [...rows.values()] };
}

/** Sorts as it reads. */
const moment = new Intl.DateTimeFormat('sv-SE', { dateStyle: 'short', timeStyle: 'short' });

export default function Storage() {
  const [round, setRound] = useState(0);
  const tabs = useApp((state) => state.tabs);
  const open = new Set(tabs.flatMap((tab) => tab.sessions.map((session) => session.store.getState().identity?.id)));
  const answer = useAnswer(JSON.stringify([round, ...open]), listRows);
  const refresh = () => setRound((round) => round + 1);
  const free = (rows: Row[]) =>
    attempt(() =>
      Promise.all(rows.flatMap(({ id }) => [host.cache.freeCachedTrace(id), freeStoredTrace(id)])).finally(refresh),
    );
  const columns: Column<Row>[] = [
    { title: 'Trace', value: (row) => row.name },
    { title: 'Path', value: (row) => row.path },
    { title: 'Last used', value: (row) => moment.format(row.lastUsed), width: 142 },
    { title: 'Index', value: (row) => row.engineBytes, unit: 'bytes', bar: true, hint: 'In the cache folder' },
    {
      title: 'Window',
      value: (row) => row.windowBytes,
      unit: 'bytes',
      width: 90,
      hint: 'In this window’s own storage',
    },
    {
      title: 'Free',
      value: (row) => (open.has(row.id) ? 'Open' : ''),
      width: 60,
      render: (row) =>
        open.has(row.id) ? (
          <span className="faint">Open</span>
        ) : (
          <IconButton icon={Trash2} label={`Free ${row.name}`} onClick={() => free([row])} />
        ),
    },
  ];
  return (
    <Answered answer={answer}>
      {({ rows, folder, limit }) => {
        const closed = rows.filter((row) => !open.has(row.id));
        const used = sumOf(rows, (row) => row.engineBytes);
        return (
          <DataTable
            label="Cached traces"
            rows={rows}
            columns={columns}
            rowKey={(row) => row.id}
            sortBy="Index"
            empty="No trace is cached."
          >
            <Button disabled={closed.length === 0} onClick={() => free(closed)}>
              Free all that are closed
            </Button>
            <IconButton icon={RefreshCw} label="Refresh" onClick={refresh} />
            <span className="muted">
              <Name
                title={folder}
              >{`${formatBytes(used)} of at most ${formatBytes(limit)}. Freeing space does not remove bookmarks or views.`}</Name>
            </span>
          </DataTable>
        );
      }}
    </Answered>
  );
}
