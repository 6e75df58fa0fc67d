import { bounds, roofline, topDown } from './hardware';
import { modelThisRun, oscillate } from './oscillator';
import { programOutline, runProfile, runTotals } from './runs';
import { noise, readMeasurements, scalingModels } from './series-tasks';

export const modelQueries = { programOutline, runProfile, runTotals, roofline, topDown, bounds, modelThisRun };

export const modelTasks = { readMeasurements, scalingModels, noise, oscillate };
