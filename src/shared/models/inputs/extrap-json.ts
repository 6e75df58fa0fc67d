import { z } from 'zod';
import { InputError } from '../../base/input-error';
import { at, type Collector, DEFAULT_METRIC, plainNumber, WHOLE_PROGRAM } from './collector';

const number = z.union([z.number(), z.string().trim().transform(plainNumber).pipe(z.number())], 'it must be a number');
const numbers = z.union([z.array(number), number.transform((value) => [value])], 'it must be one or more numbers');

const documentSchema = z.object({
  parameters: z.array(z.string()),
  measurements: z.record(z.string(), z.record(z.string(), z.array(z.object({ point: numbers, values: numbers })))),
});

const named = z.array(z.object({ id: z.number(), name: z.string() }));
const pair = z.object({ parameter_id: z.number(), parameter_value: number });

/** The older form, whose parts refer to each other by ids. */
const linkedSchema = z.object({
  parameters: named,
  metrics: named,
  callpaths: named,
  coordinates: z.array(z.object({ id: z.number(), parameter_value_pairs: z.array(pair) })),
  measurements: z.array(
    z.object({ callpath_id: z.number(), coordinate_id: z.number(), metric_id: z.number(), value: numbers }),
  ),
});

const lineSchema = z.object({
  params: z.record(z.string(), number),
  callpath: z.string().nullish(),
  metric: z.string().nullish(),
  value: numbers,
});

function checked<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const [{ path, message }] = error.issues;
  throw new InputError(`"${path.join('.')}" is not as Extra-P writes it (${message}).`);
}

function parsed(text: string): unknown {
  try {
    // TaLPas puts semicolons between its fields.
    return JSON.parse(text.includes(';') ? text.replace(/("(?:[^"\\]|\\.)*")|;/g, (_, string) => string ?? ',') : text);
  } catch (error) {
    throw new InputError(`it is not valid JSON (${(error as Error).message}).`);
  }
}

function addRecord(record: unknown, collector: Collector): void {
  const { params, callpath, metric, value } = checked(lineSchema, {
    params: Object(record).parameters,
    ...Object(record),
  });
  const point = collector.point(Object.keys(params), Object.values(params));
  for (const each of value) collector.add(point, callpath ?? WHOLE_PROGRAM, metric ?? DEFAULT_METRIC, each);
}

function finder<Entry extends { id: number }>(entries: Entry[], kind: string): (id: number) => Entry {
  const byId = new Map(entries.map((entry) => [entry.id, entry]));
  return (id) => {
    const entry = byId.get(id);
    if (entry) return entry;
    throw new InputError(`none of its ${kind} has the id ${id}.`);
  };
}

function addLinked(document: z.output<typeof linkedSchema>, collector: Collector): void {
  const [parameter, metric, callpath] = (['parameters', 'metrics', 'callpaths'] as const).map((kind) =>
    finder(document[kind], kind),
  );
  const coordinate = finder(document.coordinates, 'coordinates');
  for (const { callpath_id, coordinate_id, metric_id, value } of document.measurements) {
    const pairs = coordinate(coordinate_id).parameter_value_pairs;
    const point = collector.point(
      pairs.map(({ parameter_id }) => parameter(parameter_id).name),
      pairs.map(({ parameter_value }) => parameter_value),
    );
    for (const each of value) collector.add(point, callpath(callpath_id).name, metric(metric_id).name, each);
  }
}

/** Extra-P's two forms of JSON, its JSON Lines, those lines as one list, or the lines of TaLPas. */
export function readExtrapJson(text: string, collector: Collector): void {
  if (/^\s*\{.*\}\s*[\r\n]\s*\{/.test(text)) {
    for (const [index, line] of text.split('\n').entries())
      if (line.trim()) at(`line ${index + 1}`, () => addRecord(parsed(line), collector));
    return;
  }
  const whole = parsed(text);
  if ('coordinates' in Object(whole)) {
    addLinked(checked(linkedSchema, whole), collector);
    return;
  }
  if (Array.isArray(whole) || 'value' in Object(whole)) {
    for (const [index, record] of [whole].flat().entries())
      at(`entry ${index + 1}`, () => addRecord(record, collector));
    return;
  }
  const { parameters, measurements } = checked(documentSchema, whole);
  for (const [region, metrics] of Object.entries(measurements))
    for (const [metric, entries] of Object.entries(metrics))
      for (const { point, values } of entries) {
        const number = at(region, () => collector.point(parameters, point));
        for (const value of values) collector.add(number, region, metric, value);
      }
}
