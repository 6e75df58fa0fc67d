import { Document, isScalar, parse, visit, YAMLError } from 'yaml';
import { InputError } from '../base/input-error';
import { plainText } from '../text/decode-text';
import { formatCount } from '../text/format';
import { parseSeconds } from '../text/parse';
import { parseNamed } from '../text/quantities';

const normalised = (key: string) =>
  key
    .replace(/(?<=[a-z]{2})(?=[A-Z][a-z])|[\s_-]+/g, ' ')
    .trim()
    .toLowerCase();

/** One mapping of the file. Its keys may be in any case, and joined in any way. */
export class Section {
  private readonly values = new Map<string, unknown>();

  constructor(
    value: unknown,
    private readonly path = '',
  ) {
    if (typeof value !== 'object' || value === null || Array.isArray(value))
      throw new InputError(`${path ? `"${path.trim()}"` : 'The file'} must hold lines of the form "key: value".`);
    for (const [key, each] of Object.entries(value)) if (each !== '') this.values.set(normalised(key), each);
  }

  get keys(): string[] {
    return [...this.values.keys()];
  }

  /** A misspelt key must not silently leave a default in place. */
  allow(keys: readonly string[]): this {
    const unknown = this.keys.find((key) => !keys.includes(key));
    if (unknown !== undefined) throw new InputError(`"${this.path}${unknown}" is unknown; use ${keys.join(', ')}.`);
    return this;
  }

  section(key: string): Section | null {
    return this.values.has(key) ? new Section(this.values.get(key), `${this.path}${key} `) : null;
  }

  sections(key: string): Section[] {
    return [this.values.get(key) ?? []]
      .flat()
      .map((value, index) => new Section(value, `${this.path}${key} ${index + 1} `));
  }

  /** A single value is a list of one. */
  list<Value>(key: string, read: (text: string) => Value, length?: number): Value[] {
    const texts = [this.values.get(key) ?? []].flat();
    if (length !== undefined && texts.length !== length)
      throw new InputError(`"${this.path}${key}" must have ${formatCount(length, 'value')}, not ${texts.length}.`);
    return texts.map((text) => parseNamed(`"${this.path}${key}"`, String(text), read));
  }

  optional<Value>(key: string, read: (text: string) => Value): Value | null {
    return this.values.has(key) ? parseNamed(`"${this.path}${key}"`, String(this.values.get(key)), read) : null;
  }

  required<Value>(key: string, read: (text: string) => Value): Value {
    const value = this.optional(key, read);
    if (value === null) throw new InputError(`"${this.path}${key}" is missing.`);
    return value;
  }
}

/** A bare "1.5" is far more likely to mean microseconds than seconds. */
export function parseTime(text: string): number {
  const seconds = parseSeconds(text);
  if (seconds > 0 && !/\p{L}\s*$/u.test(text)) throw new InputError('Give a time with its unit, such as 1.5 us.');
  return seconds;
}

/** Any complaint names the file. */
export function readYaml<Result>(text: string, fileName: string, read: (file: Section) => Result): Result {
  try {
    const plain = plainText(text);
    // In this schema every value stays text, as it was typed.
    return read(new Section(parse(plain, { schema: 'failsafe', merge: true, logLevel: 'error' })));
  } catch (error) {
    if (!(error instanceof InputError || error instanceof YAMLError || error instanceof ReferenceError)) throw error;
    throw new InputError(`${fileName}: ${error.message.split('\n')[0].replace(/:$/, '.')}`);
  }
}

/** The notes become comments at the top. Lists of plain values, and each item of other lists, stand on one line. */
export function writeYaml(value: object, notes: string[]): string {
  const document = new Document(value, { aliasDuplicateObjects: false });
  document.commentBefore = notes
    .flatMap((note) => note.split(/[\r\n]+/))
    .map((line) => ` ${line}`)
    .join('\n');
  visit(document, {
    Collection(key, node) {
      node.flow = typeof key === 'number' || node.items.every(isScalar);
    },
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}

/** Five digits change no prediction, and can still be read. */
export const rounded = (value: number) => Number(value.toPrecision(5));

export function timeText(seconds: number): string {
  return seconds >= 1e-3 ? `${rounded(seconds * 1e3)} ms` : `${rounded(seconds * 1e6)} us`;
}
