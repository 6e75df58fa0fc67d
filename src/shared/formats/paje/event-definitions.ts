import { NONE } from '../../trace/definitions';

/** Which field of a line holds what, or NONE. The first field is the event's id. */
export class EventDefinition {
  fieldCount = 1;
  time = NONE;
  name = NONE;
  alias = NONE;
  type = NONE;
  container = NONE;
  value = NONE;
  /** The container at which a link starts or ends. */
  endpoint = NONE;
  key = NONE;
  size = NONE;
  /** The fields that the format does not know, by name. */
  readonly extras: [name: string, field: number][] = [];

  constructor(readonly kind: string) {}

  addField(name: string): void {
    const field = this.fieldCount++;
    const known = fieldsByName.get(name);
    if (known) this[known] = field;
    else if (name !== 'Color') this.extras.push([name, field]);
  }

  get isComplete(): boolean {
    const needed = neededFields.find(([kinds]) => kinds.test(this.kind))?.[1] ?? [];
    return needed.every((field) => this[field] !== NONE);
  }
}

type Field = 'time' | 'name' | 'alias' | 'type' | 'container' | 'value' | 'endpoint' | 'key' | 'size';

/** With the names that older writers use. */
const fieldsByName = new Map<string, Field>([
  ['Time', 'time'],
  ['Name', 'name'],
  ['Alias', 'alias'],
  ['Type', 'type'],
  ['ContainerType', 'type'],
  ['EntityType', 'type'],
  ['Container', 'container'],
  ['Value', 'value'],
  ['StartContainer', 'endpoint'],
  ['SourceContainer', 'endpoint'],
  ['EndContainer', 'endpoint'],
  ['DestContainer', 'endpoint'],
  ['Key', 'key'],
  ['Size', 'size'],
]);

const neededFields: [kinds: RegExp, fields: Field[]][] = [
  [/^PajeDefine/, ['name', 'type']],
  [/^PajeCreateContainer$/, ['time', 'name', 'type', 'container']],
  [/^PajeDestroyContainer$/, ['time', 'name']],
  [/^Paje(Pop|Reset)State$/, ['time', 'type', 'container']],
  [/^Paje(Start|End)Link$/, ['time', 'type', 'container', 'endpoint', 'key']],
  [/State$|Variable$|Event$/, ['time', 'type', 'container', 'value']],
];
