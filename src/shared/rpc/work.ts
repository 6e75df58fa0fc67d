import { clockLayer } from '../analysis/clocks/clock-layer';
import type { Layer, Query } from '../analysis/layer';
import { type QueryName, queries } from '../query/registry/queries';
import type { Task } from '../query/task';
import { type TaskName, tasks } from './tasks';

// Functions cannot cross threads, so jobs name their query, task or layer.

export type WorkName = QueryName | TaskName;

const asTask = (query: Query<unknown, unknown>): Task<unknown, unknown> => ({
  needs: query.needs,
  argumentOf: query.argumentOf,
  run: ([input], parameters) => query.run(input, parameters),
});

const work = new Map<string, Task<unknown, unknown>>([
  ...Object.entries<Query<unknown, unknown>>(queries).map(([name, query]) => [name, asTask(query)] as const),
  ...Object.entries<Task<unknown, unknown>>(tasks),
]);

const layers = new Map<string, Layer<unknown>>();

function collect(layer: Layer<unknown>): void {
  if (layers.get(layer.name) === layer) return;
  if (layers.has(layer.name)) throw new Error(`Two layers are named ${layer.name}.`);
  layers.set(layer.name, layer);
  Object.values(layer.needs).forEach(collect);
}

[clockLayer, ...[...work.values()].flatMap(({ needs }) => Object.values(needs))].forEach(collect);

function named<Value>(map: Map<string, Value>, name: string): Value {
  const value = map.get(name);
  if (!value) throw new Error(`Nothing is called ${name}.`);
  return value;
}

export const workNamed = (name: WorkName) => named(work, name);
export const layerNamed = (name: string) => named(layers, name);

// A Set's iterator visits what is added meanwhile.
const neededToDraw = new Set([...layers.values()].filter(({ drawn }) => drawn));
for (const { needs } of neededToDraw) for (const need of Object.values(needs)) neededToDraw.add(need);

/** Whether the timeline waits for it. */
export const isNeededToDraw = (layer: Layer<unknown>): boolean => neededToDraw.has(layer);
