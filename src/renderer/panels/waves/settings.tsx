import { useStore } from 'zustand';
import { InputError } from '../../../shared/base/input-error';
import { formatSeconds } from '../../../shared/text/format';
import { parseSeconds } from '../../../shared/text/parse';
import { Section, Select, TextField } from '../../ui/controls';
import { useQuery } from '../../ui/use-query';
import type { PanelProps } from '../panel';
import { changeAnalysis } from './actions';

const sigmaOptions = [
  [1, '1: eager, or one Waitall'],
  [2, '2: two-way rendezvous'],
] as const;

export default function Settings({ session }: PanelProps) {
  const sigma = useStore(session.store, (state) => state.view.analysis.waveSigma ?? 1);
  const report = useQuery(session, 'waveReport', {}).data;
  return (
    <div className="scroll">
      <Section title="Delays">
        <SecondsField session={session} label="Threshold" option="delayThreshold" found={report?.thresholdSeconds} />
        <p className="muted">
          A rank is delayed when it takes this much longer than usual between two MPI calls. If you leave the field
          empty, the threshold is half an iteration, or more in a noisy run.
        </p>
      </Section>
      <Section title="Iterations">
        <MarkerSelect session={session} />
        <SecondsField session={session} label="Length" option="iterationSeconds" found={report?.iterationSeconds} />
        <p className="muted">
          Each call of the marker function starts an iteration. By default, iterations are found from the MPI calls that
          repeat.
        </p>
      </Section>
      <Section title="Predicted speed">
        <Select<number>
          label="σ"
          value={sigma}
          options={sigmaOptions}
          onChange={(waveSigma) => changeAnalysis(session, { waveSigma })}
        />
        <p className="muted">
          The model predicts that a wave travels σ·κ ranks per iteration. κ depends on how far the messages go, and is
          found from the trace. Choose σ = 2 if large messages go in both directions and each has its own wait call.
        </p>
      </Section>
    </div>
  );
}

interface SecondsFieldProps extends PanelProps {
  label: string;
  option: 'delayThreshold' | 'iterationSeconds';
  /** The value in force. */
  found?: number | null;
}

function SecondsField({ session, label, option, found }: SecondsFieldProps) {
  const chosen = useStore(session.store, (state) => state.view.analysis[option]);
  const change = (text: string) => {
    const seconds = text === '' ? undefined : parseSeconds(text);
    if (seconds === 0)
      throw new InputError('Give a time above 0, or leave the field empty to use the value found in the trace.');
    changeAnalysis(session, { [option]: seconds });
  };
  const placeholder = found && !chosen ? `Automatic: ${formatSeconds(found)}` : 'Automatic';
  // Thousands separators would not be read back.
  const value = chosen ? formatSeconds(chosen).replaceAll(',', '') : '';
  return <TextField label={label} value={value} placeholder={placeholder} onChange={change} />;
}

export function MarkerSelect({ session }: PanelProps) {
  const marker = useStore(session.store, (state) => state.view.analysis.iterationMarker ?? '');
  const candidates = useQuery(session, 'iterationMarkers', {}).data ?? [];
  const options = [...new Set(['', ...candidates, marker])].map((name) => [name, name || 'Automatic'] as const);
  const change = (name: string) => changeAnalysis(session, { iterationMarker: name || undefined });
  return <Select label="Marker" value={marker} options={options} onChange={change} />;
}
