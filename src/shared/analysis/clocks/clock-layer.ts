import type { ClockMap } from '../../trace/clock-map';
import { defineLayer } from '../layer';

export interface Clocks {
  /** Null if nothing needed correcting. */
  map: ClockMap | null;
}

/** Every layer and query gets its trace on these clocks, unless `clockCorrection` is off. */
export const clockLayer = defineLayer({
  name: 'clocks',
  needs: {},
  rawTimes: true,
  stored: true,
  compute: (): Clocks => ({ map: null }),
});
