import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const WORTH_COLLECTING_BYTES = 32 << 20;

export function collectGarbage(): void {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
}

/** A thread keeps the temporary arrays of its last job until it allocates again, which may be never. */
export function freeingTemporaries<Result>(job: () => Result): Result {
  const before = getHeapStatistics().external_memory;
  try {
    return job();
  } finally {
    if (getHeapStatistics().external_memory - before > WORTH_COLLECTING_BYTES) setImmediate(collectGarbage);
  }
}
