import { parse, YAMLError } from 'yaml';
import { InputError } from '../../base/input-error';
import { plainText } from '../../text/decode-text';
import { compileFormula } from './formulas';
import { type Processor, processors, quantities } from './processors';

const squeezed = (key: string) => key.replace(/[\s_-]/g, '').toLowerCase();

function formulasOf(key: string, value: unknown): string[] {
  return [value].flat().map((formula) => {
    if (typeof formula !== 'string') throw new InputError(`"${key}" must be a formula, or a list of them.`);
    compileFormula(formula, () => null);
    return formula;
  });
}

/** A YAML file of lines such as "flops: 2 * mhpmcounter3". It loads the YAML library, so import it lazily. */
export function parseProcessor(text: string, fileName: string): Processor {
  try {
    const file: unknown = parse(plainText(text).replace(/[–−]/g, '-'), { schema: 'failsafe', logLevel: 'error' });
    if (typeof file !== 'object' || file === null || Array.isArray(file))
      throw new InputError('It must hold lines of the form "quantity: formula".');
    const processor: Processor = { name: fileName, formulas: {} };
    for (const [key, value] of Object.entries(file)) {
      const quantity = quantities.find((name) => squeezed(name) === squeezed(key));
      if (quantity) processor.formulas[quantity] = formulasOf(key, value);
      else if (squeezed(key) === 'name') processor.name = String(value);
      else if (squeezed(key) === 'like') {
        const base = processors.find(({ name }) => squeezed(name) === squeezed(String(value)));
        if (!base) throw new InputError(`"like" must be one of ${processors.map(({ name }) => name).join(', ')}.`);
        processor.formulas = { ...base.formulas, ...processor.formulas };
      } else throw new InputError(`"${key}" is unknown; use name, like, ${quantities.join(', ')}.`);
    }
    return processor;
  } catch (error) {
    if (!(error instanceof InputError || error instanceof YAMLError || error instanceof ReferenceError)) throw error;
    throw new InputError(`${fileName}: ${error.message.split('\n')[0].replace(/:$/, '.')}`);
  }
}
