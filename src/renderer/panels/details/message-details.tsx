import { formatBytes, formatExactBytes, formatSeconds } from '../../../shared/text/format';
import type { Selection } from '../../../shared/view/view';
import { Facts, Name, Section } from '../../ui/controls';
import { Answered, Empty } from '../../ui/empty';
import { useQuery } from '../../ui/use-query';
import { useTrace } from '../../ui/use-trace';
import type { PanelProps } from '../panel';
import { formatMoment, Heading } from './heading';

export function MessageDetails({
  session,
  selection,
}: PanelProps & { selection: Extract<Selection, { kind: 'message' }> }) {
  const trace = useTrace(session);
  const { location, send } = selection;
  return (
    <Answered answer={useQuery(session, 'messageDetails', { location, send })}>
      {(message) => {
        if (!message) return <Empty>The trace has no such message.</Empty>;
        const { from, to, peer, sent, received, bytes, tag, communicator, inferred } = message;
        const seconds = received === null ? null : trace.seconds(received - sent);
        const communicatorName = trace.definitions.communicators[communicator]?.name;
        return (
          <Section>
            <Heading title="Message" />
            <Facts
              facts={{
                From: <Name>{trace.locationName(from)}</Name>,
                To: (
                  <Name>
                    {to !== null
                      ? trace.locationName(to)
                      : peer >= 0
                        ? `Rank ${trace.rankNumber(peer)}`
                        : 'Not recorded'}
                  </Name>
                ),
                Size: formatExactBytes(bytes),
                'Until received': seconds === null ? null : <strong>{formatSeconds(seconds)}</strong>,
                'Effective rate':
                  seconds !== null && seconds > 0 && bytes > 0 ? `${formatBytes(bytes / seconds)}/s` : null,
                Sent: formatMoment(sent, trace),
                Received: received === null ? null : formatMoment(received, trace),
                Tag: tag,
                Communicator: communicatorName ? <Name>{communicatorName}</Name> : null,
              }}
            />
            {received === null && <p className="warning">The trace holds no receive that matches it.</p>}
            {seconds !== null && seconds < 0 && (
              <p className="warning">It arrives before it was sent, so the two ranks’ clocks disagree.</p>
            )}
            {inferred && <p className="muted">The file does not record all of this; part of it is inferred.</p>}
          </Section>
        );
      }}
    </Answered>
  );
}
