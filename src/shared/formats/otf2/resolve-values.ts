import { type Definitions, NONE } from '../../trace/definitions';
import type { GlobalDefinitions } from './global-definitions';

/** The ids that counters, attributes, parameters and files use, with their indexes. */
export interface ValueIds {
  metrics: Map<number, { counter: number; scale: number }[]>;
  attributes: Map<number, number>;
  parameters: Map<number, number>;
  /** Into `Definitions.strings`. */
  strings: Map<number, number>;
  sourceLines: Map<number, number>;
  ioHandles: Map<number, number>;
}

const ACCUMULATED = 0;
const SINCE_LAST_SAMPLE = 2;

function resolveMetrics(all: GlobalDefinitions, definitions: Definitions): ValueIds['metrics'] {
  const counters = new Map<string, number>();
  const countersOf = (metricClass: number, suffix: string) =>
    (all.metricClasses.get(metricClass) ?? []).map((id) => {
      const { name = NONE, unit = NONE, mode = 0, scale = 1 } = all.metricMembers.get(id) ?? {};
      const fullName = (all.text(name) || `metric ${id}`) + suffix;
      const counter =
        counters.get(fullName) ??
        definitions.counters.push({
          name: fullName,
          unit: all.text(unit),
          accumulated: (mode & 15) === ACCUMULATED,
          coversPast: mode >> 4 === SINCE_LAST_SAMPLE,
        }) - 1;
      counters.set(fullName, counter);
      return { counter, scale };
    });

  const metrics = new Map([...all.metricClasses.keys()].map((id) => [id, countersOf(id, '')]));
  // One location may record the same class for several things, such as sockets. Those must not mix.
  const seen = new Map<string, number>();
  for (const [id, { metricClass, recorder }] of all.metricInstances) {
    const count = (seen.get(`${metricClass} ${recorder}`) ?? 0) + 1;
    seen.set(`${metricClass} ${recorder}`, count);
    metrics.set(id, countersOf(metricClass, count > 1 ? ` #${count}` : ''));
  }
  return metrics;
}

/** Adds the counters, attribute names and strings. */
export function resolveValues(all: GlobalDefinitions, definitions: Definitions): ValueIds {
  const append = <T>(source: Map<number, T>, target: string[], text: (value: T) => string) =>
    new Map([...source].map(([id, value]) => [id, target.push(text(value)) - 1]));
  const { attributeNames, strings } = definitions;
  return {
    metrics: resolveMetrics(all, definitions),
    attributes: append(all.attributes, attributeNames, (name) => all.text(name)),
    parameters: append(all.parameters, attributeNames, (name) => all.text(name)),
    strings: append(all.strings, strings, (text) => text),
    sourceLines: append(all.sourceLines, strings, ({ file, line }) => `${all.text(file)}:${line}`),
    ioHandles: append(all.ioHandles, strings, ({ name, file }) => all.text(all.ioFiles.get(file) ?? name)),
  };
}
