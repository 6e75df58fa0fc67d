import { MOST_PROCESSOR_BYTES } from '../../../../shared/models/counters/processors';
import { boundsFigures, coreFigures, rooflineFigures } from '../../../../shared/models/hardware/figures';
import { chooseFile } from '../../../ui/choose-file';
import { Section, Select } from '../../../ui/controls';
import { chooseMachine } from '../../simulation/machine-file';
import { keep, useKept } from '../parts/kept';
import { Fields } from '../parts/parts';

function chooseProcessor(): void {
  chooseFile(MOST_PROCESSOR_BYTES, async ({ name, text }) => {
    const { parseProcessor } = await import('../../../../shared/models/counters/processor-file');
    const modelProcessor = parseProcessor(text, name);
    keep(() => ({ modelProcessor }));
  });
}

interface FileChoiceProps {
  label: string;
  /** What holds without a file. */
  otherwise: string;
  chosen: { name: string } | null;
  choose(): void;
  forget(): void;
}

function FileChoice({ label, otherwise, chosen, choose, forget }: FileChoiceProps) {
  return (
    <div className="setting">
      <Select
        label={label}
        value={chosen ? 'own' : 'none'}
        options={[['none', otherwise], ...(chosen ? [['own', chosen.name] as const] : []), ['file', 'From a file…']]}
        onChange={(choice) => (choice === 'file' ? choose() : choice === 'none' && forget())}
      />
    </div>
  );
}

export default function HardwareForm() {
  const { modelMachine, modelProcessor } = useKept();
  return (
    <div className="scroll model-form">
      <Section title="Machine">
        <FileChoice
          label="Machine"
          otherwise="None"
          chosen={modelMachine}
          choose={() => chooseMachine((machine) => keep(() => ({ modelMachine: machine })))}
          forget={() => keep(() => ({ modelMachine: null }))}
        />
        <FileChoice
          label="Counter formulas"
          otherwise="Built in"
          chosen={modelProcessor}
          choose={chooseProcessor}
          forget={() => keep(() => ({ modelProcessor: null }))}
        />
        <Fields list={coreFigures} keptAs="hardwareFigures" />
      </Section>
      <Section title="Roofline, for one core">
        <Fields list={rooflineFigures} keptAs="hardwareFigures" />
      </Section>
      <Section title="Bounds, in cycles and counts">
        <Fields list={boundsFigures} keptAs="hardwareFigures" />
        <p className="faint">
          These settings apply to every trace. A value that you give here replaces the one in the machine file.
        </p>
      </Section>
    </div>
  );
}
