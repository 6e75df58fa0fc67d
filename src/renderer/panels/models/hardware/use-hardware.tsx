import type { Hardware } from '../../../../shared/models/hardware/figures';
import { openPanel } from '../../../store/app-store';
import { Button } from '../../../ui/controls';
import { Empty } from '../../../ui/empty';
import { useKept } from '../parts/kept';
import '../parts/models.css';

export function useHardware(): Hardware {
  const { modelMachine, modelProcessor, hardwareFigures } = useKept();
  return { machine: modelMachine, processor: modelProcessor, figures: hardwareFigures };
}

export function HardwareButton() {
  return <Button onClick={() => openPanel('hardware')}>Hardware…</Button>;
}

export function NeedsCounters({ children }: { children: string }) {
  return (
    <div className="scroll fill model-advice">
      <Empty title="Not available" action={<HardwareButton />}>
        {children}
      </Empty>
    </div>
  );
}
