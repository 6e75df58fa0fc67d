import { dynamicsSettings, systemSettings } from '../../../../shared/models/oscillator/settings';
import { Button, Section } from '../../../ui/controls';
import { keep } from '../parts/kept';
import { Fields } from '../parts/parts';
import { useModelsRun } from './choice';

export default function OscillatorForm() {
  const modelsRun = useModelsRun();
  return (
    <div className="scroll">
      <Section
        title="Dynamics"
        action={<Button onClick={() => keep(() => ({ oscillatorSettings: {} }))}>Reset all</Button>}
      >
        <Fields list={dynamicsSettings} keptAs="oscillatorSettings" />
      </Section>
      <Section title="System">
        {modelsRun ? (
          <p className="muted">
            The trace gives the number of ranks, the period, the partners, the phases at the start and the delays.
          </p>
        ) : (
          <Fields list={systemSettings} keptAs="oscillatorSettings" />
        )}
      </Section>
    </div>
  );
}
