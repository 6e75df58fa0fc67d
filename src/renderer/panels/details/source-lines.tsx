import type { Region } from '../../../shared/trace/definitions';
import { host } from '../../store/app-store';
import { Section } from '../../ui/controls';
import { useAnswer } from '../../ui/use-query';
import { pathOf } from '../../workspace/tabs';
import type { PanelProps } from '../panel';

export function SourceLines({ session, region: { file, line } }: PanelProps & { region: Region }) {
  // Tracers put a library's name, such as "MPI", where they know no file.
  const place = file && line ? { file, line } : null;
  const { data, loading, error } = useAnswer(
    place && JSON.stringify(place),
    async () => place && host.userData.readSource(pathOf(session), place.file, place.line),
  );
  if (!place) return null;
  return (
    <Section title="Source">
      <p className="muted clamped" title={data?.path ?? file}>
        {data && !loading ? data.path : file}:{line}
      </p>
      {data && !loading && (
        <pre className="source">
          {data.lines
            .map((text, at) => ({ text, number: data.firstLine + at }))
            .map(({ text, number }) => (
              <code key={number} data-line={number} aria-current={number === line}>
                {text}
              </code>
            ))}
        </pre>
      )}
      {!data && !loading && (
        <p className="faint">
          {error ?? 'The source file was not found. Put a copy in the folder of the trace to see its lines.'}
        </p>
      )}
    </Section>
  );
}
