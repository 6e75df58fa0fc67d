import { z } from 'zod';
import { InputError } from '../../base/input-error';
import { at, type Collector, DEFAULT_METRIC, plainNumber, WHOLE_PROGRAM } from './collector';

const number = z.union([z.number(), z.string().trim().transform(plainNumber).pipe(z.number())], 'it must be a number');
const numbers = z.union([z.array(number), number.transform((value) => [value])], 'it must be one or more numbers');

const documentSchema = z.object({
  parameters: z.array(z.string()),
  measurements: z.record(z.string(), z.record(z.string(), z.array(z.object({ point: numbers, values: numbers })))),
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
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`it is not valid JSON (${(error as Error).message}).`);
  }
}

function addRecord(record: unknown, collector: Collector): void {
  const { params, callpath, metric, value } = checked(lineSchema, record);
  const point = collector.point(Object.keys(params), Object.values(params));
  for (const each of value) collector.add(point, callpath ?? WHOLE_PROGRAM, metric ?? DEFAULT_METRIC, each);
}

/** Extra-P's JSON, its JSON Lines, or those lines as one list. */
export function readExtrapJson(text: string, collector: Collector): void {
  if (/^\s*\{.*\}\s*[\r\n]\s*\{/.test(text)) {
    for (const [index, line] of text.split(/\r\n?|\n/).entries())
      if (line.trim()) at(`line ${index + 1}`, () => addRecord(parsed(line), collector));
    return;
  }
  const whole = parsed(text);
  if (Array.isArray(whole) || 'params' in Object(whole)) {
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
