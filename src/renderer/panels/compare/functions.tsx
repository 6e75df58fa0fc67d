import { useMemo } from 'react';
import { functionChangesTable, operatorChangesTable, unpairedTable } from '../../../shared/sections/comparison-tables';
import { DataTable } from '../../ui/data-table';
import type { PageProps } from './page';

export function Functions({ comparison, choice }: PageProps) {
  const { basis, ...table } = useMemo(() => functionChangesTable(comparison), [comparison]);
  return (
    <DataTable {...table}>
      {choice}
      <span className="muted">{basis}</span>
    </DataTable>
  );
}

export function Operators({ comparison, choice }: PageProps) {
  const table = useMemo(() => operatorChangesTable(comparison), [comparison]);
  return (
    <DataTable {...table}>
      {choice}
      <span className="muted">Sums over all GPUs</span>
    </DataTable>
  );
}

export function Unpaired({ comparison, choice }: PageProps) {
  const table = useMemo(() => unpairedTable(comparison), [comparison]);
  const { unpairedLocations } = comparison;
  return (
    <DataTable {...table}>
      {choice}
      {unpairedLocations.some(Boolean) && (
        <span className="muted">
          Threads without a twin: {unpairedLocations[0]} in A, {unpairedLocations[1]} in B
        </span>
      )}
    </DataTable>
  );
}
