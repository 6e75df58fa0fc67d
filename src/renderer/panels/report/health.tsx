import { CircleCheck, Info, TriangleAlert } from 'lucide-react';
import { useStore } from 'zustand';
import { scorepFilter } from '../../../shared/analysis/health/scorep-filter';
import type { TinyFunction } from '../../../shared/analysis/health/tiny-functions';
import { traceFacts } from '../../../shared/sections/trace-info';
import { formatCount, formatNumber, formatSeconds } from '../../../shared/text/format';
import { attempt, host } from '../../store/app-store';
import { Button, Checkbox, Facts, Section } from '../../ui/controls';
import { Answered } from '../../ui/empty';
import { useQuery } from '../../ui/use-query';
import { useTrace } from '../../ui/use-trace';
import type { PanelProps } from '../panel';
import { ClockOffsets } from './clock-offsets';
import { setClockCorrection } from './clock-switch';
import './report.css';

const LISTED_FUNCTIONS = 8;

function TinyFunctions({ functions }: { functions: TinyFunction[] }) {
  const save = () =>
    host.saveFile('scorep.filter', new Blob([scorepFilter(functions.map(({ name }) => name))], { type: 'text/plain' }));
  const listed = functions
    .slice(0, LISTED_FUNCTIONS)
    .map(({ name, calls, secondsPerCall }) => [name, `${formatNumber(calls)} × ${formatSeconds(secondsPerCall)}`]);
  return (
    <Section title="Tiny functions" action={<Button onClick={() => attempt(save)}>Save Score-P filter…</Button>}>
      <Facts facts={Object.fromEntries(listed)} />
      {functions.length > LISTED_FUNCTIONS && (
        <p className="muted">and {formatCount(functions.length - LISTED_FUNCTIONS, 'more function')}</p>
      )}
    </Section>
  );
}

export default function Health({ session }: PanelProps) {
  const corrected = useStore(session.store, (state) => state.view.analysis.clockCorrection);
  const { definitions } = useTrace(session);
  const answer = useQuery(session, 'health', {});
  return (
    <Answered answer={answer}>
      {({ info, issues, clocks, clockOffsets, tinyFunctions }) => (
        <div className="scroll">
          <Section title="Checks">
            {issues.every(({ severity }) => severity === 'note') && (
              <p className="check">
                <CircleCheck size={14} className="good" />
                Nothing is wrong with the trace that would change a conclusion.
              </p>
            )}
            {issues
              .filter(({ message }) => message !== clocks)
              .map(({ kind, count, severity, title, message }) => (
                <div className="check" key={kind}>
                  {severity === 'warning' ? (
                    <TriangleAlert size={14} className="warning" />
                  ) : (
                    <Info size={14} className="muted" />
                  )}
                  <p>
                    <strong>{title}</strong> <span className="faint">{formatNumber(count)}</span>
                    <br />
                    {message}
                  </p>
                </div>
              ))}
          </Section>
          <Section
            title="Clocks"
            action={
              <Checkbox label="Correct clocks" value={corrected} onChange={(on) => setClockCorrection(session, on)} />
            }
          >
            <p>{clocks}</p>
            {clockOffsets.some((seconds) => seconds !== 0) && (
              <ClockOffsets definitions={definitions} seconds={clockOffsets} />
            )}
          </Section>
          {tinyFunctions.length > 0 && <TinyFunctions functions={tinyFunctions} />}
          <Section title="Trace">
            <Facts facts={traceFacts(info)} />
          </Section>
        </div>
      )}
    </Answered>
  );
}
