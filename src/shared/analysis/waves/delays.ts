import type { Table } from '../../trace/table';

/** An interval that took much longer than its kind does, by its `amplitude`. `call` ends it. */
export const delaySchema = { location: 'i32', call: 'i32', start: 'f64', end: 'f64', amplitude: 'f64' } as const;

export type Delays = Table<typeof delaySchema>;

/** From when each delay counts. Messages posted inside its interval are late too, and none of those can be sooner. */
export const onsetsOf = ({ start, amplitude }: Delays): Float64Array =>
  start.map((time, delay) => time + amplitude[delay]);
