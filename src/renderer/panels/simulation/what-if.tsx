import { describeScenario } from '../../../shared/simulation/replay/describe-scenario';
import { describeDifference, describeFit } from '../../../shared/simulation/replay/wording';
import { formatCount, formatRoughShare, formatSeconds } from '../../../shared/text/format';
import { attempt } from '../../store/app-store';
import { Button, Checkbox, Facts, PanelBar, Section, Select, TextField } from '../../ui/controls';
import type { PanelProps } from '../panel';
import { chooseMachine } from './machine-file';
import { openReplay, useMaking } from './runs';
import { NO_SAMPLE, NO_SINGLE_DELAYS, usePrediction, withoutDelays } from './use-prediction';
import { blankForm, useFunctionNames, useWhatIfForm } from './what-if-form';
import './simulation.css';

export default function WhatIf({ session }: PanelProps) {
  const { form, scenario, change } = useWhatIfForm(session);
  const { data: report, loading, error, isHeldBack, offer, refusal } = usePrediction(session, scenario);
  const functions = ['', ...useFunctionNames(session)].map((name) => [name, name || 'None'] as const);
  const isMaking = useMaking(({ ticket }) => ticket !== null);
  const machine = typeof form.network === 'object' ? form.network : null;
  const chooseNetwork = (choice: string) => {
    if (choice === 'file') chooseMachine((network) => change({ network }));
    else if (choice !== 'own') change({ network: choice === 'ideal' ? choice : undefined });
  };
  const changes = scenario && describeScenario(isHeldBack ? withoutDelays(scenario) : scenario).join(', ');
  const found = scenario?.removeDelays ? ` (${formatCount(scenario.removeDelays.length, 'delay')})` : '';

  return (
    <>
      <PanelBar>
        <Button
          primary
          disabled={!scenario || error !== null || refusal !== null || isMaking}
          onClick={() => attempt(() => scenario && openReplay(session, scenario))}
        >
          Open beside this run
        </Button>
        <Button onClick={() => change(blankForm)}>Reset</Button>
      </PanelBar>
      <Section title="Predicted runtime">
        {error !== null ? (
          <p className="danger" role="alert">
            {error}
          </p>
        ) : report ? (
          <div className="prediction" aria-busy={loading || !scenario}>
            <p>
              <b>{formatSeconds(report.seconds)}</b>{' '}
              {report.seconds === report.baseline ? (
                <span className="muted">with no change</span>
              ) : (
                <span className={report.seconds < report.baseline ? 'good' : 'warning'}>
                  {describeDifference(report.seconds, report.baseline)}
                </span>
              )}
            </p>
            {changes && <p>With {changes}.</p>}
            <p className="muted">
              Measured{report.hasInit && ' from MPI_Init to MPI_Finalize'}: {formatSeconds(report.measuredSeconds)}. The
              unchanged replay is off by {describeDifference(report.baseline, report.measuredSeconds)}.
            </p>
            {report.share !== null && (
              <p className="muted">This is an estimate from a sample of {formatRoughShare(report.share)} of the run.</p>
            )}
            {isHeldBack && (form.removeDelays || form.delays) && <p className="warning">{NO_SINGLE_DELAYS}</p>}
            {report.warnings.map((warning) => (
              <p key={warning} className="warning">
                {warning}
              </p>
            ))}
          </div>
        ) : (
          <p className="muted">{report === null ? NO_SAMPLE : 'Replaying…'}</p>
        )}
        {offer && <div className="row">{offer}</div>}
        {refusal && <p className="muted">{refusal}</p>}
      </Section>
      <div className="scroll what-if">
        <Section title="Computation">
          <Select
            label="Scale function"
            value={form.region}
            options={functions}
            onChange={(region) => change({ region })}
          />
          {form.region && (
            <TextField label="Its time ×" value={form.factor} onChange={(factor) => change({ factor })} />
          )}
          <Checkbox
            label="Balance the work perfectly"
            value={form.balance}
            onChange={(balance) => change({ balance })}
          />
        </Section>
        <Section title="Disturbances">
          <Checkbox
            label={`Remove the delays found${found}`}
            value={form.removeDelays}
            onChange={(removeDelays) => change({ removeDelays })}
          />
          <Checkbox label="Remove noise" value={form.removeNoise} onChange={(removeNoise) => change({ removeNoise })} />
          <TextField
            label="Add noise"
            value={form.noise}
            placeholder="such as 5%"
            onChange={(noise) => change({ noise })}
          />
          <TextField
            label="Add delays"
            value={form.delays}
            placeholder="rank:at:time, as in 5:0.7s:50ms"
            onChange={(delays) => change({ delays })}
          />
        </Section>
        <Section title="Shared bandwidth">
          <Select
            label="Memory-bound"
            value={form.memoryBound}
            options={functions}
            onChange={(memoryBound) => change({ memoryBound })}
          />
          {form.memoryBound && (
            <>
              <TextField
                label="Saturating cores"
                value={form.saturatingCores}
                onChange={(saturatingCores) => change({ saturatingCores })}
              />
              <TextField
                label="Ranks a domain"
                value={form.ranksPerDomain}
                placeholder="those of a node"
                onChange={(ranksPerDomain) => change({ ranksPerDomain })}
              />
            </>
          )}
        </Section>
        <Section title="Network">
          <Select
            label="Network"
            value={machine ? 'own' : form.network ? 'ideal' : 'fitted'}
            options={[
              ['fitted', 'Fitted to this run'],
              ['ideal', 'Ideal'],
              ...(machine ? [['own', machine.name] as const] : []),
              ['file', 'From a machine file…'],
            ]}
            onChange={chooseNetwork}
          />
          {report?.fitted && (
            <div className="fitted">
              <Facts facts={describeFit(report.fitted)} />
            </div>
          )}
        </Section>
      </div>
    </>
  );
}
