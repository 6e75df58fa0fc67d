import { describe, expect, it } from 'vitest';
import { Layers, MANY_EVENTS } from '../../src/main/engine/layers';
import { clockLayer } from '../../src/shared/analysis/clocks/clock-layer';
import { healthLayer } from '../../src/shared/analysis/health/health-layer';
import { communicationLayer } from '../../src/shared/analysis/matching/communication-layer';
import { matchedLayer } from '../../src/shared/analysis/matching/matched-layer';
import { defaultOptions } from '../../src/shared/analysis/options';

/** Layers whose jobs are only noted. Each gives a result that could be the clocks'. */
function setUp({ events = MANY_EVENTS, map = {} } = {}) {
  const jobs = [];
  const run = async (job, { name }, { priority }) => job === 'computeLayer' && jobs.push({ name, priority }) && { map };
  const layers = new Layers('no-folder', 'test', { helpers: 0, run }, { inline: true });
  const get = async (layer) => {
    await layers.get(layer, { events, manifest: new Uint8Array(1) }, defaultOptions);
    await new Promise((resolve) => setTimeout(resolve, 20));
  };
  return { get, jobsOf: (layer) => jobs.filter(({ name }) => name === layer.name) };
}

it('computes what the timeline needs before what only panels show', async () => {
  const { get, jobsOf } = setUp({ events: 1 });
  await get(healthLayer);
  expect(jobsOf(matchedLayer)[0].priority).toBeGreaterThan(jobsOf(healthLayer)[0].priority);
});

describe('a layer that its readers supersede', () => {
  it.each([
    ['is released once they have all run', {}, communicationLayer, 2],
    ['stays while one has yet to run', {}, clockLayer, 1],
    ['stays in a smaller trace', { events: MANY_EVENTS - 1 }, communicationLayer, 1],
    ['stays if they share its memory', { map: null }, communicationLayer, 1],
  ])('%s', async (_, trace, reader, computed) => {
    const { get, jobsOf } = setUp(trace);
    await get(reader);
    await get(matchedLayer);
    expect(jobsOf(matchedLayer)).toHaveLength(computed);
  });
});
