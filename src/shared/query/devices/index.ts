import { type DeviceReport, deviceTimeLayer } from '../../analysis/device-time/device-time-layer';
import { defineQuery } from '../../analysis/layer';

/** How each device spent the whole run and each step, what launched its kernels, and how fast it communicated. */
const deviceReport = defineQuery({
  needs: { deviceTime: deviceTimeLayer },
  run: ({ deviceTime }, _: Record<string, never>): DeviceReport => deviceTime,
});

export const deviceQueries = { deviceReport };
