import { type Machine, MOST_MACHINE_BYTES } from '../../../shared/simulation/machine';
import { chooseFile } from '../../ui/choose-file';

export function chooseMachine(onChosen: (machine: Machine) => void): void {
  chooseFile(MOST_MACHINE_BYTES, async ({ name, text }) => {
    const { parseMachine } = await import('../../../shared/simulation/machine-file');
    onChosen(parseMachine(text, name));
  });
}
