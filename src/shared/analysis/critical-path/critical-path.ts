import type { Table } from '../../trace/table';

/**
 * The pieces of the critical path in time order, each a stretch of one location without waiting. `wait` is the row
 * of `waits` that ends where the piece begins, and so links it to the piece before, or NONE. Where a fork or a
 * launch links them instead, `dependency` is its row of `dependencies`.
 */
export const pathSegmentSchema = {
  location: 'i32',
  start: 'time',
  end: 'time',
  wait: 'i32',
  dependency: 'i32',
} as const;

export type CriticalPath = Table<typeof pathSegmentSchema>;
