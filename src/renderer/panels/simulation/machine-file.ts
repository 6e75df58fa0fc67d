import { InputError } from '../../../shared/input-error';
import type { Machine } from '../../../shared/simulation/machine';
import { attempt } from '../../app/app-store';

/** The file is read here, so it may lie on this computer while the engine runs on another. */
export function chooseMachine(onChosen: (machine: Machine) => void): void {
  const input = Object.assign(document.createElement('input'), { type: 'file', accept: '.yml,.yaml,.json' });
  input.onchange = () =>
    attempt(async () => {
      const file = input.files?.[0];
      if (!file) return;
      const { MOST_MACHINE_BYTES, parseMachine } = await import('../../../shared/simulation/machine-file');
      if (file.size > MOST_MACHINE_BYTES) throw new InputError(`${file.name} is too large for a machine file.`);
      onChosen(parseMachine(await file.text(), file.name));
    });
  input.click();
}
