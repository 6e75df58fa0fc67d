import type { Measurements } from '../../models/measurements';
import { measureNoise } from '../../models/noise';
import { fitModels, type ModelOptions } from '../../models/scaling/models';
import type { TextFile } from '../../text/decode-text';
import { defineTask } from '../task';

// A series may have more runs than should be open at once, so each run is asked for its profile, and these take no trace.

export const readMeasurements = defineTask({
  needs: {},
  run: async (_, { files }: { files: TextFile[] }) =>
    (await import('../../models/inputs/read-measurements')).readMeasurements(files),
});

export const scalingModels = defineTask({
  needs: {},
  run: (_, { measurements, ...options }: { measurements: Measurements } & ModelOptions) =>
    fitModels(measurements, options),
});

export const noise = defineTask({
  needs: {},
  run: (_, { measurements }: { measurements: Measurements }) => measureNoise(measurements),
});
