import { CircleCheck, TriangleAlert } from 'lucide-react';
import { type Finding, mentionsSums, SUMS_ARE_NOT_RUNTIME } from '../../../shared/findings/finding';
import { describeSaving, describeSymptoms } from '../../../shared/findings/savings';
import { attempt } from '../../store/app-store';
import type { Session } from '../../store/session';
import { Button, Section } from '../../ui/controls';
import { Answered } from '../../ui/empty';
import { useQuery } from '../../ui/use-query';
import { useReplay } from '../../ui/use-replay';
import type { PanelProps } from '../panel';
import { openReplay } from '../simulation/runs';
import { showEvidence } from './evidence';
import './report.css';

/** A line must not break between a number and its unit. */
const unbroken = (text: string) => text.replace(/(?<=\d) (?=[mµn]?s\b)/g, '\u00a0');

function Card({ session, finding, place }: { session: Session; finding: Finding; place?: number }) {
  const { kind, title, message, advice, saving, symptoms } = finding;
  return (
    <li>
      <button
        type="button"
        className="finding"
        data-kind={kind}
        title="Show the evidence"
        onClick={() => attempt(() => showEvidence(session, finding))}
      >
        <span className="finding-mark">
          {kind === 'caveat' && <TriangleAlert size={14} className="warning" />}
          {kind === 'healthy' ? <CircleCheck size={15} className="good" /> : place && <b>{place}</b>}
        </span>
        <strong>{title}</strong>
        <span className="finding-show">Show</span>
        {saving && <b className="finding-text">{unbroken(describeSaving(saving))}</b>}
        <span className="finding-text">{unbroken(message)}</span>
        {advice && <span className="finding-text muted">{advice}</span>}
        {symptoms.length > 0 && <span className="finding-text faint">{describeSymptoms(symptoms)}</span>}
      </button>
      {saving?.scenario && (
        <div className="finding-what-if">
          <Button onClick={() => attempt(() => openReplay(session, saving.scenario))}>What if it were gone?</Button>
        </div>
      )}
    </li>
  );
}

export default function Findings({ session }: PanelProps) {
  const answer = useQuery(session, 'findings', {});
  const { mayReplay, offer, refusal } = useReplay(session, 0);
  const replayed = useQuery(session, 'replayedFindings', mayReplay ? {} : null);
  return (
    <Answered answer={mayReplay && replayed.data ? replayed : answer}>
      {(findings) => {
        const list = (section: Finding['section'], label: string) => (
          <ol className="findings" aria-label={label}>
            {findings
              .filter((finding) => finding.section === section)
              .map((finding, index) => (
                <Card
                  key={finding.title + finding.message}
                  session={session}
                  finding={finding}
                  place={section === 'run' ? index + 1 : undefined}
                />
              ))}
          </ol>
        );
        return (
          <div className="scroll">
            {list('caveat', 'Caveats')}
            {list('run', 'Findings')}
            {list('summary', 'Summary')}
            {mentionsSums(findings) && <p className="findings-note faint">{SUMS_ARE_NOT_RUNTIME}</p>}
            {findings.some(({ saving }) => saving?.isSampled) && !replayed.error && (
              <p className="findings-note">
                {offer ? (
                  <>{offer} for gains that rest on no sample.</>
                ) : (
                  <span className="muted">{refusal ?? (mayReplay && 'Replaying the whole run…')}</span>
                )}
              </p>
            )}
            {replayed.error && <p className="findings-note muted">The run could not be replayed. {replayed.error}</p>}
            {findings.some(({ section }) => section === 'startupAndShutdown') && (
              <div className="findings-apart">
                <Section title="Start-up and shut-down">{list('startupAndShutdown', 'Findings apart')}</Section>
              </div>
            )}
          </div>
        );
      }}
    </Answered>
  );
}
