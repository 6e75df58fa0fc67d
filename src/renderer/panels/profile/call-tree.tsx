import { useMemo } from 'react';
import { type Column, DataTable } from '../../ui/data-table';
import { Answered } from '../../ui/empty';
import type { PanelProps } from '../panel';
import { NOTHING_RAN } from './parts';
import { type PathTree, useCallPaths } from './use-call-paths';
import { metricColumn } from './use-metric';

function tableOf({ nodes, childrenOf, nameOf, colourOf }: PathTree, unit: string, bottomUp: boolean) {
  const { key, calls, inclusive, exclusive } = nodes;
  const total = metricColumn(unit, bottomUp ? 'Exclusive' : 'Inclusive', (node: number) => inclusive[node]);
  const hint = bottomUp
    ? 'The exclusive time of the top function, counted only where it was called through these callers'
    : 'With the functions that it calls';
  const columns: Column<number>[] = [
    { title: bottomUp ? 'Function and its callers' : 'Call path', value: nameOf, colour: colourOf, isName: true },
    { ...total, bar: true, hint },
    {
      title: 'Share',
      value: (node) => (inclusive[0] ? inclusive[node] / inclusive[0] : null),
      unit: 'share',
      width: 92,
    },
    ...(bottomUp ? [] : [{ ...metricColumn(unit, 'Exclusive', (node: number) => exclusive[node]), bar: true }]),
    {
      title: 'Calls',
      value: (node) => calls[node],
      unit: 'number',
      width: 96,
      hint: 'The calls that began in the range',
    },
  ];
  return { rows: childrenOf(0), columns, childrenOf, rowKey: (node: number) => key[node], sortBy: total.title };
}

export default function CallTree({ session }: PanelProps) {
  const { answer, bottomUp, unit, controls, lead } = useCallPaths(session);
  const table = useMemo(() => answer.data && tableOf(answer.data, unit, bottomUp), [answer.data, unit, bottomUp]);
  return (
    <Answered answer={answer}>
      {(tree) =>
        table && (
          <DataTable
            {...table}
            label="Call tree"
            expandedDepth={bottomUp ? 0 : 3}
            empty={NOTHING_RAN}
            onRowClick={(node) => lead(tree, node)}
          >
            {controls}
          </DataTable>
        )
      }
    </Answered>
  );
}
